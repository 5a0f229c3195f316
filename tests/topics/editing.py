"""What the tests of tree edits compare before and after."""

from legalindex.indexing.models import Unit
from legalindex.topics.tree import tree_of
from tests.library import filed_under

PARTS = [{"label": "Rivers"}, {"label": "Lakes", "description": "Still water"}]


def outline(index):
    index.refresh_from_db()
    tree = tree_of(index)
    return [(tree.path(topic), topic.description, topic.synonyms, topic.see_also) for topic in tree.below()]


def filings(index):
    return {each.pk: (filed_under(each), each.recheck) for each in index.units.all()}


def to_refile(index):
    return sorted(index.units.filter(recheck=Unit.Recheck.TREE).values_list("placement__number", flat=True))
