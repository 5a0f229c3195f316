from itertools import permutations

import pytest
from django.core.exceptions import ValidationError
from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.indexing.filing.undoing import undo_decision
from legalindex.indexing.quality.agreement import agreement, disputes, set_alpha, topic_alpha, waive_second_answers
from legalindex.indexing.queue.next_unit import next_unit
from legalindex.indexing.reading.history import history_of
from tests.library import UNFILED, decide, filed_under, make_index, make_user, unit
from tests.reviewing import set_review


@pytest.fixture
def first(index, expert):
    set_review(index, double_percent=100)
    return decide(unit(index, "chimneys", 3), expert, "penalties", "air")


def test_a_first_answer_is_nowhere_until_a_second_agrees(index, first, admin):
    assert not filed_under(first.unit) and unit(index, "chimneys", 3).decision is None
    assert history_of(first.unit, admin) == [] and history_of(first.unit, first.expert) == [first]
    assert next_unit(index, first.expert) != first.unit and next_unit(index, admin) == first.unit
    second = decide(first.unit, admin, "air", "penalties")
    assert filed_under(first.unit) == {"air", "penalties"} and history_of(first.unit, admin) == [second, first]
    with pytest.raises(ValidationError, match="decided again since, by admin"):
        undo_decision(decision=first, expert=first.expert)


def test_revising_ones_own_first_answer_is_no_second_answer(index, first):
    decide(first.unit, first.expert, "penalties", "air")
    assert not filed_under(first.unit) and agreement(index).pairs == 0


def test_a_third_expert_rules_and_both_originals_stay(index, first):
    second = decide(first.unit, make_user(), "penalties")
    assert list(disputes(index)) == [first.unit] and not filed_under(first.unit)
    with pytest.raises(ValidationError, match="colleague must rule"):
        decide(first.unit, first.expert, "air")
    ruling = decide(first.unit, make_user(), "penalties", "water")
    assert filed_under(first.unit) == {"penalties", "water"} and not disputes(index).exists()
    assert history_of(first.unit, first.expert) == [ruling, second, first] and ruling.mode == "ruling"
    assert [(row.topic.key, row.both, row.only_one) for row in agreement(index).topics] == [
        ("air", 0, 1),
        ("penalties", 1, 0),
    ]
    undo_decision(decision=ruling, expert=ruling.expert)
    assert list(disputes(index)) == [first.unit]


def test_an_admin_can_let_first_answers_stand(index, first, admin):
    assert waive_second_answers(index=index, by=admin) == 1
    assert filed_under(first.unit) == {"air", "penalties"}


def test_alpha_matches_krippendorffs_worked_examples():
    # "Computing Krippendorff's Alpha-Reliability" (2011), examples A and B.
    binary = list(zip("0100000010", "1110010000", strict=True))
    assert topic_alpha(binary.count(("1", "1")), sum(a != b for a, b in binary), 10) == pytest.approx(0.095, abs=1e-3)
    nominal = [(frozenset(a), frozenset(b)) for a, b in zip("aabbdcccedda", "babbbccceddd", strict=True)]
    assert set_alpha(nominal) == pytest.approx(0.692, abs=1e-3)


@settings(max_examples=40)
@given(st.lists(st.tuples(*[st.frozensets(st.sampled_from("abcd"))] * 2), max_size=8))
def test_alpha_for_sets_equals_its_definition(pairs):
    def masi(a, b):
        return 0 if a == b else 1 - len(a & b) / len(a | b) * (2 / 3 if a < b or b < a else 1 / 3)

    chance = [masi(a, b) for a, b in permutations([answer for pair in pairs for answer in pair], 2)]
    if any(chance):
        observed = sum(masi(*pair) for pair in pairs) / len(pairs)
        assert set_alpha(pairs) == pytest.approx(1 - observed * len(chance) / sum(chance))
    else:
        assert set_alpha(pairs) is None


def test_an_index_that_waits_for_second_answers_is_not_called_empty(expert, client_of):
    index = make_index(codes=[UNFILED])
    set_review(index, double_percent=100)
    for number in (1, 2, 3):
        decide(unit(index, "chimneys", number), expert, "air")
    page = client_of(expert).get("/indexes/environment/review/").text
    assert "3 wait for a second answer" in page and "nothing to file" not in page
