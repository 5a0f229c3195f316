"""What is filed under each topic and its subtopics, as one viewer may see it.

A unit under two subtopics counts once, which the database can only work out by reading every entry. So each process
keeps every topic's units, and a request reads again only those topics whose entries have changed.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from functools import lru_cache
from itertools import groupby

from django.db.models import Q, QuerySet, Sum

from legalindex.accounts.models import Viewer
from legalindex.hints import listed
from legalindex.indexing.models import IndexEntry, Unit
from legalindex.legislation.models import Code, Edition, Placement
from legalindex.topics.access import codes_shown_in, editions_open_to
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree

# Beyond this many topics, reading the whole index is quicker than naming them in a query.
MANY_TOPICS = 1500
INDEXES_KEPT = 8


@dataclass
class _Kept:
    # By topic id: the sum of its entries' ids, which changes whenever one comes or goes, and its units.
    topics: dict[int, tuple[int, tuple[int, ...]]] = field(default_factory=dict)
    code_of: dict[int, int] = field(default_factory=dict)
    units_in: defaultdict[int, set[int]] = field(default_factory=lambda: defaultdict(set))


@lru_cache(maxsize=INDEXES_KEPT)
def kept_for(index_id: int) -> _Kept:
    return _Kept()


class Filings:
    """Answers for `root` and the topics below it, or for the whole tree."""

    def __init__(self, viewer: Viewer, tree: Tree, root: Topic | None = None) -> None:
        self.tree = tree
        self.codes: QuerySet[Code] = codes_shown_in(viewer, tree.index)
        self._kept = kept_for(tree.index.pk)
        self._filed = self._refresh(subtree_ids(tree, root) if root else None)
        private = set(self._kept.units_in) - set(self.codes.values_list("pk", flat=True))
        self._hidden = set(tree.index.units.filter(live=False).values_list("pk", flat=True))
        self._hidden.update(*(self._kept.units_in[code] for code in private))
        # An excerpt may be pinned to an earlier edition that is withdrawn.
        closed = Edition.with_reversed.filter(Q(published=False) | Q(reversed=True))
        closed = closed.exclude(pk__in=editions_open_to(viewer).filter(published=False))
        placements = Placement.objects.filter(edition__in=closed)
        self._hidden.update(Unit.objects.filter(placement__in=placements).values_list("pk", flat=True))

    def units_under(self, topic: Topic) -> set[int]:
        units = set[int]().union(*(self._filed.get(pk, ()) for pk in subtree_ids(self.tree, topic)))
        return units - self._hidden if self._hidden else units

    def count(self, topic: Topic) -> int:
        return len(self.units_under(topic))

    def own_counts(self) -> dict[int, int]:
        """By topic id, without its subtopics. Empty topics are left out."""
        return {pk: count for pk, units in self._filed.items() if (count := len(set(units) - self._hidden))}

    def by_code(self, units: Iterable[int]) -> dict[int, list[int]]:
        grouped: defaultdict[int, list[int]] = defaultdict(list)
        # A code's units mostly have successive ids.
        for code, run in groupby(sorted(units), self._kept.code_of.__getitem__):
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
        return Listing(self, self.units_under(topic), self._kept)

    def _refresh(self, topic_ids: list[int] | None) -> dict[int, tuple[int, ...]]:
        kept = self._kept
        sums = dict(self._entries(topic_ids).values_list("topic").annotate(Sum("pk")))
        if stale := [pk for pk, total in sums.items() if pk not in kept.topics or kept.topics[pk][0] != total]:
            totals: Counter[int] = Counter()
            units = defaultdict(list)
            for pk, topic, unit, code in self._entries(stale).values_list("pk", "topic", "unit", "unit__code"):
                totals[topic] += pk
                units[topic].append(unit)
                kept.code_of[unit] = code
                kept.units_in[code].add(unit)
            kept.topics.update({pk: (totals[pk], tuple(units[pk])) for pk in stale})
        return {pk: kept.topics[pk][1] for pk in sums}

    def _entries(self, topic_ids: list[int] | None) -> QuerySet[IndexEntry]:
        if topic_ids is None or len(topic_ids) > MANY_TOPICS:
            return IndexEntry.objects.filter(topic__in=self.tree.index.topics.all())
        return IndexEntry.objects.filter(topic__in=listed(topic_ids))


class Listing:
    """A topic's units, code by code in reading order. A paginator can slice it, which loads only that slice."""

    def __init__(self, filings: Filings, units: set[int], kept: _Kept) -> None:
        self._index, self._units, self._kept = filings.tree.index, units, kept
        self.counts = Counter(map(kept.code_of.__getitem__, units))
        titles = filings.codes.order_by("title", "pk").values_list("pk", "title")
        self.titles = {pk: title for pk, title in titles if pk in self.counts}

    def __len__(self) -> int:
        return len(self._units)

    def __getitem__(self, wanted: slice) -> list[Unit]:
        starts = self.starts()
        codes = [pk for pk, at in starts.items() if at < wanted.stop and at + self.counts[pk] > wanted.start]
        if not codes:
            return []
        rows = Unit.objects.filter(index=self._index, code__in=codes).values_list("pk", "code", "position", "start")
        order = sorted(
            (starts[code], position, start or 0, pk) for pk, code, position, start in rows if pk in self._units
        )
        skipped = starts[codes[0]]
        ids = [pk for *_, pk in order[wanted.start - skipped : wanted.stop - skipped]]
        units = units_by_id(ids)
        return [units[pk] for pk in ids if pk in units]

    def starts(self) -> dict[int, int]:
        """Where each code's units begin."""
        starts, at = {}, 0
        for pk in self.titles:
            starts[pk] = at
            at += self.counts[pk]
        return starts


def units_by_id(ids: Iterable[int]) -> dict[int, Unit]:
    """With all that a list shows of them. Naming their index too would make SQLite read the whole of it."""
    return Unit.objects.select_related("code", "placement__code", "placement__wording").in_bulk(list(ids))


def subtree_ids(tree: Tree, topic: Topic) -> list[int]:
    return [topic.id, *(below.id for below in tree.below(topic))]
