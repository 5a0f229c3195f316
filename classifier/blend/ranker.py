"""The trained blend: from the base scorers' candidates, through the reranking stages, to probabilities."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, softmax

from classifier.blend.base_scorers import BaseScorers, CandidateFeatures, Features, take_features
from classifier.blend.compression import CompressionScorer
from classifier.blend.context import context_features
from classifier.blend.network import MlpEnsemble
from classifier.blend.word_weights import WordWeights
from classifier.examples import truth_of
from classifier.features import Batch
from classifier.matrices import Scores, blocks, pick
from classifier.ranking import Ranking
from classifier.reasons import EXPLAINED, shown, shown_keys
from classifier.storage import Stored

# A candidate's logit before any stage: slope * the unit's best base score + intercept + slope * its gap to that best.
# Rounded from logistic regressions on four corpora, with no decisions.
BEST_SCORE_SLOPE, INTERCEPT, GAP_SLOPE = 3, -1.7, 5.5
# With embeddings the best base score is higher, so it is divided by this.
COMBINED_SCALE = 1.7
# Below this base score a unit resembles no example, and its probabilities fade into the class priors.
WEAK_SCORE = 0.05
# Without evidence, no topic may seem more likely right than wrong.
MAX_PRIOR = 0.45


class Logits:
    """The logit of each unit's candidates. Each stage in turn updates those of the units that it applies to."""

    def __init__(self, candidates: CandidateFeatures) -> None:
        self.candidates = candidates
        # A unit with an embedding goes by both kinds of score. The stage for units without one learns from all units.
        self.by_words = _first_logits(candidates.features["base"])
        self.values = self.by_words.copy()
        if candidates.embedded.any():
            combined = candidates.embedding_features["embedding combined"] / COMBINED_SCALE
            # In a language that was not taught, word scores are small unless words really carry over.
            across_languages = candidates.features["base"] + candidates.embedding_features["embedding ridge"]
            scores = np.where(candidates.foreign[:, None], across_languages, combined)
            self.values[candidates.embedded] = _first_logits(scores[candidates.embedded])
        self._base_probabilities = expit(self.values)
        self._stages: list[tuple[MlpEnsemble, np.ndarray]] = []

    def add_compression_scores(self, compression: CompressionScorer, features: Features) -> None:
        """Mix them in, and shift the result so that each unit's highest logit stays as it was."""
        for logits in (self.by_words, self.values):
            mixed = compression.logit_weight * logits + compression.gap_weight * features["compression gap"]
            logits[:] = mixed + (logits.max(axis=1) - mixed.max(axis=1))[:, None]

    def record_stage(self, network: MlpEnsemble, rows: np.ndarray, logits: Scores) -> None:
        self.values[rows] = logits
        self._stages.append((network, rows))

    def ranking(self) -> tuple[Ranking, np.ndarray]:
        """Each unit is calibrated by the last stage that saw it. Also gives the order of the candidates."""
        order = np.argsort(-self.values, axis=1, kind="stable")
        logits = pick(self.values, order)
        probabilities = expit(logits)
        for network, rows in self._stages:
            probabilities[rows] = network.probabilities(logits[rows])
        # Candidates that all score nothing look like joint winners, so such a unit falls back on how common they are.
        by_embedding = self.candidates.embedding_features.get("embedding combined", 0)
        base_scores = np.maximum(self.candidates.features["base"], by_embedding)
        trust = (base_scores.max(axis=1, keepdims=True) / WEAK_SCORE).clip(0, 1)
        priors = pick(softmax(self.candidates.features["examples"], axis=1), order)
        probabilities = trust * probabilities + (1 - trust) * np.minimum(priors, MAX_PRIOR)
        again = np.argsort(-probabilities, axis=1, kind="stable")
        order, probabilities = pick(order, again), pick(probabilities, again)
        columns, base_probabilities = pick(self.candidates.columns, order), pick(self._base_probabilities, order)
        return Ranking(columns, probabilities, base_probabilities=base_probabilities), order


@dataclass(frozen=True)
class Blend(Stored):
    topics: tuple[str, ...]
    scorers: BaseScorers
    compression: CompressionScorer | None
    # Those of "text", "embedding" and "context" that there were enough decisions to learn.
    stages: dict[str, MlpEnsemble]
    word_weights: WordWeights
    # The unit key of each example; empty for descriptions and support documents, which are never shown.
    keys: list[str]

    def rank(self, batch: Batch) -> Ranking:
        undecided = batch.take(batch.undecided)
        candidates = self.scorers.score_candidates(undecided)
        features, logits = candidates.features, Logits(candidates)
        if self.compression:
            features = features | self.compression.features(undecided.units, candidates.nearest)
            logits.add_compression_scores(self.compression, features)

        def apply(stage: str, rows: np.ndarray, extra: Features) -> None:
            # The stages learned how far to trust words in the taught languages, which does not hold in others.
            is_taught = ~candidates.foreign[rows]
            if is_taught.any() and (network := self.stages.get(stage)):
                rows = rows[is_taught]
                inputs = take_features(features, rows) | take_features(extra, is_taught)
                logits.record_stage(network, rows, network.predict_logits(inputs, logits.values[rows]))

        embedded = np.flatnonzero(candidates.embedded)
        apply("text", np.flatnonzero(~candidates.embedded), {})
        apply("embedding", embedded, take_features(candidates.embedding_features, embedded))
        filed, so_far = truth_of(batch.units, self.topics), expit(logits.values)
        apply("context", *context_features(batch.units, filed, candidates.columns, so_far, self.scorers.relations))

        ranking, order = logits.ranking()
        # An example with no similarity is no reason. It is replaced by row 0, a description, which is never shown.
        alike = np.stack([features["nearest"], features["second nearest"]], axis=-1) > 0
        nearest = pick(np.where(alike, candidates.nearest, 0), order[:, :EXPLAINED, None]).tolist()
        similar = [[shown(self.keys, pair) for pair in row] for row in nearest]
        words = []
        for rows in blocks(len(undecided)):
            words += self.word_weights.heaviest(undecided.take(rows), ranking.columns[rows, :EXPLAINED])
        return replace(ranking, words=words, similar=similar)

    def updated(self, decided: Batch) -> "Blend":
        return replace(
            self,
            scorers=self.scorers.updated(decided, truth_of(decided.units, self.topics)),
            compression=self.compression and self.compression.extended(decided.units),
            keys=[*self.keys, *shown_keys(decided)],
        )


def _first_logits(base_score: Scores) -> Scores:
    best = base_score.max(axis=1, keepdims=True)
    return BEST_SCORE_SLOPE * best + INTERCEPT + GAP_SLOPE * _relative_gap(base_score)


def _relative_gap(base_score: Scores) -> Scores:
    """Each candidate's gap to the best score, as a share of it. Smoothed, as gaps between tiny scores mean little."""
    best = base_score.max(axis=1, keepdims=True)
    return (base_score - best) / (best.clip(0) + WEAK_SCORE)
