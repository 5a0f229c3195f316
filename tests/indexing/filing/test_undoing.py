import uuid

import pytest
from django.core.exceptions import ValidationError

from legalindex.indexing.filing.decisions import Answer, record_batch
from legalindex.indexing.filing.undoing import undo_batch, undo_decision
from legalindex.indexing.models import Decision
from legalindex.indexing.quality.agreement import agreement, waive_second_answers
from legalindex.indexing.reading.history import history_of
from tests.library import decide, filed_under, make_user, unit
from tests.reviewing import set_review


def test_the_api_refuses_to_undo_a_superseded_decision_and_names_the_later_one(index, expert, api_of):
    smoke = unit(index, "chimneys", 1)
    mine, theirs = decide(smoke, expert, "air"), decide(smoke, make_user(name="colleague"), "waste")
    address = f"/api/indexes/environment/decisions/{mine.pk}/undo/"
    refusal = api_of(expert).post(address)
    assert refusal.status_code == 400 and "by colleague" in refusal.text
    undo_decision(decision=theirs, expert=theirs.expert)
    assert filed_under(smoke) == {"air"}
    assert api_of(expert).post(address).status_code == 204 and not filed_under(smoke)


def test_a_batch_is_undone_whole_or_not_at_all(index, expert):
    units, token = [unit(index, "chimneys", number) for number in (1, 2, 3)], uuid.uuid4()
    made, _created = record_batch(index=index, expert=expert, answers=[Answer(u, ["air"]) for u in units], token=token)
    undo_decision(decision=made[0], expert=expert)
    later = decide(units[1], expert, "permits")
    with pytest.raises(ValidationError, match="Article 2"):
        undo_batch(index=index, batch=token, expert=expert)
    assert filed_under(units[2]) == {"air"}
    undo_decision(decision=later, expert=expert)
    assert undo_batch(index=index, batch=token, expert=expert) == made[1:]


def test_a_second_answer_is_final_so_agreement_counts_the_blind_pair(index, expert, admin):
    set_review(index, double_percent=100)
    smoke = unit(index, "chimneys", 1)
    decide(smoke, make_user(), "air")
    second = decide(smoke, expert, "waste")
    with pytest.raises(ValidationError, match="revealed the first"):
        undo_decision(decision=second, expert=expert)
    decide(smoke, admin, "air")
    with pytest.raises(ValidationError, match="decided again"):
        undo_decision(decision=second, expert=expert)
    assert (agreement(index).pairs, agreement(index).identical) == (1, 0)


def test_an_undone_first_answer_stays_secret(index, expert, admin):
    set_review(index, double_percent=100)
    first = decide(unit(index, "chimneys", 1), expert, "air")
    undo_decision(decision=first, expert=expert)
    assert first not in history_of(first.unit, admin) and first in history_of(first.unit, expert)


def test_a_first_answer_that_is_let_stand_is_its_experts_one_decision(index, expert, admin):
    set_review(index, double_percent=100)
    first = decide(unit(index, "chimneys", 1), expert, "air")
    assert [waive_second_answers(index=index, by=admin) for _twice in range(2)] == [1, 0]
    assert unit(index, "chimneys", 1).decision == Decision.objects.get(origin="expert") == first
    undo_decision(decision=first, expert=expert)
    assert not filed_under(first.unit)
