"""What follows from the facts about a unit: its topics, its stage, and why it must be checked again.

`derive_state` is a pure function, and the only home of these rules. `facts.py` reads its input, and `writer.py` stores
its result. To add a reason for a recheck, add it to `Unit.Recheck` and to `_recheck` below.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from legalindex.indexing.models import Origin, Unit
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree


class DecisionFact(NamedTuple):
    """A decision that has not been undone."""

    id: int
    origin: str
    topics: list[int]
    made_at: datetime
    # False for an answer in double review that was neither matched nor let stand.
    binding: bool = True
    # Why it still has to be checked: an imported file said so, or the expert was asked about one topic only.
    recheck: str = ""
    # Whether it only added a topic to the decision before it. That answers nothing that was asked about the unit.
    adds: bool = False
    # For an imported filing: its author, note and date, each empty where the file gave none.
    particulars: tuple[object, ...] = ()


class ReferralFact(NamedTuple):
    """A skip, flag or proposal that has not been withdrawn."""

    id: int
    # The ids of the unit's latest decision when it was asked and when it was answered, or 0 if it had none.
    asked_after: int
    answered_after: int
    answered: bool
    topic_accepted: bool


class ProvisionalFact(NamedTuple):
    topics: list[int]
    made_at: datetime


@dataclass
class Facts:
    live: bool = True
    divided: bool = False
    # Whether the unit reads otherwise today than when its standing decision was made.
    reworded: bool = False
    # Oldest first.
    decisions: list[DecisionFact] = field(default_factory=list)
    # Imported rows that were taken back, each with the id of its undo.
    reversed_rows: list[tuple[DecisionFact, int]] = field(default_factory=list)
    referrals: list[ReferralFact] = field(default_factory=list)
    # For each request for a second look, the id of the unit's latest decision at the time.
    second_looks: list[int] = field(default_factory=list)
    provisional: ProvisionalFact | None = None


class Entry(NamedTuple):
    topic_id: int
    origin: str
    filed_at: datetime


class State(NamedTuple):
    decision_id: int | None
    pending_id: int | None
    stage: int
    recheck: str
    entries: Sequence[Entry] = ()
    open_referrals: Sequence[int] = ()


def derive_state(tree: Tree, facts: Facts) -> State:
    standing = standing_decision(facts.decisions)
    answers = [decision for decision in facts.decisions if decision.origin == Origin.EXPERT and not decision.adds]
    pending = answers[-1] if answers and not answers[-1].binding else None
    ids = (standing.id if standing else None, pending.id if pending else None)
    filed_by_paragraph = facts.divided and not (standing or pending)
    if not facts.live or filed_by_paragraph:
        return State(*ids, Unit.Stage.OUT.value, "")

    # An expert's answer deals with all that was asked before it, unless it was about one topic only.
    last_answer = max((each.id for each in answers if each.recheck != Unit.Recheck.PARTIAL), default=0)
    open_referrals = [each.id for each in facts.referrals if not each.answered and each.asked_after >= last_answer]
    recheck = _recheck(tree, facts, standing, last_answer)
    if open_referrals:
        stage = Unit.Stage.INBOX
    elif pending:
        stage = Unit.Stage.DOUBLE_REVIEW
    elif recheck:
        stage = Unit.Stage.SENT_BACK
    else:
        stage = Unit.Stage.SETTLED if standing else Unit.Stage.UNDECIDED
    return State(*ids, stage.value, str(recheck), _entries(tree, facts, standing), open_referrals)


def standing_decision(decisions: Sequence[DecisionFact]) -> DecisionFact | None:
    """The latest binding decision of an expert, or else the latest imported one.

    An imported row that only repeats the one before it changes nothing, until that one is reversed.
    """
    standing = None
    for decision in decisions:
        if decision.origin == Origin.EXPERT:
            replaces = decision.binding
        else:
            replaces = standing is None or (standing.origin != Origin.EXPERT and not repeats(decision, standing))
        if replaces:
            standing = decision
    return standing


def chosen_at(decisions: Sequence[DecisionFact], standing: DecisionFact) -> dict[int, datetime]:
    """When each of a decision's topics was chosen. Those that an addition merely kept were chosen before it."""
    times = dict.fromkeys(standing.topics, standing.made_at)
    while standing.adds and (earlier := standing_decision([each for each in decisions if each.id < standing.id])):
        times |= {pk: earlier.made_at for pk in earlier.topics if times.get(pk) == standing.made_at}
        standing = earlier
    return times


def current_topics(tree: Tree, topic_ids: Iterable[int]) -> list[Topic]:
    """Where filings under these topics stand today: merges followed, retired topics left out, none twice."""
    successors = (tree.successor(tree.by_id[pk]) for pk in topic_ids)
    return list({topic.id: topic for topic in successors if topic}.values())


def repeats(row: DecisionFact, earlier: DecisionFact) -> bool:
    """Whether an imported row has the earlier one's topics and recheck, and no other author, note or date."""
    news = any(given and given != known for given, known in zip(row.particulars, earlier.particulars, strict=True))
    return set(row.topics) == set(earlier.topics) and row.recheck == earlier.recheck and not news


def _recheck(tree: Tree, facts: Facts, standing: DecisionFact | None, last_answer: int) -> str:
    """The most pressing reason, where there are several."""
    returned = [each for each in facts.referrals if each.answered and each.answered_after >= last_answer]
    if standing is None:
        return Unit.Recheck.RETURNED if returned else ""
    if facts.reworded:
        return Unit.Recheck.AMENDED
    if tree.needs_refiling(chosen_at(facts.decisions, standing)):
        return Unit.Recheck.TREE
    if standing.adds and _keeps_reversed_topics(facts, standing):
        return Unit.Recheck.REVERSED
    if any(asked_after >= last_answer for asked_after in facts.second_looks):
        return Unit.Recheck.SECOND_LOOK
    if any(referral.topic_accepted for referral in returned):
        # It was decided without the topic that has now been added for it.
        return Unit.Recheck.RETURNED
    # Among these is PARTIAL. Additions carry it on, so it lasts until the unit is decided as a whole.
    return standing.recheck


def _keeps_reversed_topics(facts: Facts, addition: DecisionFact) -> bool:
    """Whether an addition kept topics, unreviewed, for which only an import that is now reversed had vouched."""
    reviews = [each for each in facts.decisions if not each.adds]
    basis = standing_decision(reviews)
    if basis and basis.origin == Origin.EXPERT:
        return False
    first = next(each.id for each in facts.decisions if each.adds)
    reversed_since = [row for row, undo_id in facts.reversed_rows if undo_id > first]
    added_to = standing_decision(sorted(each for each in [*reviews, *reversed_since] if each.id < first))
    kept = set(added_to.topics) & set(addition.topics) if added_to and added_to in reversed_since else set()
    return not kept.issubset(basis.topics if basis else ())


def _entries(tree: Tree, facts: Facts, standing: DecisionFact | None) -> list[Entry]:
    if standing:
        return [Entry(topic.id, standing.origin, standing.made_at) for topic in current_topics(tree, standing.topics)]
    if facts.provisional is None:
        return []
    topics = filter(tree.is_fileable, current_topics(tree, facts.provisional.topics))
    return [Entry(topic.id, Origin.MACHINE.value, facts.provisional.made_at) for topic in topics]
