"""Live accuracy, from units drawn at random and decided with the shortlist hidden."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.precision import wilson_interval
from legalindex.indexing.filing.blindness import is_secret
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.models import Decision
from legalindex.indexing.queue.shortlists import SHOWN, Offer, offers
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of

# Older audits speak of older models.
WINDOW = 1000
RECENT_AT_THE_DESK = 50


@dataclass(frozen=True)
class Rate:
    right: int
    total: int

    @property
    def share(self) -> float | None:
        return self.right / self.total if self.total else None

    @property
    def low(self) -> float:
        return wilson_interval(self.right, self.total)[0]

    @property
    def high(self) -> float:
        return wilson_interval(self.right, self.total)[1]


@dataclass(frozen=True)
class Accuracy:
    # Of the units that have a topic: the best suggestion is right; one of the best three is; one of the five is.
    first: Rate
    first_three: Rate
    shortlist: Rate
    # Of all units: the ticks were exactly the expert's topics.
    exact: Rate

    @property
    def labelled(self) -> list[tuple[str, Rate]]:
        return [
            (_("The first is right"), self.first),
            (_("One of the first three is"), self.first_three),
            (_("One of the five is"), self.shortlist),
            (_("The ticks are exactly right"), self.exact),
        ]


def audited(index: Index) -> list[tuple[list[Offer], set[Topic]]]:
    """The hidden shortlist and the expert's topics of each recent audit, the oldest first."""
    return _recent(index, Decision.Mode.AUDIT, WINDOW)


def right_so_far(index: Index) -> Rate:
    """How often one of the first three was chosen at the desk. Unlike an audit, that is no random sample."""
    recent = _recent(index, Decision.Mode.DESK, RECENT_AT_THE_DESK)
    hits = [any(offer.topic in chosen for offer in shortlist[:3]) for shortlist, chosen in recent if chosen]
    return Rate(sum(hits), len(hits))


def _recent(index: Index, mode: str, count: int) -> list[tuple[list[Offer], set[Topic]]]:
    tree = tree_of(index)
    decisions = decisions_in_effect().filter(mode=mode, unit__index=index).exclude(model_number=None)
    rows = list(decisions.exclude(is_secret()).order_by("-pk").values_list("shortlist", "topics")[:count])
    # A colleague may just have used a topic that is newer than this tree.
    rows = [(shown, topics) for shown, topics in rows if all(pk in tree.by_id for pk in topics)]
    return [(offers(tree, shown)[:SHOWN], set(current_topics(tree, topics))) for shown, topics in reversed(rows)]


def live_accuracy(index: Index) -> Accuracy:
    audits = audited(index)
    with_topics = [(shortlist, chosen) for shortlist, chosen in audits if chosen]

    def hits(depth: int) -> Rate:
        right = sum(any(offer.topic in chosen for offer in shortlist[:depth]) for shortlist, chosen in with_topics)
        return Rate(right, len(with_topics))

    exact = sum({offer.topic for offer in shortlist if offer.ticked} == chosen for shortlist, chosen in audits)
    return Accuracy(hits(1), hits(3), hits(SHOWN), Rate(exact, len(audits)))
