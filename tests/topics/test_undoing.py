import pytest

from legalindex.topics import edits
from legalindex.topics.changes import Change
from legalindex.topics.log import DependedOn
from legalindex.topics.models import Action, TopicEdit
from legalindex.topics.services import update_index
from tests.library import decide, filed_under, unit
from tests.topics.editing import PARTS, filings, outline, to_refile


def in_the_way(undo, entry):
    with pytest.raises(DependedOn) as refusal:
        undo(entry)
    assert all(str(each) in refusal.value.message for each in refusal.value.edits)
    return refusal.value.edits


@pytest.mark.parametrize(
    ("plan", "arguments", "refiled_into"),
    [
        (edits.add, {"label": "Seas", "parent": "water"}, "seas"),
        (edits.change, {"key": "rivers", "parent": "appeals"}, "rivers"),
        (edits.change, {"key": "rivers", "parent": None}, "rivers"),
        (edits.change, {"key": "rivers", "label": "Streams"}, "rivers"),
        (edits.merge, {"key": "rivers", "into": "air"}, "lakes"),
        (edits.retire, {"key": "rivers"}, "lakes"),
        (edits.split, {"key": "rivers", "parts": [{"label": "Brooks"}, {"label": "Canals"}]}, "canals"),
    ],
)
@pytest.mark.parametrize("leaves_only", [True, False])
def test_a_split_waits_for_later_edits_and_then_takes_its_articles_back(
    index, edit, undo, expert, leaves_only, plan, arguments, refiled_into
):
    update_index(index=index, leaves_only=leaves_only)
    before = outline(index), filings(index)
    split = edit(edits.split, key="water", parts=PARTS)
    decide(unit(index, "rivers", 1), expert, "rivers")
    later = edit(plan, **arguments)
    decide(unit(index, "rivers", 3), expert, refiled_into, "penalties")
    after = outline(index), filings(index)

    assert in_the_way(undo, split) == [later]
    undone_later, undone_split = undo(later), undo(split)
    assert (outline(index), filings(index)) == before

    assert in_the_way(undo, undone_later) == [undone_split]
    undo(undone_split)
    undo(undone_later)
    assert (outline(index), filings(index)) == after


def test_an_undone_topic_leaves_its_articles_under_the_branch_that_it_was_added_to(index, edit, undo, expert):
    added = edit(edits.add, label="Soil", parent="media")
    decide(unit(index, "rivers", 1), expert, "soil")
    undo(added)
    assert (filed_under(unit(index, "rivers", 1)), to_refile(index)) == ({"media"}, ["1"])


def test_unrelated_edits_are_undone_in_any_order(index, edit, undo):
    before = outline(index)
    made = [
        edit(edits.change, key="air", label="Sky"),
        edit(edits.change, key="air", parent="procedure"),
        edit(edits.add, label="Soil", parent="media"),
        edit(edits.add, label="Noise", parent="media"),
        edit(edits.split, key="water", parts=PARTS),
    ]
    for each in made:
        undo(each)
    assert outline(index) == before


def test_an_undo_restores_the_need_of_refiling_where_branches_take_filings(index, edit, undo, expert):
    update_index(index=index, leaves_only=False)
    edit(edits.split, key="water", parts=PARTS)
    decide(unit(index, "rivers", 1), expert, "water")
    made = [edit(edits.retire, key="rivers"), edit(edits.retire, key="lakes")]
    made.append(edit(edits.add, label="Seas", parent="water"))
    assert to_refile(index) == ["1", "3"]
    assert in_the_way(undo, made[0]) == [made[2]]
    for each in reversed(made):
        undo(each)
    assert to_refile(index) == ["3"]


def test_an_undo_makes_neither_namesakes_nor_a_loop(index, edit, undo):
    renamed = edit(edits.change, key="air", label="Sky")
    added = edit(edits.add, label="Air", parent="media")
    assert in_the_way(undo, renamed) == [added]
    moved_out = edit(edits.change, key="permits", parent=None)
    edit(edits.add, key="fees", label="Fees", parent="permits")
    moved_in = edit(edits.change, key="procedure", parent="fees")
    edit(edits.change, key="procedure", parent="media")
    assert moved_in in in_the_way(undo, moved_out)


def test_an_older_log_that_has_no_times_of_division_and_a_misdirected_undo_is_put_right(index, edit, undo, expert):
    split = edit(edits.split, key="water", parts=PARTS)
    del split.changes["water"]
    TopicEdit.objects.filter(pk=split.pk).update(changes=split.changes)
    decide(unit(index, "rivers", 1), expert, "rivers")
    moved = edit(edits.change, key="rivers", parent="air")
    astray = {"rivers": {"state": "merged", "merged_into": "air"}, "lakes": {"state": "merged", "merged_into": "water"}}
    undone = edit(lambda tree: Change(Action.UNDO, astray, "water", {"action": "split", **split.names}, undoes=split))
    assert filed_under(unit(index, "rivers", 1)) == {"air"}
    redone = undo(undone)
    undo(moved)
    undo(redone)
    assert (filed_under(unit(index, "rivers", 1)), to_refile(index)) == ({"water"}, [])
