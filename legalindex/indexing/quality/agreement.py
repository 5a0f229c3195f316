"""How far two experts agree in double review, and the units on which they did not."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from django.db.models import Min, QuerySet

from legalindex.accounts.models import User
from legalindex.hints import Last, listed
from legalindex.indexing.filing.retraining import request_training
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.filing.units import units_of
from legalindex.indexing.filing.writer import changing_units, end_leases
from legalindex.indexing.models import Decision, Unit, Waiver
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of

Label = TypeVar("Label", bound=Hashable)
Pair = tuple[frozenset[Label], frozenset[Label]]
WINDOW = 3000


@dataclass(frozen=True)
class TopicAgreement:
    topic: Topic
    both: int
    only_one: int
    alpha: float | None


@dataclass(frozen=True)
class Agreement:
    pairs: int
    identical: int
    alpha: float | None
    # The most disputed first.
    topics: list[TopicAgreement]


def agreement(index: Index) -> Agreement:
    tree = tree_of(index)
    # Only a unit's earliest pair was blind. Stored data may have later ones, given after an undo.
    earliest = (
        Decision.objects.filter(unit__index=index, first_answer__isnull=False).values("unit").annotate(first=Min("pk"))
    )
    seconds = Decision.objects.filter(pk__in=earliest.values("first")).order_by("-pk")
    # A tick for one topic says nothing of the others, so it would count as a disagreement where there is none.
    seconds = seconds.exclude(first_answer__recheck=Unit.Recheck.PARTIAL)
    pairs = [
        (frozenset(current_topics(tree, first)), frozenset(current_topics(tree, second)))
        for first, second in seconds.values_list("first_answer__topics", "topics")[:WINDOW]
    ]
    both = Counter(topic for first, second in pairs for topic in first & second)
    one = Counter(topic for first, second in pairs for topic in first ^ second)
    topics = [TopicAgreement(t, both[t], one[t], topic_alpha(both[t], one[t], len(pairs))) for t in both | one]
    topics.sort(key=lambda row: (-row.only_one, -row.both, row.topic.pk))
    return Agreement(len(pairs), sum(first == second for first, second in pairs), set_alpha(pairs), topics)


def set_alpha(pairs: Sequence[Pair[Label]]) -> float | None:
    """Krippendorff's alpha with the MASI distance. None where all answers are the same, since it is then undefined."""
    answers = Counter(answer for pair in pairs for answer in pair)
    if len(answers) < 2:
        return None
    holding = defaultdict(set)
    for answer in answers:
        for label in answer:
            holding[label].add(answer)
    # Answers that share no label are not alike at all, so only those that do are compared.
    alike = sum(
        count * answers[other] * _likeness(answer, other)
        for answer, count in answers.items()
        for other in {answer}.union(*(holding[label] for label in answer))
    )
    total = 2 * len(pairs)
    expected = (total * total - alike) / (total * (total - 1))
    return 1 - sum(1 - _likeness(*pair) for pair in pairs) / len(pairs) / expected


def topic_alpha(both: int, only_one: int, pairs: int) -> float | None:
    """Krippendorff's alpha for the yes or no of one topic."""
    total, yes = 2 * pairs, 2 * both + only_one
    return 1 - (total - 1) * only_one / (yes * (total - yes)) if 0 < yes < total else None


def _likeness(one: frozenset[Label], other: frozenset[Label]) -> float:
    if one == other:
        return 1
    return len(one & other) / len(one | other) * (2 / 3 if one < other or other < one else 1 / 3)


def disputes(index: Index) -> QuerySet[Unit]:
    return (
        _in_double_review(index)
        .filter(pending__first_answer__isnull=False)
        .select_related("pending__expert", "pending__first_answer__expert")
    )


def awaiting_second(index: Index) -> QuerySet[Unit]:
    return _in_double_review(index).filter(pending__first_answer=None)


def has_double_review(index: Index) -> bool:
    """Whether a unit is in double review, or one has been and so there is agreement to report."""
    second_answers = Decision.objects.filter(first_answer__gt=0).alias(index=Last("unit__index")).filter(index=index.pk)
    return _in_double_review(index).exists() or second_answers.exists()


def _in_double_review(index: Index) -> QuerySet[Unit]:
    return units_of(index).filter(stage=Unit.Stage.DOUBLE_REVIEW).order_by("pk")


def waive_second_answers(*, index: Index, by: User) -> int:
    """Let the first answers stand, for when no colleague will give the second. Returns how many."""
    with changing_units(index, list(awaiting_second(index).values_list("pk", flat=True))) as (_tree, units):
        # Asked again, since a colleague may have answered before the units were locked.
        firsts = awaiting_second(index).filter(pk__in=listed(units)).values_list("pending", flat=True)
        waivers = Waiver.objects.bulk_create(Waiver(decision_id=pk, made_by=by) for pk in firsts)
        end_leases(units.values())
        request_training(index)
    return len(waivers)
