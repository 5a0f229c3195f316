"""Reads all that is recorded about some units, as the input of `derive_state`."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from legalindex.hints import listed
from legalindex.indexing.filing.state import (
    DecisionFact,
    Facts,
    ProvisionalFact,
    ReferralFact,
    chosen_at,
    standing_decision,
)
from legalindex.indexing.filing.texts import rewording
from legalindex.indexing.models import Decision, Origin, ProvisionalFiling, Referral, SecondLook, TopicProposal, Unit
from legalindex.prepared import rows_of

# The columns in which a decision keeps the text that it was made on. `as_read` in `texts.py` fills them.
_TEXT_READ = ("wording", "start", "end", "edition")
# The arguments of `decision_fact`.
DECISION_COLUMNS = (
    *("pk", "origin", "topics", "made_at", "binding", "waiver"),
    *("recheck", "mode", "author", "note", "source__created_at"),
)


def decisions_in_effect() -> QuerySet[Decision]:
    """All but the undos and what they took back."""
    # Not `undoes=None`: SQLite takes that unique column for the most selective one, and then reads every decision.
    # Nor `undone_by=None`, of which PostgreSQL expects one row.
    return Decision.objects.exclude(undoes__isnull=False).filter(
        ~Exists(Decision.objects.filter(undoes=OuterRef("pk")))
    )


def read_facts(unit_ids: Collection[int]) -> dict[int, Facts]:
    """By unit id. A unit that no longer exists is left out."""
    facts: dict[int, Facts] = {}
    text_today: dict[int, tuple[Any, ...]] = {}
    units = rows_of(
        Unit, "pk", unit_ids, ("pk", "live", "divided", "placement__wording", "start", "end", "code__edition")
    )
    for pk, live, divided, wording, start, end, edition in units:
        facts[pk] = Facts(live, divided)
        text_today[pk] = (wording, start, end, None if wording else edition)
    text_decided = _add_decisions(facts)
    standing = {pk: decision.id for pk, own in facts.items() if (decision := standing_decision(own.decisions))}
    for pk in _reworded({pk: stands for pk, stands in standing.items() if text_decided[stands] != text_today[pk]}):
        facts[pk].reworded = True
    _add_requests(facts)
    undecided = facts.keys() - standing.keys()
    for pk, topics, made_at in rows_of(ProvisionalFiling, "pk", undecided, ("pk", "topics", "made_at")):
        facts[pk].provisional = ProvisionalFact(topics, made_at)
    return facts


def read_chosen_at(unit_ids: Collection[int]) -> dict[int, dict[int, datetime]]:
    """For each of these units that is decided, when each of its topics was chosen."""
    facts = {pk: Facts() for pk in unit_ids}
    _add_decisions(facts)
    standing = {pk: standing_decision(own.decisions) for pk, own in facts.items()}
    return {pk: chosen_at(facts[pk].decisions, decision) for pk, decision in standing.items() if decision}


def decision_fact(*columns: Any) -> DecisionFact:
    pk, origin, topics, made_at, binding, waiver, recheck, mode, author, note, imported_at = columns
    # A row without a date of its own bears the moment at which it was recorded.
    date = made_at if imported_at and made_at < imported_at else None
    stands, adds = binding or bool(waiver), mode == Decision.Mode.ADDITION
    return DecisionFact(pk, origin, topics, made_at, stands, recheck, adds, (author, note, date))


def _add_decisions(facts: Mapping[int, Facts]) -> dict[int, tuple[Any, ...]]:
    """Returns, by decision id, the text that each was made on."""
    rows = sorted(rows_of(Decision, "unit", facts, (*DECISION_COLUMNS, "undoes", "unit", *_TEXT_READ)))
    width = len(DECISION_COLUMNS)
    undone_by = {row[width]: row[0] for row in rows}
    texts = {}
    for row in rows:
        pk, (undoes, unit, *text) = row[0], row[width:]
        if undoes is not None:
            continue
        decision = decision_fact(*row[:width])
        if pk not in undone_by:
            facts[unit].decisions.append(decision)
            texts[pk] = tuple(text)
        elif decision.origin == Origin.IMPORTED:
            facts[unit].reversed_rows.append((decision, undone_by[pk]))
    return texts


def _reworded(suspects: Mapping[int, int]) -> list[int]:
    """Of units that were decided on another wording or edition, those whose words really differ."""
    if not suspects:
        return []
    # Prefetched rather than joined, so that the paragraphs of a long article share one copy of its text.
    units = Unit.objects.filter(pk__in=listed(suspects)).prefetch_related("code", "placement__wording")
    decisions = Decision.objects.only(*_TEXT_READ).prefetch_related("wording").in_bulk(suspects.values())
    return [unit.pk for unit in units if rewording(unit, decisions[suspects[unit.pk]])]


def _add_requests(facts: Mapping[int, Facts]) -> None:
    columns = ("pk", "unit", "withdrawn_at", "asked_after", "answered_after", "resolved_at", "proposal__state")
    for pk, unit, withdrawn_at, asked_after, answered_after, resolved_at, state in rows_of(
        Referral, "unit", facts, columns
    ):
        if withdrawn_at is None:
            accepted = state == TopicProposal.State.ACCEPTED
            referral = ReferralFact(pk, asked_after or 0, answered_after or 0, resolved_at is not None, accepted)
            facts[unit].referrals.append(referral)
    for unit, asked_after in rows_of(SecondLook, "unit", facts, ("unit", "asked_after")):
        facts[unit].second_looks.append(asked_after)
