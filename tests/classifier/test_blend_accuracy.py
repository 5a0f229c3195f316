"""Each part of the blend must earn its place on a hard corpus."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import logsumexp
from threadpoolctl import threadpool_info, threadpool_limits

from classifier.blend.network import log_loss, loss_gradients
from classifier.examples import truth_of
from classifier.matrices import pick
from classifier.model import train
from tests.classifier.hard_corpus import ARTICLES, hard_corpus

TRAINING = 13 * ARTICLES
KERNEL_SCORERS = [
    f"{view} {scorer}"
    for view in ("whole", "letters", "headings", "lsa", "embedding")
    for scorer in ("ridge", "centroid", "votes", "description")
]
KEYWORD_SCORERS = ["strongest rules", "weighted rules", "label found", "description found"]
KEYWORD_SCORERS += ["label's letters found", "label found in heading"]
FEEDBACK_SCORERS = ["whole feedback", "lsa feedback", "embedding feedback"]
OTHER_SCORERS = ["nearest", "second nearest", "cooccurrence", "alike", "siblings"]


@pytest.fixture(scope="module")
def corpus():
    return hard_corpus(codes=28)


@pytest.fixture(scope="module")
def model(corpus):
    topics, units = corpus
    return train(units[:TRAINING], topics).model


@pytest.fixture(scope="module")
def new(corpus):
    return corpus[1][TRAINING:]


@pytest.fixture(scope="module")
def candidates(model, new):
    return model.ranker.scorers.score_candidates(model.vocabulary.read(new))


def measure(model, units, stages):
    """hit@1, and the Brier score summed over each shortlist, with only these stages."""
    ranker = replace(model.ranker, stages={name: model.ranker.stages[name] for name in stages})
    pairs = list(zip(units, replace(model, ranker=ranker).shortlist(units), strict=True))
    hits = [found.suggestions[0].topic in unit.topics for unit, found in pairs]
    errors = [sum((one.score - (one.topic in unit.topics)) ** 2 for one in found.suggestions) for unit, found in pairs]
    return np.mean(hits), np.mean(errors)


def test_accuracy_floor(model, new):
    """hit@1 is 0.86, and 0.64 with no stage. The ceiling shows that the corpus is still hard."""
    assert 0.82 < measure(model, new, model.ranker.stages)[0] < 0.95


@pytest.mark.parametrize(("earlier", "stage"), [([], "text"), ([], "embedding"), (["embedding"], "context")])
def test_each_stage_improves_on_those_before_it(model, new, earlier, stage):
    if stage == "text":
        new = [replace(unit, embedding=None) for unit in new]
    assert measure(model, new, [*earlier, stage])[1] < 0.9 * measure(model, new, earlier)[1]


@pytest.mark.parametrize("name", KERNEL_SCORERS + KEYWORD_SCORERS + FEEDBACK_SCORERS + OTHER_SCORERS)
def test_each_scorer_reaches_the_reranker_and_tells_right_from_wrong(model, new, candidates, name):
    assert name in model.ranker.stages["embedding" if name.startswith("embedding") else "text"].names
    scores = (candidates.features | candidates.embedding_features)[name]
    is_right = pick(truth_of(new, model.topics).toarray(), candidates.columns)
    assert np.corrcoef(scores.ravel(), is_right.ravel())[0, 1] > 0.05


def test_the_networks_gradients_match_finite_differences():
    random = np.random.default_rng(0)
    members, units, topics, features, hidden = 2, 5, 4, 3, 6
    weights = [random.normal(size=(members, *shape)) for shape in [(features, hidden), (hidden, 1), (features, 1)]]
    batch, logits = random.normal(size=(members, units, topics, features)), random.normal(size=(members, units, topics))
    is_right = (random.random(logits.shape) < 0.4).astype(float)
    # A unit with no right candidate has only the log loss.
    is_right[:, 0] = 0
    has_right = is_right.any(axis=-1)

    def loss():
        first, second, skip = (layer[:, None] for layer in weights)
        output = logits + (np.maximum(batch @ first, 0) @ second + batch @ skip)[..., 0]
        listwise = logsumexp(output[has_right], axis=-1) - logsumexp(output[has_right], axis=-1, b=is_right[has_right])
        return (log_loss(output, is_right) + listwise.sum()) / units

    for layer, gradient in zip(weights, loss_gradients(weights, batch, logits, is_right), strict=True):
        for at in np.ndindex(layer.shape):
            before = loss()
            layer[at] += 1e-7
            assert (loss() - before) / 1e-7 == pytest.approx(gradient[at], abs=1e-4)
            layer[at] -= 1e-7


def test_blas_has_one_thread_only_while_training(topics):
    def threads():
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    during = set()
    with threadpool_limits(2, user_api="blas"):
        train([], topics, progress=lambda share: during.update(threads()))
        assert (during, threads()) == ({1}, {2})


def test_importing_limits_no_threads_and_loads_nothing_slow():
    script = """
import sys, scipy.linalg, threadpoolctl
threadpoolctl.threadpool_limits(2)
import classifier.model
assert {pool["num_threads"] for pool in threadpoolctl.threadpool_info()} == {2}
assert not {"sklearn", "scipy.stats"} & sys.modules.keys()
"""
    subprocess.run([sys.executable, "-c", script], check=True)
