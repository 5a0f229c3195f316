"""What the health checks share: the filed units' vectors, their similarities and out-of-fold ridge scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from classifier.corpus import Topic, Unit
from classifier.examples import describe, truth_of
from classifier.features import Vocabulary
from classifier.folds import assign_folds
from classifier.health.outline import Outline
from classifier.health.predictions import Predictions
from classifier.matrices import Rows, Scores, best_columns, ones_like, products
from classifier.ridge import held_out_residuals, regularised_inverse

RIDGE = 1.0
DESCRIPTION_WEIGHT = 0.5
FEWEST_CODES = 5
RANDOM_FOLDS = 10
CANDIDATES = 10
SHORTLIST = 5
# Pairs of words and chapter titles tell more of a drafting tradition than of a subject, so similarity leaves them out.
SUBJECT_FIELDS = {"words": 1.0, "heading": 0.3}
# A topic with more units than this is judged by an even sample of them.
MOST_COMPARED = 400


@dataclass(frozen=True)
class Texts:
    """What does not depend on the tree. One ridge solve serves every topic and every held-out code."""

    vocabulary: Vocabulary
    vectors: csr_array
    subjects: csr_array
    inverse: Scores
    codes: Rows
    # Units that are held out together: a code, or where there are too few codes, a random tenth.
    folds: Rows

    @classmethod
    def read(cls, units: Sequence[Unit]) -> "Texts":
        vocabulary, batch = Vocabulary.fit(units)
        inverse = regularised_inverse(products(batch.vectors, batch.vectors), RIDGE)
        enough_codes = batch.codes.max() + 1 >= FEWEST_CODES
        folds = batch.codes if enough_codes else assign_folds(np.arange(len(units)), RANDOM_FOLDS, seed=0)
        return cls(vocabulary, batch.vectors, batch.joined(SUBJECT_FIELDS), inverse, batch.codes, folds)

    def held_out(self, truth: csr_array) -> Scores:
        """Exactly the scores that refitting without each fold would give."""
        scores = self.inverse @ truth
        for fold in np.unique(self.folds):
            rows = np.flatnonzero(self.folds == fold)
            scores[rows] = truth[rows].toarray() - held_out_residuals(self.inverse, scores, rows)
        return scores

    def similarity(self, weights: csr_array) -> Scores:
        """Dot products of weighted sums of the units' vectors (a row each), after subtracting the mean vector."""
        sums, common = weights @ self.subjects, self._common
        sizes, shared = weights.sum(axis=1), weights @ common
        centred = np.outer(sizes, shared - sizes * common.mean() / 2)
        return products(sums, sums) - centred - centred.T

    def between(self, rows: Rows) -> "PairSimilarities":
        chosen = csr_array(
            (np.ones(len(rows), np.float32), rows, np.arange(len(rows) + 1)), shape=(len(rows), len(self.folds))
        )
        return PairSimilarities(self.similarity(chosen), self.folds[rows][:, None] != self.folds[rows])

    @cached_property
    def _common(self) -> Scores:
        return self.subjects @ self.subjects.mean(axis=0)


@dataclass(frozen=True)
class PairSimilarities:
    """Among some units. Units of one code are alike whatever their subject, so only other pairs count."""

    products: Scores
    counted: np.ndarray

    def to(self, group: np.ndarray) -> np.ndarray:
        """Each unit's mean similarity to those of a group."""
        return (self.products * self.counted)[:, group].sum(axis=1) / self.counted[:, group].sum(axis=1).clip(1)

    def mean(self, one: np.ndarray, other: np.ndarray) -> float:
        pairs = self.products[np.ix_(one, other)][self.counted[np.ix_(one, other)]]
        return float(pairs.mean()) if pairs.size else 0.0


class Study:
    """Topics that have nothing filed in or under them are left out, so `outline` may be smaller than the tree."""

    def __init__(self, ids: Sequence[int], units: Sequence[Unit], topics: Sequence[Topic], texts: Texts) -> None:
        whole = Outline(topics)
        used = (truth_of(units, whole.keys) @ whole.within).sum(axis=0) > 0
        self.ids, self.units, self.texts = np.array(ids), units, texts
        self.outline = Outline([topic for topic, kept in zip(topics, used, strict=True) if kept])
        self.keys = self.outline.keys
        # A row a unit and a column a topic: where it is filed, and that with the branches above.
        self.truth = truth_of(units, self.keys)
        self.under = ones_like(self.truth @ self.outline.within)
        self.counts = self.truth.sum(axis=0)
        self.descriptions = texts.vocabulary.read(describe(self.outline.topics, topics)).vectors
        # Branches are scored too, for filing top-down.
        self.scores = texts.held_out(self.under)
        self.scores += DESCRIPTION_WEIGHT * products(texts.vectors, self.descriptions)
        filing = self.scores.copy()
        filing[:, self.counts == 0] = -np.inf
        if (mixed := np.flatnonzero(self.outline.is_branch & (self.counts > 0))).size:
            filing[:, mixed] = texts.held_out(self.truth[:, mixed])
        self.suggested = best_columns(filing, min(CANDIDATES, int((self.counts > 0).sum())))
        self.best_scores = filing.max(axis=1)

    def rows_of(self, topic: int | np.integer) -> Rows:
        starts = self.by_topic.indptr
        return self.by_topic.indices[starts[topic] : starts[topic + 1]].astype(np.intp)

    @cached_property
    def by_topic(self) -> csr_array:
        return self.truth.T.tocsr()

    @cached_property
    def topic_similarity(self) -> Scores:
        """For each pair of topics, the cosine between what their units say."""
        similarity = self.texts.similarity(self.by_topic)
        lengths = np.sqrt(np.diag(similarity).clip(1e-9))
        return similarity / lengths / lengths[:, None]

    @cached_property
    def predictions(self) -> Predictions:
        rows, filed = self.truth.nonzero()
        return Predictions(tuple(self.keys), self.ids, self.suggested[:, 0].copy(), rows, filed)


def thinned(rows: Rows, most: int = MOST_COMPARED) -> Rows:
    return rows[np.linspace(0, len(rows) - 1, min(most, len(rows))).round().astype(np.intp)]
