"""The index, the decisions behind it, and the machine's suggestions."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import groupby
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext_lazy as _

from legalindex.exporting.registry import ANNIF, CSV, JSONL, XLSX, Export, Format, Scope, Writer
from legalindex.formats.cells import joined
from legalindex.formats.topics.skos import address_of
from legalindex.formats.writing import as_csv, as_jsonl, as_xlsx
from legalindex.indexing.filing.blindness import is_secret
from legalindex.indexing.filing.fingerprints import fingerprints_of
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.filing.statuses import Status, statuses_in
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.filing.units import units_of
from legalindex.indexing.models import Decision, Origin, Shortlist, Unit
from legalindex.indexing.models.filing import ADDRESS_COLUMNS, address
from legalindex.indexing.queue.next_unit import open_units
from legalindex.indexing.queue.shortlists import offers, scored
from legalindex.indexing.reading.visibility import entries_to_export
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

Lines = Iterator[dict[str, Any]]
_ADDRESS = tuple(f"unit__{name}" for name in ADDRESS_COLUMNS)
_NAMES = ("code__title", "placement__number", "placement__wording__heading")
_UNIT = ("pk", *_NAMES, "article", "live", "pinned", *ADDRESS_COLUMNS)
_PROVENANCE = ("expert__username", "author", "made_at", "note")
_COLUMNS = ("code", "title", "article", "number", "heading", "part", "topics", "labels", "origin")
_FOR_A_COPY = ("recheck", "split", "excerpt", "fingerprint")


def suggestion_lines(index: Index) -> Lines:
    tree = tree_of(index)
    shortlists = Shortlist.objects.filter(unit__in=open_units(index)).order_by("unit")
    for *unit, suggestions in shortlists.values_list(*_ADDRESS, "suggestions").iterator():
        yield address(*unit) | {"topics": scored(offers(tree, suggestions))}


def index_lines(index: Index) -> Lines:
    """Programs compare these lines whole, so they have no further keys."""
    entries = entries_to_export(index).order_by("unit", "topic")
    rows = entries.values_list("topic__key", "origin", *_ADDRESS)
    for (origin, *unit), group in groupby(rows.iterator(), key=lambda row: row[1:]):
        yield address(*unit) | {"topics": [row[0] for row in group], "origin": origin}


def index_rows(index: Index) -> Lines:
    """With all that a person or a copy needs, and with the units that were decided as having no topic."""
    topics = defaultdict(list)
    entries = entries_to_export(index).order_by("unit", "topic")
    for unit, key in entries.values_list("unit", "topic__key").iterator():
        topics[unit].append(key)
    units = index.units.filter(Q(decision__isnull=False) | Q(pk__in=entries.values("unit")), live=True)
    describe = _describer(index, units)
    told = [f"decision__{name}" for name in ("origin", "topics", *_PROVENANCE)]
    rows = units.order_by("pk").values_list("recheck", *told, *_UNIT)
    for recheck, origin, chosen, expert, author, made_at, note, *unit in rows.iterator():
        if not (topics[unit[0]] or chosen == []):
            continue
        line = describe(*unit) | {"topics": topics[unit[0]], "origin": origin or Origin.MACHINE.value}
        line |= _stated(author=expert or author, date=made_at and made_at.isoformat(), note=note)
        yield line | _stated(no_topic=chosen == [], recheck=origin and recheck)


def decision_lines(index: Index) -> Lines:
    """Oldest first. Secret answers are left out, and so are imported rows that were reversed or said nothing new."""
    tree = tree_of(index)
    statuses = dict(statuses_in(tree))
    describe = _describer(index, index.units.filter(pk__in=Decision.objects.values("unit")))
    decisions = Decision.objects.filter(unit__index=index).exclude(is_secret()).order_by("pk")
    rows = decisions.values_list("pk", "topics", "origin", *_PROVENANCE, *(f"unit__{n}" for n in ("recheck", *_UNIT)))
    for pk, topic_ids, origin, expert, author, made_at, note, recheck, *unit in rows.iterator():
        if (status := statuses.get(pk)) in (None, Status.REPEATED, Status.REVERSED):
            continue
        if not tree.by_id.keys() >= set(topic_ids):
            index.refresh_from_db()
            tree = tree_of(index)
        topics = dict.fromkeys(tree.successor(tree.by_id[each]) or tree.by_id[each] for each in topic_ids)
        line = describe(*unit) | {"topics": [topic.key for topic in topics], "no_topic": not topics}
        line |= {"origin": origin, "status": status, "author": expert or author, "date": made_at.isoformat()}
        retired = [topic.key for topic in topics if not topic.is_live]
        yield line | {"note": note} | _stated(retired_topics=retired, recheck=status == Status.STANDING and recheck)


def corpus_lines(scope: Scope) -> Iterator[bytes]:
    """Annif's short-text corpus. The machine's own filings are no examples."""
    tree = tree_of(scope.index)
    for unit in units_of(scope.index).exclude(decision=None).select_related("decision").order_by("pk").iterator(500):
        if unit.decision and (topics := current_topics(tree, unit.decision.topics)):
            heading = unit.placement.wording.heading if unit.placement else unit.code.title
            text = " ".join(f"{heading} {text_of(unit)}".split())
            yield f"{text}\t{' '.join(f'<{address_of(topic.key)}>' for topic in topics)}\n".encode()


def _describer(index: Index, units: QuerySet[Unit]) -> Callable[..., dict[str, Any]]:
    """Gives a function from the columns in `_UNIT` to the keys by which an import finds that very text again."""
    fingerprints = fingerprints_of(units)
    divided = set(index.units.filter(divided=True).values_list("article", flat=True))

    def describe(*columns: Any) -> dict[str, Any]:
        pk, title, number, heading, article, live, pinned, *named = columns
        marks = _stated(repealed=not live, split=article in divided and not pinned, excerpt=pinned)
        names = {"title": title, "number": number, "heading": heading}
        return address(*named) | names | marks | _stated(fingerprint=fingerprints.get(pk))

    return describe


def _stated(**values: Any) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value}


def _tables(lines: Callable[[Index], Lines], columns: tuple[str, ...]) -> dict[Format, Writer]:
    def rows(index: Index) -> Iterator[list[str]]:
        tree = tree_of(index)
        yield list(columns)
        for line in lines(index):
            labels = [tree.by_key[key].label if key in tree.by_key else key for key in line["topics"]]
            line["labels"] = "; ".join(labels)
            yield [_cell(line.get(column)) for column in columns]

    return {CSV: lambda scope: as_csv(rows(scope.index)), XLSX: lambda scope: as_xlsx(rows(scope.index))}


def _cell(value: Any) -> str:
    return joined(value) if isinstance(value, list) else "yes" if value is True else str(value or "")


EXPORTS = [
    Export(
        "index",
        _("The index"),
        _("Everything that is filed today, with its topics."),
        {JSONL: lambda scope: as_jsonl(index_lines(scope.index))}
        | _tables(index_rows, (*_COLUMNS, "author", "date", "note", "no_topic", *_FOR_A_COPY)),
        order=10,
    ),
    Export(
        "decisions",
        _("Decisions"),
        _("Every decision, replaced ones too, with its author, date and note."),
        {JSONL: lambda scope: as_jsonl(decision_lines(scope.index))}
        | _tables(
            decision_lines,
            (*_COLUMNS, "no_topic", "status", "author", "date", "note", *_FOR_A_COPY, "repealed", "retired_topics"),
        ),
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
