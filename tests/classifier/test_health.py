import random
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array

from classifier.corpus import CannotTrain, Topic, Unit
from classifier.health.groups import Namer
from classifier.health.predictions import Predictions
from classifier.health.report import examine
from classifier.health.study import RIDGE, Texts
from classifier.health.what_if import estimate

BRANCHES, LEAVES = "abcde", "klmnop"


def words(name, count=5):
    return [f"{name}{letter}x" for letter in "qrstuvwy"[:count]]


def sound_index():
    """Each article has words of its leaf, of its branch and of no topic."""
    draw, topics, units = random.Random(0), [], []
    noise = [f"z{a}{b}" for a in "abcdefgh" for b in "abcdefgh"]
    for branch in BRANCHES:
        topics += [Topic(branch, None, "", fileable=False), *(Topic(branch + leaf, branch, "") for leaf in LEAVES)]
    for code in range(16):
        for leaf in (topic for topic in topics if topic.fileable):
            text = draw.sample(words(leaf.key), 4) + draw.sample(words(leaf.parent), 2) + draw.sample(noise, 4)
            units.append(Unit(f"code {code}", " ".join(text), topics=frozenset([leaf.key])))
    return topics, units


def check(topics, units, opinions=None):
    ordered = sorted(topics, key=lambda topic: topic.parent is not None)
    return examine(dict(enumerate(units)), ordered, opinions=opinions or {})[0]


def refiled(units, old, new, every=1):
    places = [at for at, unit in enumerate(units) if old in unit.topics][::every]
    return [replace(unit, topics=frozenset(new)) if at in places else unit for at, unit in enumerate(units)]


def test_a_sound_tree_has_no_findings():
    found = check(*sound_index())
    assert found.catch_alls == found.confused == found.overlapping == found.misplaced == found.splits == []
    assert [(level.topics, level.flat, level.top_down) for level in found.levels] == [(5, 1, 1), (30, 1, 1)]
    assert found.too_long_from is None


def test_a_catch_all_is_found_with_the_homes_of_its_leaves():
    topics, units = sound_index()
    topics = [replace(t, parent="other") if t.key.endswith("k") else t for t in topics]
    (found,) = check([*topics, Topic("other", None, "", fileable=False)], units).catch_alls
    assert (found.topic, found.homes) == ("other", {f"{branch}k": branch for branch in BRANCHES})


def test_a_leaf_is_not_misplaced_for_want_of_filings_beside_it():
    topics, units = sound_index()
    topics = [replace(t, parent="e") if t.key == "ak" else t for t in topics]
    assert [found.topic for found in check(topics, units).misplaced] == ["ak"]
    sparse = [unit for unit in units if min(unit.topics)[0] != "e" or unit.code == "code 0"]
    assert check(topics, sparse).misplaced == []


def test_faults_in_leaves_are_found():
    topics, units = sound_index()
    topics = [replace(t, parent="e") if t.key == "ak" else t for t in topics] + [Topic("twin", "b", "")]
    units = refiled(refiled(refiled(units, "bk", ["twin"], 2), "ck", ["dk"]), "cl", ["cl", "cm"])
    units = refiled(units, "cm", ["cl", "cm"])
    units += [Unit(f"code {code}", "lighthouse keepers and buoys", topics=frozenset()) for code in range(5)]
    swap = [frozenset(["el", "ak"]), frozenset(["em", "ak"])]
    found = check(topics, units, {1: swap, 2: swap, 3: [frozenset(["en"]), frozenset(["eo"])]})
    assert (found.misplaced[0].topic, found.misplaced[0].better) == ("ak", "a")
    for pairs, wanted in [("confused", {"bk", "twin"}), ("overlapping", {"cl", "cm"}), ("disputed", {"el", "em"})]:
        assert [{pair.topic, pair.other} for pair in getattr(found, pairs)] == [wanted]
    assert found.splits[0].topic == "dk"
    assert {group.words[0][:2] for group in found.splits[0].groups} == {"ck", "dk"}
    assert [(group.units, "lighthouse" in group.words) for group in found.homeless] == [(5, True)]


def test_long_units_that_are_filed_badly_are_listed():
    topics, units = sound_index()
    draw = random.Random(1)
    for number in range(30):
        text = " ".join(unit.text for unit in draw.sample(units[:480], 20))
        units.append(Unit(f"code {number % 16}", text, topics=draw.choice(units).topics))
    found = check(topics, units)
    assert found.too_long_from > 10
    assert all(pk >= 480 for pk, _ in found.too_long)


def test_one_code_and_a_flat_tree_can_be_checked_but_not_a_handful_of_units():
    topics, units = sound_index()
    flat = [replace(topic, parent=None) for topic in topics if topic.fileable]
    assert check(flat, [replace(unit, code="only") for unit in units[:200]]).levels[0].flat > 0.5
    with pytest.raises(CannotTrain):
        check(topics, units[:5])


def test_held_out_scores_are_those_of_refitting():
    texts = Texts.read(sound_index()[1][:180])
    truth = np.random.default_rng(0).integers(2, size=(180, 3)).astype(np.float32)
    vectors, held = texts.vectors.toarray(), texts.folds == 2
    weights = np.linalg.solve(vectors[~held] @ vectors[~held].T + RIDGE * np.eye(150), truth[~held])
    assert texts.held_out(csr_array(truth))[held] == pytest.approx(vectors[held] @ vectors[~held].T @ weights, abs=1e-3)


def test_only_a_merge_of_confused_topics_beats_chance():
    filed = np.repeat(np.arange(10), 10)
    predictions = Predictions(
        tuple("abcdefghij"), np.arange(100), np.where(filed == 1, 0, filed), np.arange(100), filed
    )
    predictions, before = Predictions.loads(predictions.dumps()), np.arange(10)
    useful, idle = (estimate(predictions, before, np.where(before == gone, 0, before)) for gone in (1, 5))
    assert (useful.before, useful.after, useful.gain_in_points) == (0.9, 1, pytest.approx(10))
    assert (idle.after, idle.gain_in_points) == (0.9, pytest.approx(0))
    assert predictions.confusion(before)[1, 0] == list(range(10, 20))


def test_a_group_is_not_named_by_function_words():
    def said(text):
        return [Unit("code", text, language="en")]

    assert Namer(said("Water is tested.")).words(said("He and his other ministers")) == ["ministers"]
