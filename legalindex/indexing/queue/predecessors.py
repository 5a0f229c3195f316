"""The repealed article that a new one may continue. Its topics are offered at the desk, but never carried over."""

from django.db.models import QuerySet

from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.models import Unit
from legalindex.indexing.queue.choices import Choice
from legalindex.legislation.models import Article
from legalindex.prepared import Argument, prepared
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree


def possible_predecessor(unit: Unit) -> Unit | None:
    """None once the unit is decided, or if that article was never filed in this index."""
    if unit.decision_id or unit.article_id is None:
        return None
    return next(iter(_predecessors(unit.index_id, unit.article_id)), None)


@prepared
def _predecessors(index_id: Argument, article_id: Argument) -> QuerySet[Unit]:
    earlier = Article.objects.filter(pk=article_id).values("may_continue")
    filed = Unit.objects.filter(index=index_id, article__in=earlier, paragraph="", pinned=False, live=False)
    return filed.filter(decision__isnull=False).select_related("decision").order_by("pk")


def topics_of(tree: Tree, predecessor: Unit) -> list[Topic]:
    assert predecessor.decision
    return list(filter(tree.is_fileable, current_topics(tree, predecessor.decision.topics)))


def with_topics_of(tree: Tree, choices: list[Choice], predecessor: Unit) -> list[Choice]:
    """Its topics come first. They are ticked only where the model would tick them too."""
    listed = {choice.topic: choice for choice in choices}
    return [*(listed.pop(topic, Choice(topic)) for topic in topics_of(tree, predecessor)), *listed.values()]
