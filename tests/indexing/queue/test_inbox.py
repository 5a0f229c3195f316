import uuid

import pytest
from django.core.exceptions import ValidationError

from legalindex.indexing.filing.parts import join_article, split_article
from legalindex.indexing.filing.undoing import undo_decision
from legalindex.indexing.models import Unit
from legalindex.indexing.queue.inbox import (
    open_referrals,
    refer,
    resolve,
    settle_proposal,
    take_back,
    waiting_proposals,
)
from tests.library import add_codes, article, code, decide, make_user, unit
from tests.reviewing import THREE_PARAGRAPHS


@pytest.fixture
def long(index):
    add_codes(code("soot", [article(1, THREE_PARAGRAPHS)]), index=index)
    return unit(index, "soot", 1)


def flag(unit, expert, kind="flagged", **more):
    return refer(unit=unit, expert=expert, kind=kind, comment="Unclear.", token=uuid.uuid4(), **more)


def test_each_flag_is_answered_by_itself(index, long, expert, admin):
    first, second = flag(long, expert), flag(long, make_user())
    resolve(referral=first, by=admin, answer="Air.")
    assert list(open_referrals(index)) == [second]
    resolve(referral=second, by=admin)
    long.refresh_from_db()
    assert (long.stage, long.recheck) == (Unit.Stage.SENT_BACK, "returned")


def test_an_answer_is_saved_or_refused_but_never_dropped(long, expert, admin):
    referral = flag(long, expert)
    decide(long, make_user(), "air")
    for _twice in range(2):
        resolve(referral=referral, by=admin, answer="Air.")
    with pytest.raises(ValidationError, match="has just answered"):
        resolve(referral=referral, by=make_user(), answer="Waste.")
    referral.refresh_from_db()
    assert referral.answer == "Air."


def test_a_reason_for_declining_is_kept_beside_a_colleagues_answer(long, expert, admin):
    referral = flag(long, expert, "proposed", label="Soot")
    resolve(referral=referral, by=make_user(name="colleague"), answer="Try Air.")
    settle_proposal(proposal=referral.proposal, topic=None, by=admin, answer="Too narrow.")
    referral.refresh_from_db()
    assert referral.answer == "colleague: Try Air.\nToo narrow."


def test_undoing_a_decision_or_a_split_brings_the_flag_back(index, long, expert):
    referral, decision = flag(long, expert), decide(long, expert, "air")
    assert not open_referrals(index)
    undo_decision(decision=decision, expert=expert)
    assert list(open_referrals(index)) == [referral]
    split_article(long)
    assert not open_referrals(index)
    with pytest.raises(ValidationError, match="repealed or split"):
        flag(long, expert)
    join_article(long)
    assert list(open_referrals(index)) == [referral]


def test_a_withdrawn_proposal_waits_for_nobody(index, long, expert, admin):
    referral = flag(long, expert, "proposed", label="Soot")
    for _twice in range(2):
        take_back(referral=referral)
    assert not open_referrals(index) and not waiting_proposals(index)
    with pytest.raises(ValidationError, match="withdrawn"):
        resolve(referral=referral, by=admin, answer="Yes.")
