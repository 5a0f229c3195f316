"""Compression as one of the blend's scorers: how much a candidate topic's nearest examples shorten the unit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from zstandard import ZstdCompressor

from classifier.blend.base_scorers import Features, with_gaps
from classifier.corpus import Unit
from classifier.features import wording
from classifier.matrices import Rows, Scores
from classifier.scorers.texts import LONGEST
from classifier.storage import Stored

# Only the best candidates are compressed. The others get the lowest of their scores.
MAX_CANDIDATES = 8
# Pulls the two weights towards (1, 0), which ignores compression.
L2_PENALTY = 0.1


@dataclass(frozen=True)
class CompressionScorer(Stored):
    wordings: list[str]
    # The weights of the incoming logit and of the compression gap, from `fit_weights`.
    logit_weight: float
    gap_weight: float

    @classmethod
    def of(cls, units: Sequence[Unit]) -> "CompressionScorer":
        return cls([], logit_weight=1, gap_weight=0).extended(units)

    def extended(self, units: Sequence[Unit]) -> "CompressionScorer":
        return replace(self, wordings=[*self.wordings, *(wording(unit, LONGEST) for unit in units)])

    def fit_weights(self, logits: Scores, features: Features, is_right: Scores) -> "CompressionScorer":
        """A softmax regression over each unit's candidates. Two weights need far fewer decisions than a network."""
        gaps, usable = features["compression gap"], is_right.any(axis=1)
        scale = float(gaps.std()) + 1e-6
        inputs, is_right = np.stack([logits, gaps / scale], axis=-1)[usable], is_right[usable]

        def loss(weights: np.ndarray) -> float:
            mixed, drift = inputs @ weights, weights - (1, 0)
            return (logsumexp(mixed, axis=1) - logsumexp(mixed, axis=1, b=is_right)).sum() + L2_PENALTY * drift @ drift

        logit_weight, gap_weight = minimize(loss, (1, 0), bounds=[(0.1, 1), (0, None)]).x
        return replace(self, logit_weight=logit_weight, gap_weight=gap_weight / scale)

    def features(self, units: Sequence[Unit], nearest: Rows) -> Features:
        """The share of a unit's compressed size that is saved when it follows one of a candidate's nearest examples."""
        compress = ZstdCompressor(level=3).compress

        @cache
        def example(row: int) -> tuple[bytes, int]:
            known = self.wordings[row].encode(errors="replace")
            return known, len(compress(known))

        saved = np.zeros(nearest.shape[:2], np.float32)
        for row, unit in enumerate(units):
            text = wording(unit, LONGEST).encode(errors="replace")
            alone = len(compress(text))
            shares = [
                max(1 - (len(compress(known + text)) - size) / alone for known, size in map(example, pair))
                for pair in nearest[row, :MAX_CANDIDATES].tolist()
            ]
            saved[row] = min(shares)
            saved[row, : len(shares)] = shares
        return with_gaps({"compression": saved})
