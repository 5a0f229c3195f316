"""Training the blend. As in any stacking, the reranker learns from out-of-fold scores of the base scorers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from classifier.blend import base_scorers
from classifier.blend.base_scorers import BaseScorers, CandidateFeatures, Features, join_features, take_features
from classifier.blend.compression import CompressionScorer
from classifier.blend.context import context_features
from classifier.blend.network import MlpEnsemble, fit_ensemble, log_loss
from classifier.blend.ranker import Blend, Logits
from classifier.blend.word_weights import WordWeights
from classifier.corpus import Unit
from classifier.examples import Examples, TrainingSet, truth_of
from classifier.folds import assign_folds
from classifier.matrices import Rows
from classifier.ranking import FitResult, Ranking
from classifier.reasons import shown_keys

FOLDS = 10
# The reranker gains nothing from more held-out units than this.
MAX_HELD_OUT = 5000
# The reranking stages, and the held-out units that each needs.
MIN_EXAMPLES = {"text": 8, "embedding": 8, "context": 40}
# Compression is slow, so it is tried on a sample of this size, and kept only if it lowers the log loss by this share.
COMPRESSION_SAMPLE, MIN_COMPRESSION_GAIN = 400, 0.01


def fit_blend(training_set: TrainingSet) -> FitResult:
    examples = training_set.examples
    topics = tuple(topic.key for topic in examples.topics)
    # Each topic's description counts as one more example.
    samples = examples.descriptions.followed_by(examples.batch)
    folds = _folds(examples)
    # The first set holds out nothing, and gives the scorers that are kept.
    hold_out = [np.arange(0), *(len(topics) + fold for fold in folds)]
    scorers, *fold_scorers = base_scorers.fit(training_set, samples, hold_out)
    training_set.progress(0.4)
    word_weights = WordWeights.of(scorers.views["whole"], samples, training_set.vocabulary)
    blend = Blend(topics, scorers, None, {}, word_weights, shown_keys(samples))
    if not folds:
        return FitResult(blend)

    out_of_fold = OutOfFoldScores(training_set, folds, fold_scorers)
    training_set.progress(0.7)
    compression = CompressionScorer.of(samples.units)
    if out_of_fold.compression_helps(compression):
        blend = replace(blend, compression=out_of_fold.add_compression(compression))
    out_of_fold.fit_first_stages()
    training_set.progress(0.85)
    out_of_fold.fit_stage("context", *out_of_fold.context_features())
    return FitResult(replace(blend, stages=out_of_fold.stages), out_of_fold.held_out())


def _folds(examples: Examples) -> list[Rows]:
    """The examples to hold out in each fold. Most codes are held out whole, because that is how new codes arrive."""
    rows = np.flatnonzero([not unit.support for unit in examples.batch.units])
    if len(rows) < MIN_EXAMPLES["text"]:
        return []
    random = np.random.default_rng(examples.seed)
    _, codes, sizes = np.unique(examples.batch.codes[rows], return_inverse=True, return_counts=True)
    # In every third code a quarter of the units form a group of their own, to imitate a code that is partly decided.
    in_two_parts = random.permutation(len(sizes))[codes] % 3 == 2
    part = (in_two_parts & (random.random(len(rows)) < 1 / 4)).astype(int)
    # Holding out over a third of the index would leave scorers far weaker than the real ones, so such a code is split.
    dominant = sizes[codes] > len(rows) / 3
    part[dominant] = random.integers(4, size=dominant.sum())
    fold_of = assign_folds(4 * codes + part, max(FOLDS, len(rows) // MAX_HELD_OUT), examples.seed)
    folds = [rows[fold_of == number] for number in np.unique(fold_of)]
    return folds[: 1 + np.searchsorted(np.cumsum([len(fold) for fold in folds]), MAX_HELD_OUT)]


class OutOfFoldScores:
    """Each fold's codes, scored by base scorers that were fitted without the fold. The stages are fitted on these."""

    def __init__(self, training_set: TrainingSet, folds: Sequence[Rows], fold_scorers: Sequence[BaseScorers]) -> None:
        self.examples, everything = training_set.examples, training_set.everything
        # For each fold, the units of its codes, with the fold's decisions hidden.
        self.fold_units: list[list[Unit]] = []
        self.relations = [scorers.relations for scorers in fold_scorers]
        parts, scored, examples = [], [], []
        for fold, scorers in zip(folds, fold_scorers, strict=True):
            hidden = dict(zip(training_set.decided[fold].tolist(), fold.tolist(), strict=True))
            rows = np.flatnonzero(np.isin(everything.codes, everything.codes[list(hidden)])).tolist()
            units = [
                replace(everything.units[row], topics=None) if row in hidden else everything.units[row] for row in rows
            ]
            undecided = [row for row, unit in zip(rows, units, strict=True) if unit.topics is None]
            self.fold_units.append(units)
            parts.append(scorers.score_candidates(everything.take(np.array(undecided))))
            scored += undecided
            examples += [hidden.get(row, -1) for row in undecided]
        self.candidates = CandidateFeatures.join(parts)
        self.units = [everything.units[row] for row in scored]
        # Which example each scored unit is, or -1 for one that is scored only as context.
        self.example = np.array(examples)
        self.is_right = self.examples.truth[self.example[:, None], self.candidates.columns].toarray()
        self.features = dict(self.candidates.features)
        self.logits = Logits(self.candidates)
        self.stages: dict[str, MlpEnsemble] = {}

    def fit_first_stages(self) -> None:
        """The stage for units without an embedding, and the one for units with one."""
        embedded = np.flatnonzero(self.candidates.embedded)
        with_meaning = self.logits.values[embedded]
        self.logits.values = self.logits.by_words
        self.fit_stage("text", np.arange(len(self.units)), {})
        self.logits.values[embedded] = with_meaning
        self.fit_stage("embedding", embedded, take_features(self.candidates.embedding_features, embedded))

    def fit_stage(self, stage: str, rows: Rows, extra: Features) -> None:
        """Fit a stage on these rows with `extra` features. Its out-of-fold logits are the next stage's input."""
        known = self.example[rows] >= 0
        if known.sum() < MIN_EXAMPLES[stage]:
            return
        features, logits = take_features(self.features, rows) | extra, self.logits.values[rows]
        is_right, seed = self.is_right[rows[known]], self.examples.seed
        network, logits[known] = fit_ensemble(take_features(features, known), logits[known], is_right, seed)
        logits[~known] = network.predict_logits(take_features(features, ~known), logits[~known])
        self.stages[stage] = network
        self.logits.record_stage(network, rows, logits)

    def compression_helps(self, compression: CompressionScorer) -> bool:
        rows = np.flatnonzero(self.example >= 0)
        if len(rows) <= COMPRESSION_SAMPLE:
            return True
        rows = np.random.default_rng(self.examples.seed).choice(rows, COMPRESSION_SAMPLE, replace=False)
        plain, logits, is_right = take_features(self.features, rows), self.logits.values[rows], self.is_right[rows]
        extra = compression.features([self.units[row] for row in rows], self.candidates.nearest[rows])

        def loss(features: Features) -> float:
            return log_loss(fit_ensemble(features, logits, is_right, self.examples.seed, max_deals=1)[1], is_right)

        return loss(plain | extra) < (1 - MIN_COMPRESSION_GAIN) * loss(plain)

    def add_compression(self, compression: CompressionScorer) -> CompressionScorer:
        features, known = compression.features(self.units, self.candidates.nearest), self.example >= 0
        logits, is_right = self.logits.values[known], self.is_right[known]
        compression = compression.fit_weights(logits, take_features(features, known), is_right)
        self.features |= features
        self.logits.add_compression_scores(compression, features)
        return compression

    def context_features(self) -> tuple[Rows, Features]:
        topics = [topic.key for topic in self.examples.topics]
        start, places, parts = 0, [], []
        for units, relations in zip(self.fold_units, self.relations, strict=True):
            own = slice(start, start + sum(unit.topics is None for unit in units))
            columns, probabilities = self.candidates.columns[own], expit(self.logits.values[own])
            rows, features = context_features(units, truth_of(units, topics), columns, probabilities, relations)
            places.append(start + rows)
            if len(rows):
                parts.append(features)
            start = own.stop
        return np.concatenate(places), join_features(parts) if parts else {}

    def held_out(self) -> tuple[Rows, Ranking]:
        ranking, known = self.logits.ranking()[0], self.example >= 0
        return self.example[known], Ranking(ranking.columns[known], ranking.probabilities[known])
