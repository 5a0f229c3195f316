"""What is filed under each topic and its subtopics, as one viewer may see it.

A unit under two subtopics counts once, which the database can only work out by reading every entry. So the answers
come from the process's own copy of the entries (`snapshots.py`), less what `visibility.py` hides.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby

from django.db.models import Prefetch, QuerySet
from django.utils.formats import number_format
from django.utils.translation import ngettext

from legalindex.accounts.models import Viewer
from legalindex.collation import commonest_language, sort_key
from legalindex.indexing.models import IndexEntry, Unit
from legalindex.indexing.reading.order import in_reading_order
from legalindex.indexing.reading.snapshots import snapshot_of
from legalindex.indexing.reading.visibility import hidden_unit_ids
from legalindex.legislation.access import codes_shown_in
from legalindex.legislation.models import Code
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree


@dataclass(frozen=True)
class Tally:
    """A number of units. As text it always says how many of them the machine filed."""

    total: int = 0
    provisional: int = 0

    def __bool__(self) -> bool:
        return self.total > 0

    def __str__(self) -> str:
        total = _grouped(self.total)
        if not self.provisional:
            return total
        return ngettext(
            "%(total)s, of which %(number)s provisional", "%(total)s, of which %(number)s provisional", self.provisional
        ) % {"total": total, "number": _grouped(self.provisional)}


class Filings:
    def __init__(self, viewer: Viewer, tree: Tree) -> None:
        self.tree = tree
        self.codes: QuerySet[Code] = codes_shown_in(viewer, tree.index)
        self._snapshot = snapshot_of(tree.index.pk)
        self.provisional = self._snapshot.provisional
        private = self._snapshot.codes.keys() - self.codes.values_list("pk", flat=True)
        self.hidden = hidden_unit_ids(viewer).union(*map(self._snapshot.units_in, private))

    def units_under(self, topic: Topic) -> set[int]:
        return self._units(subtree_ids(self.tree, topic))

    def count(self, topic: Topic) -> Tally:
        return self.tally(self.units_under(topic))

    def own_count(self, topic: Topic) -> Tally:
        """Without its subtopics."""
        return self.tally(self._units([topic.id]))

    def own_totals(self) -> dict[int, int]:
        """By topic id, without its subtopics. Empty topics are left out."""
        return {pk: total for pk in self._snapshot.topics if (total := len(self._units([pk])))}

    def tally(self, units: set[int]) -> Tally:
        return Tally(len(units), len(units & self.provisional))

    def by_code(self, units: Iterable[int]) -> dict[int, list[int]]:
        grouped: defaultdict[int, list[int]] = defaultdict(list)
        # A code's units mostly have successive ids.
        for code, run in groupby(sorted(units), self._snapshot.code_of.__getitem__):
            grouped[code] += run
        return grouped

    def newest(self, topic: Topic, count: int) -> dict[int, datetime]:
        """When the units most recently filed under a topic were filed, by unit id."""
        shown, found = self.units_under(topic), dict[int, datetime]()
        entries = IndexEntry.objects.filter(topic__in=subtree_ids(self.tree, topic)).order_by("-filed_at", "-pk")
        for unit, filed_at in entries.values_list("unit", "filed_at").iterator(chunk_size=500):
            if len(found) == count:
                break
            if unit in shown:
                found.setdefault(unit, filed_at)
        return found

    def listing(self, topic: Topic) -> "Listing":
        return Listing(self, self.by_code(self.units_under(topic)))

    def _units(self, topic_ids: Iterable[int]) -> set[int]:
        units = set[int]().union(*(self._snapshot.topics.get(pk, ()) for pk in topic_ids))
        return units - self.hidden if self.hidden else units


class Listing:
    """Units, code by code in reading order. A paginator can slice it, which loads only that slice."""

    def __init__(self, filings: Filings, by_code: Mapping[int, list[int]]) -> None:
        self._by_code, self._provisional = by_code, filings.provisional
        codes = [code for code in filings.codes.values_list("pk", "title", "language") if code[0] in by_code]
        language = commonest_language(language for _pk, _title, language in codes)
        codes.sort(key=lambda code: (sort_key(code[1], language), code[0]))
        self.titles = {pk: title for pk, title, _language in codes}

    def __len__(self) -> int:
        return sum(map(len, self._by_code.values()))

    def __getitem__(self, wanted: slice) -> list[Unit]:
        starts = {
            unit: at
            for pk, at in self.starts().items()
            if wanted.start - len(self._by_code[pk]) < at < wanted.stop
            for unit in self._by_code[pk]
        }
        skipped = min(starts.values(), default=0)
        ids = sorted(in_reading_order(starts), key=starts.__getitem__)[wanted.start - skipped : wanted.stop - skipped]
        units = units_by_id(ids)
        return [units[pk] for pk in ids if pk in units]

    @cached_property
    def tally(self) -> Tally:
        return Tally(len(self), sum(self.count_in(code_id).provisional for code_id in self._by_code))

    def count_in(self, code_id: int) -> Tally:
        units = self._by_code.get(code_id, ())
        return Tally(len(units), len(self._provisional.intersection(units)) if self._provisional else 0)

    def starts(self) -> dict[int, int]:
        """Where each code's units begin."""
        starts, at = {}, 0
        for pk in self.titles:
            starts[pk] = at
            at += len(self._by_code[pk])
        return starts


def units_by_id(ids: Iterable[int]) -> dict[int, Unit]:
    """With all that a list shows of them. Naming their index too would make SQLite read the whole of it."""
    return Unit.objects.select_related("code", "placement__code", "placement__wording").in_bulk(list(ids))


def subtree_ids(tree: Tree, topic: Topic) -> list[int]:
    return [topic.id, *(below.id for below in tree.below(topic))]


def _grouped(number: int) -> str:
    return str(number) if number < 1000 else number_format(number, force_grouping=True)


def newest_entries(entries: QuerySet[IndexEntry]) -> QuerySet[IndexEntry]:
    """With their topics and units. These are prefetched for one page, since a join would read them for every entry."""
    units = Prefetch("unit", Unit.objects.select_related("code", "placement"))
    return entries.prefetch_related("topic__index", units).order_by("-pk")
