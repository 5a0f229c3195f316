import uuid

import pytest
from django.core.exceptions import ValidationError

from legalindex.indexing.filing.decisions import Answer, Stale, record_batch, record_decision
from legalindex.indexing.filing.undoing import undo_batch, undo_decision
from legalindex.indexing.models import Decision, Unit
from legalindex.indexing.queue.inbox import (
    open_referrals,
    refer,
    resolve,
    settle_proposal,
    take_back,
    waiting_proposals,
)
from legalindex.indexing.queue.next_unit import next_unit
from legalindex.indexing.queue.second_looks import ask_second_look
from legalindex.jobs.models import Job
from tests.library import UNFILED, add_codes, article, code, decide, filed_under, make_index, make_user, unit


def test_a_repeated_token_makes_one_decision_and_never_another(index, expert):
    smoke, token = unit(index, "chimneys", 1), uuid.uuid4()
    first, created = record_decision(unit=smoke, expert=expert, topics=["air"], token=token)
    assert created and record_decision(unit=smoke, expert=expert, topics=["air"], token=token) == (first, False)
    for other, topics in [(smoke, ["water"]), (unit(index, "chimneys", 2), ["air"])]:
        with pytest.raises(ValidationError, match="already saved"):
            record_decision(unit=other, expert=expert, topics=topics, token=token)
    assert expert.decisions.count() == 1 and filed_under(smoke) == {"air"}


@pytest.mark.parametrize(("topic", "reason"), [("nonsense", "no topic"), ("media", "has subtopics")])
def test_only_open_topics_are_accepted(index, expert, topic, reason):
    with pytest.raises(ValidationError, match=reason):
        decide(unit(index, "chimneys", 1), expert, "air", topic)
    assert not expert.decisions.exists()


def test_a_decision_on_a_stale_screen_is_refused(index, expert, admin):
    smoke = unit(index, "chimneys", 1)
    decide(smoke, admin, "air")
    with pytest.raises(Stale):
        record_decision(unit=smoke, expert=expert, topics=["water"], token=uuid.uuid4(), seen=smoke.revision)
    assert filed_under(smoke) == {"air"}


def test_undo_brings_back_the_decision_before_and_keeps_every_row(index, expert):
    discharges = unit(index, "rivers", 1)
    decision = decide(discharges, expert, "waste")
    for _ in range(2):
        undo_decision(decision=decision, expert=expert)
    assert filed_under(discharges) == {"water"} and discharges.decisions.count() == 3


def test_decisions_in_one_code_share_one_refresh(index, expert):
    for number in (1, 2):
        decide(unit(index, "chimneys", number), expert, "air")
    (job,) = Job.objects.filter(kind="refresh")
    assert job.arguments == {"index_id": index.pk, "code_id": unit(index, "chimneys", 1).code_id}


def test_a_batch_is_saved_whole_or_not_at_all_and_undone_in_one_step(index, expert):
    one, two, token = unit(index, "chimneys", 1), unit(index, "chimneys", 2), uuid.uuid4()
    with pytest.raises(Stale):
        record_batch(index=index, expert=expert, answers=[Answer(one, ["air"]), Answer(two, [], "old")], token=token)
    assert not expert.decisions.exists()
    answers = [Answer(one, ["air"]), Answer(two, ["permits"])]
    assert [record_batch(index=index, expert=expert, answers=answers, token=token)[1] for _ in "12"] == [True, False]
    assert (filed_under(one), filed_under(two)) == ({"air"}, {"permits"})
    undo_batch(index=index, batch=token, expert=expert)
    assert filed_under(one) == filed_under(two) == set()


def test_an_amended_article_comes_first_and_again_after_an_undo(index, expert):
    decide(unit(index, "chimneys", 3), expert, "penalties")
    amended = article(3, "An offence under Article 1 is punished by prison.", heading="Offences")
    add_codes(code("chimneys", [*UNFILED["provisions"][:2], amended]))
    offences = next_unit(index, expert)
    assert (offences, offences.recheck) == (unit(index, "chimneys", 3), "amended")
    decision = decide(offences, expert, "penalties", "air")
    assert next_unit(index, expert) != offences
    undo_decision(decision=decision, expert=expert)
    assert unit(index, "chimneys", 3).recheck == "amended" and filed_under(offences) == {"penalties"}


def test_a_changed_whole_code_is_rechecked(db, expert):
    index = make_index(codes=[UNFILED], unit="code")
    decide(index.units.get(), expert, "air")
    add_codes(code("chimneys", [*UNFILED["provisions"], article(4, "Ash is waste.")]))
    assert index.units.get().stage == Unit.Stage.SENT_BACK


def test_a_second_look_goes_to_someone_else(index, expert):
    decision = decide(unit(index, "chimneys", 3), expert, "air")
    assert ask_second_look(index=index, expert=expert, by=None) == 1
    assert next_unit(index, expert) != decision.unit
    assert next_unit(index, make_user()) == decision.unit


def test_the_inbox_holds_a_unit_until_it_is_resolved_decided_or_taken_back(index, expert):
    one, two, three = (unit(index, "chimneys", number) for number in (1, 2, 3))
    first, _, third = (refer(unit=u, expert=expert, kind="skipped", token=uuid.uuid4()) for u in (one, two, three))
    assert next_unit(index, expert) is None and open_referrals(index).count() == 3
    take_back(referral=first)
    decide(two, expert, "permits")
    resolve(referral=third, by=expert, answer="Look at the fine.")
    assert not open_referrals(index).exists() and next_unit(index, expert) == three
    with pytest.raises(ValidationError, match="already dealt"):
        take_back(referral=third)


def test_a_proposal_is_answered_once_and_returns_its_unit(index, expert, admin):
    offences = unit(index, "chimneys", 3)
    refer(unit=offences, expert=expert, kind="proposed", token=uuid.uuid4(), label="Fines")
    (proposal,) = waiting_proposals(index)
    settle_proposal(proposal=proposal, topic=index.topics.get(key="penalties"), by=admin)
    assert next_unit(index, expert) == offences and not Decision.objects.filter(unit=offences).exists()
    with pytest.raises(ValidationError, match="already been answered"):
        settle_proposal(proposal=proposal, topic=None, by=admin)
