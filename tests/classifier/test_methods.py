import gzip
import io
import random
from dataclasses import replace

import numpy as np
import pytest
import zstandard
from sklearn.naive_bayes import MultinomialNB
from sklearn.tree import DecisionTreeClassifier

from classifier.choices import METHODS, Compression
from classifier.compressors import Zstd
from classifier.corpus import Topic, Unit
from classifier.examples import Examples, describe, truth_of
from classifier.features import Vocabulary
from classifier.model import Model, train
from classifier.scorers.amdl import AmdlScorer
from classifier.scorers.bag import Bag
from classifier.scorers.baselines import SMOOTHING, DecisionTreeScorer, NaiveBayesScorer
from classifier.scorers.compression_neighbours import BcnScorer, NcdScorer
from classifier.scorers.svm import TopDownScorer

SINGLE = [method for method in METHODS if method != "blend"]
SIZES = {
    "gzip": lambda text: len(gzip.compress(text.encode(), 6)),
    "zstd": lambda text: len(zstandard.compress(text.encode(), Zstd.level)),
}


def filed(text, *keys, code="a"):
    return Unit(code, text, topics=frozenset(keys))


def examples_and_batch(units, tree, asked, **compression):
    topics = [topic for topic in tree if topic.fileable]
    vocabulary, batch = Vocabulary.fit(units)
    truth = truth_of(units, [topic.key for topic in topics])
    descriptions = vocabulary.read(describe(topics, tree))
    return Examples(batch, truth, topics, tree, descriptions, 0, Compression(**compression)), vocabulary.read(asked)


def ranked(shortlist):
    return [suggestion.topic for suggestion in shortlist.suggestions]


@pytest.fixture(scope="module")
def decided(write_code):
    return [unit for code in "abcd" for unit in write_code(code)]


@pytest.fixture(scope="module")
def asked(write_code):
    return write_code("new", 6)


@pytest.fixture(scope="module")
def keys(topics):
    return [topic.key for topic in topics if topic.fileable]


@pytest.mark.parametrize("compressor", SIZES)
class TestExactModesFollowTheFormulas:
    def test_bcn(self, compressor, decided, topics, asked, keys):
        size = SIZES[compressor]
        examples, batch = examples_and_batch(decided, topics, asked, compressor=compressor, exact=True)
        for t, scores in zip(asked, BcnScorer.fit(examples).score(batch), strict=True):
            least = [min(size(d.text + t.text) - size(d.text) for d in decided if key in d.topics) for key in keys]
            assert (1 - scores) * size(t.text) == pytest.approx(least, abs=1e-3)

    def test_ncd(self, compressor, decided, topics, asked, keys):
        size = SIZES[compressor]
        examples, batch = examples_and_batch(decided, topics, asked, compressor=compressor, exact=True)
        for t, scores in zip(asked, NcdScorer.fit(examples).score(batch), strict=True):
            alone = [(size(d.text), size(t.text)) for d in decided]
            ncd = [(size(d.text + t.text) - min(both)) / max(both) for d, both in zip(decided, alone, strict=True)]
            nearest = [decided[at] for at in np.argsort(ncd, kind="stable")[:10]]
            assert np.floor(scores).tolist() == [sum(key in d.topics for d in nearest) for key in keys]

    def test_amdl(self, compressor, decided, topics, asked, keys):
        size = SIZES[compressor]
        examples, batch = examples_and_batch(decided, topics, asked, compressor=compressor, exact=True)
        archives = ["".join(d.text + "\n" for d in decided if key in d.topics) for key in keys]
        for t, scores in zip(asked, AmdlScorer.fit(examples).score(batch), strict=True):
            added = [size(archive + t.text) - size(archive) for archive in archives]
            assert (1 - scores) * size(t.text) == pytest.approx(added, abs=1e-3)


def test_with_few_short_examples_the_fast_mode_is_the_exact_one(decided, topics, asked):
    fast, batch = examples_and_batch(decided[:16], topics, asked)
    exact = replace(fast, compression=Compression(exact=True))
    assert np.array_equal(BcnScorer.fit(fast).score(batch), BcnScorer.fit(exact).score(batch))


@pytest.mark.parametrize("compressor", SIZES)
def test_amdl_remembers_what_lies_beyond_the_window_of_gzip(compressor):
    draw = random.Random(0)
    early, *later = (" ".join(draw.randbytes(4).hex() for _ in range(words)) for words in (100, 12_000, 12_000))
    units = [filed(later[0], "other"), filed(early, "right"), filed(later[1], "right")]
    tree = [Topic("other", None, "Other"), Topic("right", None, "Right")]
    examples, batch = examples_and_batch(units, tree, [Unit("b", early)], compressor=compressor)
    ((other, right),) = AmdlScorer.fit(examples).score(batch)
    assert other < 0.3 < 0.8 < right


@pytest.mark.parametrize(("balance", "has_the_end"), [("truncate", False), ("sample", True)])
def test_amdl_balances_topics(balance, has_the_end):
    units = [filed("a" * 9_999, "small"), filed("b" * 9_999, "too"), filed("c" * 20_000 + "d" * 20_000, "large")]
    tree = [Topic(key, None, key) for key in ("small", "too", "large")]
    archives = AmdlScorer.fit(examples_and_batch(units, tree, units, balance=balance)[0]).archives
    assert [len(archives[at]) for at in range(3)] == [10_000] * 3
    assert (b"d" in archives[2]) == has_the_end


def test_naive_bayes_and_the_tree_agree_with_scikit_learn(decided, topics, asked):
    examples, batch = examples_and_batch(decided, topics, asked)
    bag, vectors = Bag.fit(examples.batch)
    answers, new = examples.truth.indices, bag.read(batch)
    expected = MultinomialNB(alpha=SMOOTHING).fit(vectors, answers).predict_log_proba(new)
    assert NaiveBayesScorer.fit(examples).score(batch) == pytest.approx(expected, abs=1e-3)
    tree = DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, max_leaf_nodes=2_000, random_state=0)
    shares = tree.fit(vectors, answers).predict_proba(new)
    assert DecisionTreeScorer.fit(examples).score(batch) == pytest.approx(shares, abs=0.12)


def test_the_bag_leaves_out_rare_words_and_stop_words():
    units = [filed(f"the {'river' if at % 2 else 'smoke'} {'rare' if at < 4 else ''}") for at in range(60)]
    bag, _ = Bag.fit(Vocabulary.fit(units)[1])
    words = Vocabulary.fit([Unit("", word) for word in ("the", "rare", "river", "smoke")])[1]
    assert bag.read(words).sum(axis=1).tolist() == pytest.approx([0, 0, 1, 1])


def test_top_down_ends_where_the_widest_margins_lead(decided, topics, asked):
    # "water" can be filed in although it has a subtopic.
    parents = {"water": "media", "air": "media", "waste": "water", "noise": "land", "forests": "land", "fines": None}
    tree = [replace(topic, parent=parents[topic.key]) for topic in topics[1:]]
    tree += [Topic(key, None, key, fileable=False) for key in ("media", "land")]
    mixed = [Unit("x", f"{one.text} {other.text}", language="en") for one in asked for other in asked]
    examples, batch = examples_and_batch(decided, tree, mixed)
    scorer = TopDownScorer.fit(examples)
    ends = []
    for margins in scorer.branches.score(batch):
        branch = -1
        while len(choices := np.flatnonzero(scorer.parents == branch)):
            branch = choices[margins[choices].argmax()]
        ends.append(branch)
    assert scorer.score(batch).argmax(axis=1).tolist() == ends
    assert ends[::7] == list(range(6))


@pytest.mark.parametrize("method", SINGLE)
def test_every_method_learns_and_survives_saving(method, decided, topics, write_code):
    new, file = write_code("new"), io.BytesIO()
    model = train([*decided, decided[0]], topics, method=method).model
    shortlists = model.shortlist(new)
    right = sum(ranked(shortlist)[0] in unit.topics for unit, shortlist in zip(new, shortlists, strict=True))
    assert right == 3 if method == "majority" else right >= 12
    model.save(file)
    assert Model.load(io.BytesIO(file.getvalue())).shortlist(new) == shortlists


@pytest.mark.parametrize("method", SINGLE)
@pytest.mark.parametrize("known", ["No sewage in a lake.", ""])
def test_every_method_gives_a_full_shortlist_for_any_text_after_one_decision(method, known, topics):
    odd = [Unit("x", ""), Unit("x", "§ \ud800"), Unit("x", "禁止排放", language="zh"), Unit("x", "lake " * 30_000)]
    for shortlist in train(
        [filed(known, "water"), filed("", code="b"), *odd], topics, method=method
    ).shortlists.values():
        scores = [suggestion.score for suggestion in shortlist.suggestions]
        assert len(set(ranked(shortlist))) == 6
        assert 1 >= scores[0] >= scores[-1] >= 0
        assert scores == sorted(scores, reverse=True)


def test_topics_without_examples_follow_by_their_descriptions(decided, topics):
    units = [*decided[:2], Unit("x", "A penalty for the offence.", language="en")]
    assert ranked(train(units, topics, method="svm").shortlists[2])[2] == "fines"


@pytest.mark.parametrize("method", ["svm", "svm-top-down", "naive-bayes", "decision-tree"])
def test_a_method_that_weighs_words_names_the_telling_ones(method, decided, topics):
    telling = ["river", "lake", "discharge", "sewage", "aquifer", "drinking", "wells", "flood"]
    unit = Unit("new", f"The minister shall order: {' '.join(telling)}", language="en")
    first = train(decided, topics, method=method).model.shortlist([unit])[0].suggestions[0]
    assert first.topic == "water"
    assert first.words and set(first.words) <= set(telling)


@pytest.mark.parametrize("method", ["bcn", "ncd"])
def test_a_method_that_compares_examples_names_the_closest(method, decided, topics):
    keyed = [replace(unit, key=str(row)) for row, unit in enumerate(decided)]
    secret = replace(keyed[6], key="secret", support=True)
    shortlist = train([*keyed, secret], topics, method=method).model.shortlist([keyed[6]])[0]
    assert next(one for one in shortlist.suggestions if one.topic == "water").similar[0] == "6"
    for one in shortlist.suggestions:
        assert all(one.topic in keyed[int(key)].topics for key in one.similar)
