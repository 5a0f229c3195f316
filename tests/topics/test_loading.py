import pytest

from legalindex.formats.parsed import Unmatched
from legalindex.formats.trees import read_tree
from legalindex.importing.reversals import reverse_import
from legalindex.importing.trees import import_topics
from legalindex.indexing.filing.tree_edits import edit_tree, files_under_branches
from legalindex.topics import edits
from legalindex.topics.changes import Change
from legalindex.topics.models import Action
from legalindex.topics.naming import TopicNames
from legalindex.topics.tree import tree_of
from tests.library import TOPICS, filed_under, unit


def load(index, text):
    outcome = import_topics(parsed=read_tree(text.encode(), "tree"), slug=index.slug)
    index.refresh_from_db()
    return outcome


def path(index, key):
    return tree_of(index).path(tree_of(index).by_key[key])


def test_a_merged_topic_stays_merged_and_its_new_children_follow(index):
    merge = Change(Action.MERGE, {"air": {"state": "merged", "merged_into": "waste"}})
    edit_tree(index=index, plan=lambda tree: merge, by=None)
    assert load(index, TOPICS).source is None
    load(index, TOPICS + "smog,air,Smog,")
    assert (path(index, "smog"), index.topics.get(key="air").is_live) == ("Environmental media › Waste › Smog", False)


def test_an_outline_is_recognised_by_its_names_and_wipes_nothing(index):
    load(index, "Environmental media\n  Air\n  Noise\nProcedure\n  Water")
    assert (path(index, "water"), index.topics.count()) == ("Procedure › Water", 9)
    assert index.topics.get(key="air").description and filed_under(unit(index, "rivers", 1)) == {"water"}


def test_a_filed_leaf_that_gains_children_is_refiled_until_the_import_is_reversed(index):
    grown = TOPICS + "lakes,water,Lakes,"
    source = load(index, grown).source
    assert unit(index, "rivers", 1).recheck == "tree"
    reverse_import(source=source, by=None)
    assert (unit(index, "rivers", 1).recheck, index.topics.get(key="lakes").is_live) == ("", False)
    load(index, grown)
    assert index.topics.get(key="lakes").is_live


def test_the_name_of_an_undone_topic_does_not_stand_for_its_branch(index, edit, undo):
    undo(edit(edits.add, label="Soil erosion", parent="media"))
    index.refresh_from_db()
    with pytest.raises(Unmatched):
        TopicNames(tree_of(index)).named("Soil erosion")
    assert not files_under_branches(index, [index.topics.get(key="soil-erosion").pk])
