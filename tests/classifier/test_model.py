import io
from dataclasses import replace

import numpy as np
import pytest

from classifier.choices import METHODS
from classifier.corpus import CannotTrain, Topic, Unit, UnreadableModel
from classifier.methods import BY_NAME
from classifier.model import Model, train


def undecided(units):
    return [replace(unit, topics=None) for unit in units]


def best(shortlist):
    return shortlist.suggestions[0].topic


@pytest.fixture(scope="module")
def decided(write_code):
    return [unit for code in "abcde" for unit in write_code(code)]


@pytest.fixture(scope="module")
def model(decided, topics):
    return train(decided, topics).model


def test_the_light_list_of_methods_matches_the_table():
    assert set(METHODS) == set(BY_NAME)


@pytest.mark.parametrize("method", ["blend", "svm", "bcn"])
def test_files_a_new_code_and_does_the_same_after_saving(method, decided, topics, write_code):
    new = write_code("new")
    training = train(decided + undecided(new), topics, method=method)
    assert list(training.shortlists) == list(range(len(decided), len(decided) + len(new)))
    shortlists = list(training.shortlists.values())
    assert sum(best(shortlist) in unit.topics for unit, shortlist in zip(new, shortlists, strict=True)) >= 16
    for shortlist in shortlists:
        scores = [suggestion.score for suggestion in shortlist.suggestions]
        assert len(scores) == 6
        assert scores == sorted(scores, reverse=True)
        assert 0 <= scores[-1] <= scores[0] <= 1
        assert shortlist.suggestions[0].ticked

    file = io.BytesIO()
    training.model.save(file)
    file.seek(0)
    assert Model.load(file).shortlist(undecided(new)) == training.model.shortlist(undecided(new))


@pytest.mark.parametrize("method", ["blend", "svm", "bcn"])
@pytest.mark.parametrize("decisions", [0, 1, 2])
def test_works_from_the_first_day(method, decisions, decided, topics):
    units = [*decided[:decisions], Unit("new", "No discharge into a river or lake.", language="en")]
    shortlist = train(units, topics, method=method).shortlists[decisions]
    assert len(shortlist.suggestions) == 6
    assert best(shortlist) == "water"


@pytest.mark.parametrize("method", ["blend", "svm", "bcn"])
def test_a_single_topic(method):
    units = [Unit("a", "Rivers", topics=frozenset(["w"])), Unit("a", "Title", topics=frozenset()), Unit("a", "Lakes")]
    assert best(train(units, [Topic("w", None, "Water")], method=method).shortlists[2]) == "w"


def test_an_index_without_units_still_answers(topics):
    assert best(train([], topics).model.shortlist([Unit("", "smoke")])[0]) == "air"


def test_says_what_it_needs(decided, topics):
    with pytest.raises(CannotTrain, match="at least one topic"):
        train(decided, topics[:1])
    with pytest.raises(CannotTrain, match="Choose one of: blend"):
        train(decided, topics, method="magic")


@pytest.mark.parametrize(
    "unit",
    [
        pytest.param(Unit("x", ""), id="empty"),
        pytest.param(Unit("x", "§ 12 — 3.4 \ud800"), id="no-words"),
        pytest.param(Unit("x", "river " * 500_000, whole_code=True), id="huge"),
        pytest.param(Unit("x", "禁止向河流排放污水", language="zh"), id="no-stemmer"),
    ],
)
def test_any_text_gets_a_full_shortlist(model, unit):
    [shortlist] = model.shortlist([unit])
    assert len({suggestion.topic for suggestion in shortlist.suggestions}) == 6
    assert all(0 <= suggestion.score <= 1 for suggestion in shortlist.suggestions)


def test_training_is_repeatable_and_reports_progress(decided, topics, write_code):
    units, shares = decided + undecided(write_code("new")), []
    assert train(units, topics, seed=3, progress=shares.append).shortlists == train(units, topics, seed=3).shortlists
    assert shares == sorted(shares)
    assert shares[-1] == 1


def test_refuses_a_damaged_or_foreign_file():
    with pytest.raises(UnreadableModel, match="damaged"):
        Model.load(io.BytesIO(b"not a model"))
    file = io.BytesIO()
    np.savez(file, outline=np.frombuffer(b'{"format": 0}', np.uint8))
    file.seek(0)
    with pytest.raises(UnreadableModel, match="another version"):
        Model.load(file)
