"""The index proper, derived from the decisions and the tree. Nothing else writes entries for decisions."""

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.lookups import Exact

from legalindex.accounts.models import Role, User, Viewer, site_role
from legalindex.bulk import in_batches, insert_rows, with_values
from legalindex.hints import Last, among, listed
from legalindex.indexing.models import Decision, IndexEntry, Origin
from legalindex.topics.access import codes_open_to, codes_shown_in, indexes_open_to, not_withheld, placements_open_to
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree

BATCH = 5000
# Plain SQL, because the ORM takes longer to build these statements than the database takes to run them.
# 0 stands for no decision, since PostgreSQL cannot tell the type of a column of nulls.
_SET_DERIVED = """
    UPDATE indexing_unit
    SET decision_id = NULLIF(column2, 0), pending_id = NULLIF(column3, 0),
        recheck = CASE WHEN recheck IN ('', 'tree') THEN (CASE column4 WHEN 1 THEN 'tree' ELSE '' END) ELSE recheck END
    FROM (VALUES {}) AS derived
    WHERE id = column1 AND (
        COALESCE(decision_id, 0) <> column2 OR COALESCE(pending_id, 0) <> column3
        OR (recheck = '' AND column4 = 1) OR (recheck = 'tree' AND column4 = 0)
    )
"""
_ADD_ENTRIES = """
    INSERT INTO indexing_indexentry (unit_id, topic_id, origin, filed_at)
    SELECT unit_id, column2, origin, made_at
    FROM (VALUES {}) AS filed CROSS JOIN indexing_decision WHERE id = column1 ORDER BY column1, column2
"""


class _Row(NamedTuple):
    id: int
    unit_id: int
    origin: str
    binding: bool
    topics: list[int]
    made_at: datetime


class _Entry(NamedTuple):
    unit_id: int
    topic_id: int
    origin: str
    filed_at: datetime


def derive_entries(tree: Tree, unit_ids: Sequence[int]) -> None:
    """Set these units' standing decisions, need of refiling and entries afresh. Call it holding the tree."""
    for batch in in_batches(unit_ids, BATCH):
        standing: dict[int, _Row] = {}
        pending: dict[int, int | None] = {}
        rows = decisions_in_effect().filter(unit__in=listed(batch)).order_by("pk").values_list(*_Row._fields)
        for row in map(_Row._make, rows):
            if row.origin == Origin.EXPERT:
                pending[row.unit_id] = None if row.binding else row.id
            # An import never overrides an expert.
            if row.binding and (row.origin == Origin.EXPERT or not _by_expert(standing.get(row.unit_id))):
                standing[row.unit_id] = row
        derived = []
        for unit in batch:
            stands = standing.get(unit)
            refile = stands is not None and tree.needs_refiling(stands.topics, stands.made_at)
            derived.append((unit, stands.id if stands else 0, pending.get(unit) or 0, refile))
        with_values(_SET_DERIVED, derived)
        _renew_entries(tree, batch, standing)


def _renew_entries(tree: Tree, unit_ids: Sequence[int], standing: dict[int, _Row]) -> None:
    """Entries that are right already stay, as most do after an edit of the tree."""
    stored = IndexEntry.objects.filter(unit__in=listed(unit_ids))
    old = {_Entry._make(entry): pk for pk, *entry in stored.values_list("pk", *_Entry._fields)}
    new = [
        _Entry(unit, topic.id, row.origin, row.made_at)
        for unit, row in standing.items()
        for topic in current_topics(tree, row.topics)
    ]
    # The machine's entries stay until a decision replaces them, and follow the tree meanwhile.
    new += {
        (entry.unit_id, topic.id): entry._replace(topic_id=topic.id)
        for entry in old
        if entry.origin == Origin.MACHINE and entry.unit_id not in standing
        for topic in current_topics(tree, [entry.topic_id])
        if tree.is_fileable(topic)
    }.values()
    if outdated := [old[entry] for entry in old.keys() - new]:
        IndexEntry.objects.filter(pk__in=listed(outdated)).delete()
    missing = [entry for entry in new if entry not in old]
    with_values(_ADD_ENTRIES, [(standing[e.unit_id].id, e.topic_id) for e in missing if e.unit_id in standing])
    insert_rows(IndexEntry, _Entry._fields, [entry for entry in missing if entry.unit_id not in standing])


def decisions_in_effect() -> QuerySet[Decision]:
    """All but the undos and what they took back."""
    # Not `undoes=None`: SQLite takes that unique column for the most selective one, and then reads every decision.
    # Nor `undone_by=None`, of which PostgreSQL expects one row.
    return Decision.objects.exclude(undoes__isnull=False).filter(
        ~Exists(Decision.objects.filter(undoes=OuterRef("pk")))
    )


def _by_expert(row: _Row | None) -> bool:
    return row is not None and row.origin == Origin.EXPERT


def current_topics(tree: Tree, topic_ids: Iterable[int]) -> list[Topic]:
    """Where filings under these topics stand today: merges followed, retired topics left out, none twice."""
    successors = (tree.successor(tree.by_id[pk]) for pk in topic_ids)
    return list({topic.id: topic for topic in successors if topic}.values())


def entries_open_to(viewer: Viewer) -> QuerySet[IndexEntry]:
    """For the entries of a few units."""
    return _entries_open_to(viewer) if isinstance(viewer, User) else _public_entries().all()


@cache
def _public_entries() -> QuerySet[IndexEntry]:
    """Building the query takes up to a tenth of a reader's page. Only copies of it are ever run."""
    return _entries_open_to(AnonymousUser())


def _entries_open_to(viewer: Viewer) -> QuerySet[IndexEntry]:
    if site_role(viewer) >= Role.READER:
        return _of_open_wordings(viewer)
    # Correlated, or SQLite starts from every code instead of from the few entries that are asked for.
    return _of_open_wordings(viewer).filter(
        Exists(indexes_open_to(viewer).filter(pk=OuterRef("unit__index"))),
        Exists(codes_open_to(viewer).filter(pk=OuterRef("unit__code"))),
        not_withheld(viewer),
    )


def entries_in(viewer: Viewer, index: Index) -> QuerySet[IndexEntry]:
    """The same for a whole index that the viewer may read. Its codes are looked up once, not for each entry."""
    codes = codes_shown_in(viewer, index).values("pk")
    return _of_open_wordings(viewer).filter(Exact(Last("unit__index"), index.pk), among("unit__code", codes))


def _of_open_wordings(viewer: Viewer) -> QuerySet[IndexEntry]:
    # An excerpt may be from an earlier edition that was withdrawn.
    is_open = Exists(placements_open_to(viewer).filter(pk=OuterRef("unit__placement")))
    return IndexEntry.objects.filter(Q(unit__pinned=False) | Q(unit__placement=None) | is_open, unit__live=True)
