from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from classifier.choices import Trial
from classifier.corpus import CannotTrain, Shortlist, Suggestion, Topic, Unit
from classifier.evaluation.figures import Case, gain, hit_rate, measure
from classifier.evaluation.folds import cross_validate, out_of_fold, split
from classifier.evaluation.references import neighbours, with_neighbours_text
from classifier.evaluation.trials import evaluate

TREE = [
    Topic("media", None, "Media", fileable=False),
    *(Topic(key, "media", key) for key in ("water", "air")),
    *(Topic(key, None, key) for key in ("fines", "appeals")),
]


def case(right, ranked, score=0.8, code="a", text="short"):
    suggestions = tuple(Suggestion(key, score / (at + 1), ticked=at == 0) for at, key in enumerate(ranked.split()))
    return Case(Unit(code, text), frozenset(right.split()), Shortlist(suggestions))


@given(st.lists(st.tuples(st.sampled_from("abcdefg"), st.booleans(), st.booleans())), st.booleans())
def test_folds_hold_every_decided_unit_once_and_keep_codes_whole(rows, by_code):
    units = [Unit(code, "", topics=frozenset() if known else None, support=support) for code, known, support in rows]
    decided = [at for at, (_, known, support) in enumerate(rows) if known and not support]
    folds = split(units, by_code=by_code)
    assert sorted(row for fold in folds for row in fold) == (decided if len(decided) > 1 else [])
    assert all(folds)
    codes = {units[row].code for row in decided}
    if by_code and len(codes) > 1:
        assert sum(len({units[row].code for row in fold}) for fold in folds) == len(codes)


def test_a_model_never_sees_the_decisions_that_it_is_tested_on(write_code):
    units = [unit for code in "abc" for unit in write_code(code, 2)]

    def shortlister(seen, hidden):
        assert [row for row, unit in enumerate(seen) if unit.topics is None] == hidden
        return dict.fromkeys(hidden, Shortlist(()))

    assert list(cross_validate(units, split(units), shortlister)) == list(range(6))


def test_support_documents_teach_but_are_not_scored(topics):
    units = [Unit("a", "zebra", topics=frozenset(["air"])), Unit("b", "quagga", topics=frozenset(["noise"]))]
    units += [replace(unit, code="support", support=True) for unit in units]
    found = out_of_fold(units, topics, method="svm")
    assert {row: shortlist.suggestions[0].topic for row, shortlist in found.items()} == {0: "air", 1: "noise"}


def test_figures_worked_out_by_hand():
    figures = measure(
        [
            case("water fines", "water air fines appeals", 0.95),
            case("air", "water air fines appeals", 0.95),
            case("appeals", "water air fines appeals", 0.25, text="word " * 60),
            case("", "fines water air appeals", 0.25),
        ],
        TREE,
    )
    assert (figures.units, figures.hit1.value, figures.hit3.value, figures.hit5.value) == (3, 1 / 3, 2 / 3, 1)
    assert (figures.precision, figures.recall) == (1 / 4, 1 / 4)
    assert figures.calibration_error == pytest.approx((0.45 + 0.25) / 2)
    assert [(row.topics, row.hit1.value, row.hit3.value) for row in figures.by_depth] == [
        (3, 2 / 3, 1),
        (4, 1 / 3, 2 / 3),
    ]
    assert [(row.from_words, row.units, row.hit3.value) for row in figures.by_length] == [(0, 2, 1), (50, 1, 0)]
    worst = figures.by_topic[0]
    assert (worst.topic, worst.shortlisted, worst.precision, worst.taken_for) == ("appeals", 0, None, "water")


def test_intervals_are_wilsons_and_widen_when_codes_fail_as_a_whole():
    spread = [case("air", "air" if at < 80 else "water", code=str(at % 10)) for at in range(100)]
    bunched = [case("air", "air" if at < 80 else "water", code=str(at // 10)) for at in range(100)]
    assert (hit_rate(spread, 1).low, hit_rate(spread, 1).high) == pytest.approx((0.711, 0.867), abs=1e-3)
    assert hit_rate(bunched, 1).low < 0.5
    lead = gain([case("air", "air", code=str(at)) for at in range(100)], spread, 1)
    assert (lead.value, lead.low) == pytest.approx((0.2, 0.121), abs=1e-3)


def test_neighbours_lend_their_words_with_a_prefix():
    units = [Unit("a", "See below"), Unit("a", "Soil")]
    assert [unit.text for unit in with_neighbours_text(units, neighbours([(0, 1)], "outgoing"))] == [
        "See below\nrefsoil",
        "Soil",
    ]
    assert neighbours([(0, 1), (1, 1)], "incoming") == {1: [0]}


def test_titles_and_references_help_where_they_alone_tell_the_topic(write_code, topics):
    units, links = [], []
    for code in "abcdef":
        for cited in write_code(code, 6):
            links.append((len(units) + 1, len(units)))
            units += [cited, replace(cited, text="the article before applies")]
    trials = [Trial("naive-bayes", references=use) for use in ("", "text-outgoing", "topics-outgoing", "text-incoming")]
    plain, text, borrowed, incoming = evaluate(units, topics, trials, links=links, folds=3).outcomes
    assert plain.figures.hit1.value < 0.6
    assert min(text.gap.hit1.low, borrowed.gap.hit1.low) > 0.15
    assert incoming.gap.hit1.value <= 0

    titled = [replace(unit, text="", chapters=(unit.text,)) for unit in units[::2]]
    _, untitled = evaluate(titled, topics, [Trial("svm"), Trial("svm", titles=False)], folds=2).outcomes
    assert untitled.gap.hit1.high < -0.5


def test_says_how_many_decisions_it_needs(write_code, topics):
    with pytest.raises(CannotTrain, match="at least 2, and the index has 1"):
        evaluate(write_code("a", 1), topics, [Trial()])
