"""The one writer of what is derived: units' state, their index entries, and which referrals are open.

Whoever records a fact about units takes the locks of `locks.py`, and then calls `update_units` in the same transaction.
`changing_units` does both.
"""

import secrets
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager

from django.db import transaction

from legalindex.bulk import in_batches, insert_rows, update_rows, with_values
from legalindex.hints import listed
from legalindex.indexing.filing.facts import read_facts
from legalindex.indexing.filing.locks import lock_units
from legalindex.indexing.filing.state import Entry, State, derive_state
from legalindex.indexing.models import Decision, IndexEntry, Referral, SecondLook, Unit
from legalindex.jobs.kinds import UPGRADE, JobKind, Progress
from legalindex.prepared import rows_of
from legalindex.topics.locks import editing_tree, hold_tree
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree

DERIVE = JobKind("derive-units", "Deriving the filings afresh", UPGRADE)
_DERIVED = ("decision", "pending", "stage", "recheck")
_SET_VERSIONS = """
    INSERT INTO indexing_entriesversion (index_id, code_id, version) VALUES {}
    ON CONFLICT (index_id, code_id) DO UPDATE SET version = excluded.version
"""


@contextmanager
def changing_units(index: Index, unit_ids: Collection[int]) -> Iterator[tuple[Tree, dict[int, Unit]]]:
    """A transaction in which to record facts about these units. Gives the tree and the units as they are now."""
    with transaction.atomic():
        tree = hold_tree(index)
        units = lock_units(unit_ids)
        yield tree, units
        update_units(tree, units)


def update_units(tree: Tree, unit_ids: Collection[int]) -> None:
    """Derive these units' state from the facts, and store whatever differs from what is stored."""
    changed_codes: set[int] = set()
    for batch in in_batches(sorted(unit_ids)):
        facts = read_facts(batch)
        states = {pk: derive_state(tree, own) for pk, own in facts.items()}
        stored = list(rows_of(Unit, "pk", batch, ("pk", "code", *_DERIVED)))
        outdated = [pk for pk, _code, *state in stored if tuple(state) != states[pk][: len(_DERIVED)]]
        update_rows(Unit, _DERIVED, [(*states[pk][: len(_DERIVED)], pk) for pk in outdated])
        refiled = _store_entries(states)
        changed_codes |= {code for pk, code, *_state in stored if pk in refiled}
        _store_open_referrals(states)
    _replace_versions({(tree.index.pk, code) for code in changed_codes})


@DERIVE.handler
def derive_all(progress: Progress) -> None:
    """A migration asks for this when the rules in `state.py` have changed."""
    for index in Index.objects.all():
        with editing_tree(index) as tree:
            update_units(tree, list(index.units.values_list("pk", flat=True)))


def delete_units(unit_ids: Collection[int]) -> None:
    """Delete locked units with all that is recorded about them, once their text leaves the index or the library."""
    emptied: set[tuple[int, int]] = set()
    for batch in in_batches(sorted(unit_ids)):
        units = Unit.objects.filter(pk__in=listed(batch))
        emptied.update(units.values_list("index", "code").distinct())
        units.exclude(decision=None, pending=None).update(decision=None, pending=None)
        Referral.objects.filter(unit__in=units).delete()
        SecondLook.objects.filter(unit__in=units).delete()
        decisions = Decision.objects.filter(unit__in=units).only("pk")
        # Undos and second answers protect the decisions that they point to, so they go first.
        decisions.filter(undoes__isnull=False).delete()
        decisions.filter(first_answer__isnull=False).delete()
        decisions.delete()
        units.only("pk").delete()
    _replace_versions(emptied)


def _store_entries(states: Mapping[int, State]) -> set[int]:
    """Entries that are right already stay. Returns the ids of the units whose entries changed."""
    rows = rows_of(IndexEntry, "unit", states, ("pk", "unit", "topic", "origin", "filed_at"))
    stored = {(unit, Entry(*entry)): pk for pk, unit, *entry in rows}
    wanted = [(unit, entry) for unit, state in states.items() for entry in state.entries]
    surplus = stored.keys() - wanted
    if surplus:
        IndexEntry.objects.filter(pk__in=listed([stored[row] for row in surplus])).delete()
    missing = [row for row in wanted if row not in stored]
    insert_rows(IndexEntry, ("unit", *Entry._fields), [(unit, *entry) for unit, entry in missing])
    return {unit for unit, _entry in (*surplus, *missing)}


def _store_open_referrals(states: Mapping[int, State]) -> None:
    wanted = {pk for state in states.values() for pk in state.open_referrals}
    stored = rows_of(Referral, "unit", states, ("pk", "is_open"))
    update_rows(Referral, ["is_open"], [(not is_open, pk) for pk, is_open in stored if is_open != (pk in wanted)])


def _replace_versions(codes_in_indexes: Collection[tuple[int, int]]) -> None:
    """Sorted, since each row stays locked until the commit."""
    with_values(_SET_VERSIONS, [(index, code, secrets.randbits(63)) for index, code in sorted(codes_in_indexes)])


def end_leases(units: Iterable[Unit]) -> None:
    """For locked units that have just been answered, so that they are free if they return to the queue."""
    update_rows(Unit, ["leased_to", "leased_for_audit"], [(None, False, u.pk) for u in units if u.leased_to_id])
