"""The index as at the back of a book: topics from A to Z, each with its acts and article numbers."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.template.loader import render_to_string
from django.utils.translation import gettext_lazy as _

from legalindex.folding import fold
from legalindex.indexing.models import IndexEntry, Origin
from legalindex.legislation.models import Placement
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.workflows.exports import HTML, Export, Scope


@dataclass
class Heading:
    name: str
    branch: str = ""
    # Each act's title with its articles, as one text.
    acts: list[tuple[str, str]] = field(default_factory=list)
    see: str = ""
    see_also: str = ""

    @property
    def letter(self) -> str:
        first = fold(self.name)[:1].upper()
        return first if first.isalpha() else "#"


def subject_index(index: Index, entries: QuerySet[IndexEntry]) -> dict[str, Any]:
    """What the template shows, for those of `entries` that are in this index."""
    tree = tree_of(index)
    own = entries.filter(unit__index=index, unit__live=True).order_by("unit__code__title", "unit__position", "unit")
    rows = own.values_list(
        *("topic", "origin", "unit__code", "unit__code__title", "unit__part"),
        *("unit__placement__kind", "unit__placement__number"),
    )
    kinds = {kind: str(label) for kind, label in Placement.Kind.choices}
    filed: defaultdict[int, dict[tuple[int, str], list[str]]] = defaultdict(dict)
    provisional = False
    for topic_id, origin, code, title, part, kind, number in rows.iterator():
        if kind is None:
            place = str(_("the whole act"))
        else:
            place = number if kind == Placement.Kind.ARTICLE and number else f"{kinds[kind]} {number}".strip()
        provisional |= origin == Origin.MACHINE
        place += f"({part})" * bool(part) + "*" * (origin == Origin.MACHINE)
        filed[topic_id].setdefault((code, title), []).append(place)
    headings = []
    for topic in (topic for topic in tree.below() if topic.pk in filed):
        acts = [(title, ", ".join(places)) for (_code, title), places in filed[topic.pk].items()]
        related = "; ".join(str(other) for other in tree.linked(topic, topic.see_also) if other.pk in filed)
        headings.append(Heading(str(topic), " › ".join(map(str, tree.ancestors(topic))), acts, see_also=related))
        headings += [Heading(synonym, see=str(topic)) for synonym in topic.synonyms]
    headings.sort(key=lambda heading: (heading.letter, fold(heading.name)))
    return {"index": index, "headings": headings, "provisional": provisional}


def _page(scope: Scope) -> Iterator[bytes]:
    yield render_to_string(
        "imports/subject_index_file.html", subject_index(scope.index, IndexEntry.objects.all())
    ).encode()


EXPORTS = [
    Export(
        "subject-index",
        _("Subject index to print"),
        _("The topics from A to Z, each with its acts and articles."),
        {HTML: _page},
        order=50,
    )
]
