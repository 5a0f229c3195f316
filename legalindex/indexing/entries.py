"""The index proper, derived from the decisions and the tree. Nothing else writes entries for decisions."""

from collections.abc import Iterable, Sequence

from django.db.models import OuterRef, QuerySet, Subquery

from legalindex.accounts.models import Viewer
from legalindex.indexing.models import Decision, IndexEntry, Origin, Unit
from legalindex.topics.access import codes_open_to, indexes_open_to
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree

BATCH = 500


def derive_entries(tree: Tree, unit_ids: Sequence[int]) -> None:
    """Set these units' standing decisions and entries afresh. Call it in a transaction that holds the tree."""
    standing = (
        Decision.objects.filter(unit=OuterRef("pk"), undoes=None, undone_by=None)
        # "expert" sorts before "imported": an import never overrides an expert.
        .order_by("origin", "-pk")
        .values("pk")[:1]
    )
    for start in range(0, len(unit_ids), BATCH):
        batch = unit_ids[start : start + BATCH]
        units = Unit.objects.filter(pk__in=batch)
        units.update(decision=Subquery(standing))
        decided = list(
            units.exclude(decision=None).values_list("pk", "decision__topics", "decision__origin", "decision__made_at")
        )
        stale = IndexEntry.objects.filter(unit__in=batch)
        undecided = set(batch) - {row[0] for row in decided}
        (stale.exclude(origin=Origin.MACHINE, unit__in=undecided) if undecided else stale).delete()
        IndexEntry.objects.bulk_create(
            IndexEntry(unit_id=unit, topic_id=topic.pk, origin=origin, filed_at=made_at)
            for unit, topics, origin, made_at in decided
            for topic in current_topics(tree, topics)
        )


def current_topics(tree: Tree, topic_ids: Iterable[int]) -> list[Topic]:
    """Where filings under these topics stand today: merges followed, retired topics left out, none twice."""
    return list(dict.fromkeys(filter(None, (tree.successor(tree.by_id[pk]) for pk in topic_ids))))


def entries_open_to(viewer: Viewer) -> QuerySet[IndexEntry]:
    return IndexEntry.objects.filter(
        unit__live=True, unit__index__in=indexes_open_to(viewer), unit__code__in=codes_open_to(viewer)
    )
