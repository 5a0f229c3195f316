from django import template

from legalindex.indexing.entries import current_topics
from legalindex.indexing.models import Decision
from legalindex.indexing.shortlists import SHOWN, Offer, offers
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree

register = template.Library()


@register.filter
def topics_in(decision: Decision, tree: Tree) -> list[Topic]:
    """Merges are followed. A retired topic stays, or the decision would read as "no topic"."""
    return list(dict.fromkeys((current_topics(tree, [pk]) or [tree.by_id[pk]])[0] for pk in decision.topics))


@register.filter
def offers_in(decision: Decision, tree: Tree) -> list[Offer]:
    return offers(tree, decision.shortlist)[:SHOWN]
