import uuid

from django.db import transaction

from legalindex.indexing.filing import decisions
from legalindex.indexing.filing.undoing import undo_batch
from legalindex.indexing.reading import snapshots
from legalindex.indexing.reading.counts import Filings
from legalindex.topics.tree import tree_of
from tests.library import decide, make_index, unit
from tests.reviewing import many


def under(index, viewer, key):
    tree = tree_of(index)
    return Filings(viewer, tree).units_under(tree.by_key[key])


def test_entries_whose_ids_add_up_alike_are_told_apart(db, expert):
    index = make_index(codes=[many("smoke", 3)])
    first, second, third = (unit(index, "smoke", number) for number in (1, 2, 3))
    batch = uuid.uuid4()
    answers = [decisions.Answer(each, ["air"]) for each in (first, second)]
    decisions.record_batch(index=index, expert=expert, answers=answers, token=batch)
    assert under(index, expert, "air") == {first.pk, second.pk}
    undo_batch(index=index, batch=batch, expert=expert)
    decide(third, expert, "air")
    assert under(index, expert, "air") == {third.pk}


def test_a_rolled_back_filing_is_forgotten(index, expert):
    first, second = unit(index, "chimneys", 1), unit(index, "chimneys", 2)
    with transaction.atomic():
        decide(first, expert, "air")
        assert under(index, expert, "air") == {first.pk}
        transaction.set_rollback(True)
    decide(second, expert, "air")
    assert under(index, expert, "air") == {second.pk}


def test_a_change_replaces_only_its_own_code_and_spares_earlier_readers(index, expert):
    rivers, smoke, tree = unit(index, "rivers", 1), unit(index, "chimneys", 1), tree_of(index)
    reader, before = Filings(expert, tree), snapshots.snapshot_of(index.pk)
    decide(smoke, expert, "water")
    assert snapshots.snapshot_of(index.pk).codes[rivers.code_id] is before.codes[rivers.code_id]
    assert under(index, expert, "water") - reader.units_under(tree.by_key["water"]) == {smoke.pk}
