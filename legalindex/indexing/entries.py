"""The index proper, derived from the decisions and the tree. Nothing else writes entries for decisions."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db import connection
from django.db.models import Exists, OuterRef, Q, QuerySet

from legalindex.accounts.models import Viewer
from legalindex.bulk import insert_rows
from legalindex.indexing.models import Decision, IndexEntry, Origin, Unit
from legalindex.topics.access import codes_open_to, indexes_open_to, not_withheld, placements_open_to
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree

BATCH = 500
# Plain SQL, because `bulk_update` takes longer to build its statement than all the rest takes to run.
_SET_DERIVED = """
    UPDATE indexing_unit
    SET decision_id = %s, pending_id = %s, recheck = CASE WHEN recheck IN ('', 'tree') THEN %s ELSE recheck END
    WHERE id = %s
"""


class _Row(NamedTuple):
    id: int
    unit_id: int
    origin: str
    binding: bool
    topics: list[int]
    made_at: datetime


def derive_entries(tree: Tree, unit_ids: Sequence[int]) -> None:
    """Set these units' standing decisions, need of refiling and entries afresh. Call it holding the tree."""
    for start in range(0, len(unit_ids), BATCH):
        batch = unit_ids[start : start + BATCH]
        standing: dict[int, _Row] = {}
        pending: dict[int, int | None] = {}
        rows = decisions_in_effect().filter(unit__in=batch).order_by("pk").values_list(*_Row._fields)
        for row in map(_Row._make, rows):
            if row.origin == Origin.EXPERT:
                pending[row.unit_id] = None if row.binding else row.id
            # An import never overrides an expert.
            if row.binding and (row.origin == Origin.EXPERT or not _by_expert(standing.get(row.unit_id))):
                standing[row.unit_id] = row
        entries = [
            (unit, topic.id, row.origin, row.made_at)
            for unit, row in standing.items()
            for topic in current_topics(tree, row.topics)
        ]
        entries += _provisional_entries(tree, [unit for unit in batch if unit not in standing])
        refile = {
            unit: Unit.Recheck.TREE for unit, row in standing.items() if tree.needs_refiling(row.topics, row.made_at)
        }
        ids = {unit: row.id for unit, row in standing.items()}
        with connection.cursor() as cursor:
            cursor.executemany(_SET_DERIVED, [(ids.get(u), pending.get(u), str(refile.get(u, "")), u) for u in batch])
        IndexEntry.objects.filter(unit__in=batch).delete()
        insert_rows(IndexEntry, ["unit", "topic", "origin", "filed_at"], entries)


def decisions_in_effect() -> QuerySet[Decision]:
    """All but the undos and what they took back."""
    # Not `undoes=None`: SQLite takes that unique column for the most selective one, and then reads every decision.
    return Decision.objects.exclude(undoes__isnull=False).filter(undone_by=None)


def _by_expert(row: _Row | None) -> bool:
    return row is not None and row.origin == Origin.EXPERT


def _provisional_entries(tree: Tree, undecided: list[int]) -> list[tuple[int, int, str, datetime]]:
    """The machine's entries stay until a decision replaces them, and follow the tree meanwhile."""
    if not undecided:
        return []
    kept = {
        (entry.unit_id, topic.pk): entry.filed_at
        for entry in IndexEntry.objects.filter(unit__in=undecided, origin=Origin.MACHINE)
        for topic in current_topics(tree, [entry.topic_id])
        if tree.is_fileable(topic)
    }
    return [(unit, topic, Origin.MACHINE.value, filed_at) for (unit, topic), filed_at in kept.items()]


def current_topics(tree: Tree, topic_ids: Iterable[int]) -> list[Topic]:
    """Where filings under these topics stand today: merges followed, retired topics left out, none twice."""
    successors = (tree.successor(tree.by_id[pk]) for pk in topic_ids)
    return list({topic.id: topic for topic in successors if topic}.values())


def entries_open_to(viewer: Viewer) -> QuerySet[IndexEntry]:
    # Correlated, or SQLite starts from every code instead of from the few entries that are asked for.
    return IndexEntry.objects.filter(
        Exists(indexes_open_to(viewer).filter(pk=OuterRef("unit__index"))),
        Exists(codes_open_to(viewer).filter(pk=OuterRef("unit__code"))),
        not_withheld(viewer),
        # An excerpt may be from an earlier edition that was withdrawn.
        Q(unit__pinned=False)
        | Q(unit__placement=None)
        | Exists(placements_open_to(viewer).filter(pk=OuterRef("unit__placement"))),
        unit__live=True,
    )
