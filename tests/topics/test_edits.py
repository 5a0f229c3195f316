from functools import partial

import pytest
from django.core.exceptions import ValidationError

from legalindex.formats.trees import read_tree
from legalindex.importing.trees import import_topics
from legalindex.indexing.filing.tree_edits import preview_edit, set_leaves_only
from legalindex.topics import edits
from legalindex.topics.changes import DEEPEST, Change
from legalindex.topics.models import Action
from legalindex.topics.services import update_index
from legalindex.topics.tree import tree_of
from tests.library import TOPICS, decide, filed_under, unit
from tests.topics.editing import PARTS, filings, outline, to_refile


@pytest.mark.parametrize(
    ("plan", "arguments", "said", "refiled"),
    [
        (edits.add, {"label": "Soil", "parent": "media"}, 'Added "Soil" under "Environmental media"', []),
        (edits.add, {"label": "Seas", "parent": "water"}, 'Added "Seas" under "Water"', ["1", "3"]),
        (edits.change, {"key": "water", "label": "Waters"}, 'Renamed "Water" to "Waters"', []),
        (edits.change, {"key": "water", "synonyms": ["Aqua"], "see_also": ["air"]}, 'Edited "Water"', []),
        (edits.change, {"key": "water", "parent": None}, 'Moved "Water" to the top', []),
        (edits.change, {"key": "air", "parent": "appeals"}, 'Moved "Air" under "Appeals"', ["4"]),
        (edits.change, {"key": "waste", "position": 0}, 'Changed the place of "Waste" in its branch', []),
        (edits.place, {"key": "air", "beside": "permits", "after": True}, 'Moved "Air" under "Procedure"', []),
        (edits.merge, {"key": "water", "into": "penalties"}, 'Merged "Water" into "Penalties"', []),
        (edits.merge, {"key": "media", "into": "procedure"}, 'Merged "Environmental media" into "Procedure"', []),
        (edits.merge, {"key": "appeals", "into": "media"}, 'Merged "Appeals" into "Environmental media"', ["4"]),
        (edits.split, {"key": "water", "parts": PARTS}, 'Split "Water" into "Rivers; Lakes"', ["1", "3"]),
        (edits.dissolve, {"key": "media"}, 'Dissolved the branch "Environmental media"', []),
        (edits.retire, {"key": "procedure"}, 'Retired "Procedure"', ["2", "3", "4"]),
    ],
)
def test_an_edit_is_previewed_logged_undone_and_redone(index, edit, undo, plan, arguments, said, refiled):
    before = outline(index), filings(index)
    assert preview_edit(index=index, plan=partial(plan, **arguments)).to_refile == len(refiled)
    assert (outline(index), filings(index)) == before
    made = edit(plan, **arguments)
    after = outline(index), filings(index)
    assert (str(made), to_refile(index)) == (said, refiled)
    assert after != before

    undone = undo(made)
    assert undo(made) is None
    assert (outline(index), filings(index)) == before
    assert str(undo(undone)) == f"Redone: {said}"
    assert (outline(index), filings(index)) == after


def test_a_merge_carries_filings_over_once_and_a_restore_brings_them_back(index, edit):
    both = unit(index, "rivers", 3)
    edit(edits.merge, key="water", into="penalties")
    assert list(both.entries.values_list("topic__key", flat=True)) == ["penalties"]
    assert edit(edits.merge, key="water", into="penalties") is None
    edit(edits.restore, key="water")
    assert filed_under(both) == {"water", "penalties"}
    assert index.topics.get(key="penalties").synonyms == []


def test_undoing_a_split_returns_refiled_articles_to_the_whole(index, edit, undo, expert):
    made = edit(edits.split, key="water", parts=PARTS)
    decide(unit(index, "rivers", 1), expert, "rivers")
    undone = undo(made)
    assert (filed_under(unit(index, "rivers", 1)), to_refile(index)) == ({"water"}, [])
    undo(undone)
    assert (filed_under(unit(index, "rivers", 1)), to_refile(index)) == ({"rivers"}, ["3"])


def test_where_branches_take_filings_only_those_from_before_the_split_are_refiled(index, edit, expert):
    update_index(index=index, leaves_only=False)
    edit(edits.split, key="water", parts=PARTS)
    decide(unit(index, "rivers", 1), expert, "water")
    assert to_refile(index) == ["3"]
    update_index(index=index, leaves_only=True)
    set_leaves_only(index, index.leaves_only)
    assert to_refile(index) == ["1", "3"]


def test_a_restored_branch_brings_back_only_what_was_retired_with_it(index, edit):
    edit(edits.retire, key="air")
    edit(edits.retire, key="media")
    edit(edits.restore, key="media")
    tree = tree_of(index)
    assert [topic.key for topic in tree.children(tree.by_key["media"])] == ["water", "waste"]
    assert to_refile(index) == []


@pytest.mark.parametrize(
    ("plan", "arguments", "message"),
    [
        (edits.change, {"key": "media", "parent": "air"}, '"Environmental media" cannot go under "Air"'),
        (edits.change, {"key": "air", "parent": "air"}, '"Air" cannot go under itself'),
        (edits.merge, {"key": "media", "into": "air"}, '"Environmental media" cannot be merged into "Air"'),
        (edits.merge, {"key": "air", "into": "nothing"}, 'no topic "nothing"'),
        (edits.add, {"label": "AIR", "parent": "media"}, "already is a topic"),
        (edits.change, {"key": "air", "label": " "}, "needs a name"),
        (edits.split, {"key": "air", "parts": [{"label": "Fog"}, {"label": "fog"}]}, "at least two"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(index, edit, plan, arguments, message):
    before = outline(index)
    with pytest.raises(ValidationError, match=message):
        edit(plan, **arguments)
    assert outline(index) == before


def test_depth_is_limited(index, edit):
    def chain(length):
        topics = {f"c{n}": {"label": f"Level {n}", "parent": f"c{n - 1}" if n else None} for n in range(length)}
        return lambda tree: Change(Action.IMPORT, topics)

    with pytest.raises(ValidationError, match="at most 20 levels"):
        edit(chain(5000))
    edit(chain(DEEPEST))
    with pytest.raises(ValidationError, match="at most 20 levels"):
        edit(edits.change, key="c0", parent="media")


def test_two_admins_keep_each_others_changes(index, edit):
    seen = {"label": "Air", "description": index.topics.get(key="air").description}
    edit(edits.change, key="air", seen=seen, **seen | {"label": "Atmosphere"})
    edit(edits.change, key="air", seen=seen, **seen | {"description": "Above us"})
    assert ("Environmental media › Atmosphere", "Above us", [], []) in outline(index)
    with pytest.raises(ValidationError, match='just changed this to "Atmosphere"'):
        edit(edits.change, key="air", seen=seen, **seen | {"label": "Sky"})


def test_an_undo_never_overwrites_a_later_edit(index, edit, undo):
    renamed = edit(edits.change, key="air", label="Atmosphere")
    edit(edits.change, key="air", label="Sky")
    with pytest.raises(ValidationError, match='Undo them first: Renamed "Atmosphere" to "Sky"'):
        undo(renamed)
    first = edit(edits.merge, key="water", into="air")
    edit(edits.merge, key="waste", into="air")
    undo(first)
    assert index.topics.get(key="air").synonyms == ["Waste"]


def children(index, key):
    index.refresh_from_db()
    tree = tree_of(index)
    return [topic.key for topic in tree.children(tree.by_key[key])]


@pytest.mark.parametrize(
    "leaving",
    [partial(edits.merge, into="procedure"), partial(edits.merge, into="appeals"), edits.dissolve, edits.retire],
)
def test_a_restored_branch_gets_its_subtopics_back(index, edit, leaving):
    before = outline(index), filings(index)
    edit(leaving, key="media")
    edit(edits.restore, key="media")
    assert (outline(index), filings(index)) == before


def test_subtopics_that_have_gone_their_own_way_stay_and_the_preview_says_so(index, edit):
    edit(edits.dissolve, key="media")
    edit(edits.change, key="air", parent="procedure")
    edit(edits.retire, key="waste")
    preview = preview_edit(index=index, plan=partial(edits.restore, key="media"))
    assert sorted(warning.split('"')[1] for warning in preview.change.warnings) == ["Air", "Waste"]
    edit(edits.restore, key="media")
    assert children(index, "media") == ["water"]


@pytest.mark.parametrize(
    ("plan", "arguments", "message"),
    [
        (edits.change, {"key": "air", "label": " wáter"}, "Choose another name"),
        (edits.change, {"key": "air", "labels": {"fr": "eau"}}, 'a topic "Eau"'),
        (edits.change, {"key": "second", "parent": "media"}, 'merge "Procedure › Water" into "Environmental media › W'),
        (edits.place, {"key": "second", "beside": "air", "after": True}, "side by side"),
        (edits.merge, {"key": "procedure", "into": "media"}, 'merge "Procedure › Water" into "Environmental media › W'),
        (edits.dissolve, {"key": "procedure", "homes": {"second": "media"}}, "side by side"),
        (edits.restore, {"key": "waste"}, "Rename or move that one first"),
    ],
)
def test_no_edit_gives_two_siblings_one_name(index, edit, plan, arguments, message):
    edit(edits.change, key="water", labels={"fr": "Eau"})
    edit(edits.add, key="second", label="Water", parent="procedure")
    edit(edits.retire, key="waste")
    edit(edits.add, label="Waste", parent="media")
    with pytest.raises(ValidationError, match=message):
        edit(plan, **arguments)


def test_imported_namesakes_can_be_edited_moved_together_and_brought_back(index, edit, undo):
    import_topics(parsed=read_tree(f"{TOPICS}sky,media,Air,".encode(), "topics.csv"), slug=index.slug)
    before = outline(index)
    made = [
        edit(edits.change, key="sky", label="AIR", description="Above us"),
        edit(edits.merge, key="media", into="procedure"),
        edit(edits.change, key="sky", label="Sky"),
    ]
    for each in reversed(made):
        undo(each)
    assert outline(index) == before
