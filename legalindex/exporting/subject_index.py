"""The index as at the back of a book: topics from A to Z, each with its acts and article numbers."""

import datetime
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from typing import Any

from django.db.models import Count, QuerySet
from django.template.loader import render_to_string
from django.utils.formats import date_format
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from legalindex.bulk import in_batches
from legalindex.collation import Alphabetical, initial, language_of, sort_key
from legalindex.exporting.registry import HTML, Export, Scope
from legalindex.indexing.models import IndexEntry, Origin
from legalindex.indexing.reading.visibility import entries_to_export
from legalindex.legislation.models import Placement
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

ENTRIES_A_PART = 10_000
_PLACE = ("unit__placement__kind", "unit__placement__number", "unit__paragraph", "unit__as_of")


@dataclass
class Heading:
    name: str
    # Empty for a synonym.
    topic_id: int | None = None
    branch: str = ""
    # Each act's title with its articles, as HTML.
    acts: str = ""
    see: str = ""
    see_also: str = ""
    letter: str = ""


class SubjectIndex:
    """Of the entries given, in parts of whole letters, so that a large index is never read at once."""

    def __init__(self, index: Index, entries: QuerySet[IndexEntry], counts: Mapping[int, int]) -> None:
        """`counts` gives the number of entries of each topic that has any."""
        self._entries, tree = entries, tree_of(index)
        headings = []
        for topic in (topic for topic in tree.below() if topic.pk in counts):
            related = "; ".join(str(other) for other in tree.linked(topic, topic.see_also) if other.pk in counts)
            headings.append(
                Heading(str(topic), topic.pk, " › ".join(map(str, tree.ancestors(topic))), see_also=related)
            )
            headings += [Heading(synonym, see=str(topic)) for synonym in topic.synonyms]
        self._acts_language = language_of(index.codes.all())
        is_translated = any(get_language() in topic.labels for topic in tree.below())
        language = str(get_language()) if is_translated else index.language or self._acts_language
        for heading in headings:
            heading.letter = initial(heading.name, language)
        headings.sort(key=lambda heading: (heading.letter != "#", sort_key(heading.name, language)))
        self.parts: list[list[Heading]] = [[]]
        room = ENTRIES_A_PART
        for _letter, group in groupby(headings, lambda heading: heading.letter):
            letter = list(group)
            size = sum(counts.get(heading.topic_id or 0, 0) for heading in letter)
            if size > room and self.parts[-1]:
                self.parts.append([])
                room = ENTRIES_A_PART
            self.parts[-1] += letter
            room -= size

    def shown(self, *parts: list[Heading]) -> dict[str, Any]:
        """What `_subject_index.html` needs for these parts."""
        headings = [heading for part in parts for heading in part]
        filed: defaultdict[int | None, dict[tuple[int, str], list[str]]] = defaultdict(dict)
        provisional = False
        for batch in in_batches(heading.topic_id for heading in headings if heading.topic_id):
            entries = self._entries.filter(topic__in=batch).order_by(
                Alphabetical("unit__code__title", self._acts_language), "unit__position", "unit"
            )
            rows = entries.values_list("topic", "origin", "unit__code", "unit__code__title", *_PLACE)
            for topic_id, origin, code, title, *place in rows:
                mark = "*" if origin == Origin.MACHINE else ""
                provisional |= bool(mark)
                filed[topic_id].setdefault((code, title), []).append(_place(*place) + mark)

        def acts(heading: Heading) -> SafeString:
            # Written here, because a template takes five times as long over thousands of them.
            lines = (
                f"<dd><cite>{escape(title)}</cite>: {escape(', '.join(places))}</dd>"
                for (_code, title), places in filed[heading.topic_id].items()
            )
            return mark_safe("\n".join(lines))

        return {"headings": [replace(each, acts=acts(each)) for each in headings], "provisional": provisional}


def _place(kind: str | None, number: str, paragraph: str, as_of: datetime.date | None) -> str:
    """Such as "12(3)" or "Annex II"."""
    if kind is None:
        return str(_("the whole act"))
    place = number if kind == "article" and number else f"{Placement.Kind(kind).label} {number}".strip()
    if paragraph:
        place += f"({paragraph})"
    return f"{place} {_('(as of %s)') % date_format(as_of)}" if as_of else place


def _page(scope: Scope) -> Iterator[bytes]:
    entries = entries_to_export(scope.index)
    counts = entries.values_list("topic").annotate(Count("pk"))
    book = SubjectIndex(scope.index, entries, dict(counts))
    opening, closing = render_to_string("exports/subject_index_file.html", {"index": scope.index}).split("</body>")
    yield opening.encode()
    for part in book.parts:
        yield render_to_string("exports/_subject_index.html", book.shown(part)).encode()
    yield f"</body>{closing}".encode()


EXPORTS = [
    Export(
        "subject-index",
        _("Subject index to print"),
        _("The topics from A to Z, each with its acts and articles."),
        {HTML: _page},
        order=50,
    )
]
