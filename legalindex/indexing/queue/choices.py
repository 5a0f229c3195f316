"""The topics that a unit is shown with, and which of them come ticked."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from legalindex.accounts.models import User
from legalindex.indexing.filing.blindness import answer_in_sight, disputed_answers
from legalindex.indexing.filing.facts import read_chosen_at
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.models import Unit
from legalindex.indexing.queue.shortlists import Offer
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree

NEW_TOPICS_SHOWN = 7


@dataclass
class Choice:
    topic: Topic
    ticked: bool = False
    offer: Offer | None = None
    # It is among the unit's topics today; it is a new topic that the unit was sent back for.
    filed: bool = False
    new: bool = False


def refiling_topics(tree: Tree, unit: Unit) -> list[Topic]:
    return tree.refiling_choices(read_chosen_at([unit.pk]).get(unit.pk, {})) if unit.decision_id else []


def choices_for(
    tree: Tree, unit: Unit, expert: User, shortlist: Sequence[Offer], new: Sequence[Topic] = ()
) -> list[Choice]:
    """First what people have said of the unit, then the new topics to consider, then the model's suggestions."""
    offered = {offer.topic: offer for offer in shortlist}
    found: dict[Topic, Choice] = {}
    answer = answer_in_sight(unit, expert)
    if disputed := disputed_answers(unit):
        first, second = (current_topics(tree, each.topics) for each in disputed)
        found = {topic: Choice(topic, topic in first and topic in second) for topic in first + second}
    elif answer:
        found = {topic: Choice(topic, True, filed=True) for topic in current_topics(tree, answer.topics)}
    parts = sorted(refiling_topics(tree, unit), key=lambda topic: -offered[topic].score if topic in offered else 0)
    for topic in [*new, *parts[:NEW_TOPICS_SHOWN]]:
        found.setdefault(topic, Choice(topic, topic in offered and parts[:1] == [topic], new=True))
    for offer in shortlist:
        ticked = offer.ticked and not (answer or disputed)
        found.setdefault(offer.topic, Choice(offer.topic, ticked)).offer = offer
    return [choice for choice in found.values() if tree.is_fileable(choice.topic)]


def with_ticks(tree: Tree, choices: list[Choice], keys: Collection[str]) -> list[Choice]:
    """The same choices with the expert's own ticks, for a screen that is drawn again."""
    ticked = current_topics(tree, [tree.by_key[key].pk for key in keys if key in tree.by_key])
    listed = {choice.topic for choice in choices}
    choices = choices + [Choice(topic) for topic in ticked if topic not in listed and tree.is_fileable(topic)]
    for choice in choices:
        choice.ticked = choice.topic in ticked
    return choices
