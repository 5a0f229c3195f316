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
from classifier.matrices import Rows, Scores, blocks, pick
from classifier.ranking import Ranking
from classifier.reasons import EXPLAINED, shown, shown_keys
from classifier.storage import Stored

# A candidate's logit before any stage: slope * the unit's best base score + intercept + slope * its gap to that best.
BEST_SCORE_SLOPE, INTERCEPT, GAP_SLOPE = 3, -1.3, 6
# With embeddings: the weights of that logit, and of the gap to the best base score over embeddings.
TEXT_LOGIT_WEIGHT, EMBEDDING_GAP_SLOPE = 0.7, 3
# Below this base score a unit resembles no example, and its probabilities fade into the class priors.
WEAK_SCORE = 0.05
# Without evidence, no topic may seem more likely right than wrong.
MAX_PRIOR = 0.45


class Logits:
    """The logit of each unit's candidates. Each stage in turn updates those of the units that it applies to."""

    def __init__(self, candidates: CandidateFeatures) -> None:
        self.candidates = candidates
        base_score = candidates.features["whole base"]
        best = base_score.max(axis=1, keepdims=True)
        self.values = BEST_SCORE_SLOPE * best + INTERCEPT + GAP_SLOPE * _relative_gap(base_score)
        self._base_probabilities = expit(self.values)
        self._stages: list[tuple[MlpEnsemble, np.ndarray]] = []

    def add_compression_scores(self, compression: CompressionScorer, features: Features) -> None:
        gaps = features["compression gap"]
        self._mix(np.arange(len(self.values)), compression.logit_weight, compression.gap_weight * gaps)

    def add_embedding_scores(self) -> tuple[Rows, Features]:
        """Mix in the base score over embeddings. Returns the rows that have one, and their embedding features."""
        rows = np.flatnonzero(self.candidates.embedded)
        if len(rows):
            gaps = _relative_gap(self.candidates.embedding_features["embedding base"][rows])
            self._mix(rows, TEXT_LOGIT_WEIGHT, EMBEDDING_GAP_SLOPE * gaps)
        return rows, take_features(self.candidates.embedding_features, rows)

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
        by_embedding = self.candidates.embedding_features.get("embedding base", 0)
        base_scores = np.maximum(self.candidates.features["whole base"], by_embedding)
        trust = (base_scores.max(axis=1, keepdims=True) / WEAK_SCORE).clip(0, 1)
        priors = pick(softmax(self.candidates.features["examples"], axis=1), order)
        probabilities = trust * probabilities + (1 - trust) * np.minimum(priors, MAX_PRIOR)
        again = np.argsort(-probabilities, axis=1, kind="stable")
        order, probabilities = pick(order, again), pick(probabilities, again)
        columns, base_probabilities = pick(self.candidates.columns, order), pick(self._base_probabilities, order)
        return Ranking(columns, probabilities, base_probabilities=base_probabilities), order

    def _mix(self, rows: Rows, weight: float, added: Scores) -> None:
        """Set the logits to `weight * logits + added`, shifted so that each unit's highest stays as it was."""
        logits = self.values[rows]
        mixed = weight * logits + added
        self.values[rows] = mixed + (logits.max(axis=1) - mixed.max(axis=1))[:, None]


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
            if len(rows) and (network := self.stages.get(stage)):
                inputs = take_features(features, rows) | extra
                logits.record_stage(network, rows, network.predict_logits(inputs, logits.values[rows]))

        apply("text", np.arange(len(undecided)), {})
        apply("embedding", *logits.add_embedding_scores())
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


def _relative_gap(base_score: Scores) -> Scores:
    """Each candidate's gap to the best score, as a share of it. Smoothed, as gaps between tiny scores mean little."""
    best = base_score.max(axis=1, keepdims=True)
    return (base_score - best) / (best.clip(0) + WEAK_SCORE)
