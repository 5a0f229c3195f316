"""The index, the decisions behind it, and the machine's suggestions."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from django.utils.translation import gettext_lazy as _

from legalindex.formats.cells import joined
from legalindex.formats.topics.skos import address_of
from legalindex.formats.writing import as_csv, as_jsonl, as_xlsx
from legalindex.indexing.blindness import is_secret
from legalindex.indexing.models import Decision, IndexEntry, Shortlist
from legalindex.indexing.models.filing import address
from legalindex.indexing.queue import open_units
from legalindex.indexing.shortlists import offers, scored
from legalindex.indexing.state import current_topics
from legalindex.indexing.texts import text_of
from legalindex.indexing.units import units_of
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.workflows.exports import ANNIF, CSV, JSONL, XLSX, Export, Format, Scope, Writer

Lines = Iterator[dict[str, Any]]
_ADDRESS = ("unit__code__key", "unit__placement__key", "unit__part")
_NAMES = ("unit__code__title", "unit__placement__number", "unit__placement__wording__heading")
_COLUMNS = ("code", "title", "article", "number", "heading", "part", "topics", "labels", "origin")
_PROVENANCE = ("author", "date", "note")


def suggestion_lines(index: Index) -> Lines:
    tree = tree_of(index)
    shortlists = Shortlist.objects.filter(unit__in=open_units(index)).order_by("unit")
    for code, article, part, suggestions in shortlists.values_list(*_ADDRESS, "suggestions").iterator():
        yield address(code, article, part) | {"topics": scored(offers(tree, suggestions))}


def index_lines(index: Index, *, full: bool = False) -> Lines:
    """`full` adds the names that a person needs, and who decided when."""
    entries = IndexEntry.objects.filter(unit__index=index, unit__live=True).order_by("unit", "topic")
    told = [f"unit__decision__{name}" for name in ("expert__username", "author", "made_at", "note")]
    rows = entries.values_list("topic__key", "origin", *_ADDRESS, *([*_NAMES, *told] if full else []))
    for (origin, code, article, part, *more), group in groupby(rows.iterator(), key=lambda row: row[1:]):
        line = address(code, article, part) | {"topics": [row[0] for row in group], "origin": origin}
        yield line | _particulars(*more) if full else line


def decision_lines(index: Index) -> Lines:
    """Oldest first. An answer that a second expert has yet to match blindly is left out."""
    tree = tree_of(index)
    decisions = Decision.objects.filter(unit__index=index, undoes=None).order_by("pk")
    rows = decisions.exclude(is_secret()).values_list(
        *("pk", "unit__decision", "undone_by", "binding", "topics", "origin"),
        *(*_ADDRESS, *_NAMES, "expert__username", "author", "made_at", "note"),
    )
    for pk, standing, undone, binding, topic_ids, origin, code, article, part, *more in rows.iterator():
        if not tree.by_id.keys() >= set(topic_ids):
            index.refresh_from_db()
            tree = tree_of(index)
        topics = [tree.successor(tree.by_id[each]) or tree.by_id[each] for each in topic_ids]
        status = "standing" if pk == standing else "undone" if undone else "replaced" if binding else "overruled"
        filing = {"topics": list(dict.fromkeys(topic.key for topic in topics)), "no_topic": not topics}
        yield address(code, article, part) | filing | {"origin": origin, "status": status} | _particulars(*more)


def corpus_lines(scope: Scope) -> Iterator[bytes]:
    """Annif's short-text corpus. The machine's own filings are no examples."""
    tree = tree_of(scope.index)
    for unit in units_of(scope.index).exclude(decision=None).select_related("decision").order_by("pk").iterator(500):
        if unit.decision and (topics := current_topics(tree, unit.decision.topics)):
            heading = unit.placement.wording.heading if unit.placement else unit.code.title
            text = " ".join(f"{heading} {text_of(unit)}".split())
            yield f"{text}\t{' '.join(f'<{address_of(topic.key)}>' for topic in topics)}\n".encode()


def _particulars(title: str, number: str, heading: str, expert: str, author: str, when: Any, note: str) -> dict:
    names = {"title": title, "number": number, "heading": heading}
    return names | {"author": expert or author, "date": when and when.isoformat(), "note": note}


def _tables(lines: Callable[[Index], Lines], columns: tuple[str, ...]) -> dict[Format, Writer]:
    def rows(index: Index) -> Iterator[list[str]]:
        tree = tree_of(index)
        yield list(columns)
        for line in lines(index):
            labels = [tree.by_key[key].label if key in tree.by_key else key for key in line["topics"]]
            line |= {"topics": joined(line["topics"]), "labels": "; ".join(labels)}
            line["no_topic"] = "yes" * line.get("no_topic", False)
            yield [line.get(column) or "" for column in columns]

    return {CSV: lambda scope: as_csv(rows(scope.index)), XLSX: lambda scope: as_xlsx(rows(scope.index))}


EXPORTS = [
    Export(
        "index",
        _("The index"),
        _("Everything that is filed today, with its topics."),
        {JSONL: lambda scope: as_jsonl(index_lines(scope.index))}
        | _tables(lambda index: index_lines(index, full=True), (*_COLUMNS, *_PROVENANCE)),
        order=10,
    ),
    Export(
        "decisions",
        _("Decisions"),
        _("Every decision, replaced ones too, with its author, date and note."),
        {JSONL: lambda scope: as_jsonl(decision_lines(scope.index))}
        | _tables(decision_lines, (*_COLUMNS, "no_topic", "status", *_PROVENANCE)),
        order=20,
    ),
    Export(
        "suggestions",
        _("Suggestions"),
        _("The machine's shortlist for everything that waits for an expert."),
        {JSONL: lambda scope: as_jsonl(suggestion_lines(scope.index))},
        order=60,
    ),
    Export(
        "corpus",
        _("Training corpus for Annif"),
        _("The decided texts with their topics. Load the topic tree in Annif first."),
        {ANNIF: corpus_lines},
        order=70,
    ),
]
