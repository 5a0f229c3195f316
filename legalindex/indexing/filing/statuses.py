"""What became of each decision about a unit."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import groupby
from typing import NamedTuple

from legalindex.indexing.filing.facts import DECISION_COLUMNS, decision_fact
from legalindex.indexing.filing.state import DecisionFact, current_topics, repeats, standing_decision
from legalindex.indexing.models import Decision, Origin
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree, tree_of


class Status(StrEnum):
    STANDING = "standing"
    REPLACED = "replaced"
    UNDONE = "undone"
    # Answers in double review that did not enter the index themselves.
    AWAITING_SECOND = "awaiting-second-answer"
    MATCHED = "matched"
    AWAITING_RULING = "awaiting-ruling"
    UPHELD = "upheld"
    OVERRULED = "overruled"
    # Imported rows: one that came after an expert's decision, one that said nothing new, and one of a reversed import.
    OUTRANKED = "outranked"
    REPEATED = "repeated"
    REVERSED = "reversed"


class Recorded(NamedTuple):
    fact: DecisionFact
    undone: bool
    first_answer: int | None


def statuses_in(tree: Tree) -> Iterator[tuple[int, Status]]:
    """For each decision in the tree's index, by id. It includes those that `blindness.is_secret` hides."""
    decisions = Decision.objects.filter(unit__index=tree.index).exclude(undoes__isnull=False).order_by("unit", "pk")
    rows = decisions.values_list("unit", "undone_by", "first_answer", *DECISION_COLUMNS)
    for _unit, own in groupby(rows.iterator(), key=lambda row: row[0]):
        history = [Recorded(decision_fact(*fact), bool(undo), first) for _unit, undo, first, *fact in own]
        if any(pk not in tree.by_id for each in history for pk in each.fact.topics):
            tree = tree_of(Index.objects.get(pk=tree.index.pk))
        yield from statuses_of(tree, history).items()


def statuses_of(tree: Tree, history: Sequence[Recorded]) -> dict[int, Status]:
    """By decision id. `history` is all of one unit's decisions, oldest first."""
    statuses = {
        each.fact.id: Status.UNDONE if each.fact.origin == Origin.EXPERT else Status.REVERSED
        for each in history
        if each.undone
    }
    in_effect = [each for each in history if not each.undone]
    standing = standing_decision([each.fact for each in in_effect])
    answers = [each for each in in_effect if each.fact.origin == Origin.EXPERT]
    for at, (answer, _undone, _first) in enumerate(answers):
        statuses[answer.id] = Status.REPLACED if answer.binding else _in_double_review(tree, answers[at : at + 3])
    decided = min((each.fact.id for each in answers if each.fact.binding), default=None)
    previous = None
    for row in (each.fact for each in in_effect if each.fact.origin != Origin.EXPERT):
        is_copy = standing and (row.made_at, row.topics) == (standing.made_at, standing.topics)
        if previous and repeats(row, previous):
            statuses[row.id] = Status.REPEATED
            continue
        previous = row
        outranked = decided is not None and decided < row.id
        statuses[row.id] = Status.REPEATED if is_copy else Status.OUTRANKED if outranked else Status.REPLACED
    return statuses | ({standing.id: Status.STANDING} if standing else {})


def _in_double_review(tree: Tree, answers: Sequence[Recorded]) -> Status:
    """The status of the first of these answers, which is not binding. The others are the next two, if there are any."""
    answer, *later = answers
    if answer.first_answer is None:
        if not later:
            return Status.AWAITING_SECOND
        second, *later = later
        if second.first_answer != answer.fact.id:
            return Status.REPLACED
        if second.fact.binding:
            return Status.MATCHED
    if not later:
        return Status.AWAITING_RULING
    ours, ruled = (set(current_topics(tree, each.fact.topics)) for each in (answer, later[0]))
    return Status.UPHELD if ours == ruled else Status.OVERRULED
