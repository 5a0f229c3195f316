from dataclasses import dataclass
from itertools import islice

from legalindex.accounts.models import Viewer
from legalindex.indexing.reading.counts import Filings, Tally
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of

TOPICS_SHOWN = 12
CHILDREN_SHOWN = 5


@dataclass
class TopTopic:
    topic: Topic
    count: Tally
    # Those of its subtopics that have something filed.
    children: list[Topic]


def top_topics(viewer: Viewer, index: Index) -> list[TopTopic]:
    """The fullest of the broadest topics. Where the tree has one root, they are the topics below that."""
    tree = tree_of(index)
    level = tree.children()
    while len(level) == 1 and (below := tree.children(level[0])):
        level = below
    filings = Filings(viewer, tree)
    counted = [(topic, count) for topic in level if (count := filings.count(topic))]
    fullest = sorted(counted, key=lambda pair: -pair[1].total)[:TOPICS_SHOWN]
    return [
        TopTopic(topic, count, list(islice(filter(filings.units_under, tree.children(topic)), CHILDREN_SHOWN)))
        for topic, count in fullest
    ]
