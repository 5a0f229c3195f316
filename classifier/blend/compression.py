"""Compression as one of the blend's scorers: how much a candidate topic's nearest examples shorten the unit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from scipy.optimize import minimize
from scipy.special import logsumexp
from zstandard import ZstdCompressor

from classifier.blend.panel import Signals, with_gaps
from classifier.corpus import Unit
from classifier.features import LONGEST_TEXT, wording
from classifier.matrices import Rows, Scores
from classifier.scorers.texts import LONGEST
from classifier.storage import Stored

COMPARED = 8
# The pull towards the first guess alone.
DOUBT = 0.1


@dataclass(frozen=True)
class Compressing(Stored):
    wordings: list[str]
    # How many characters of a text are read.
    longest: int = LONGEST_TEXT
    # The weights of the first guess and of compression in the odds that the ranker starts from.
    lean: tuple[float, float] = (1.0, 0.0)

    @classmethod
    def of(cls, units: Sequence[Unit]) -> "Compressing":
        return cls([], LONGEST).extended(units)

    def extended(self, units: Sequence[Unit]) -> "Compressing":
        return replace(self, wordings=[*self.wordings, *(wording(unit, self.longest) for unit in units)])

    def leaning(self, odds: Scores, signals: Signals, right: Scores) -> "Compressing":
        """A few decisions cannot teach the ranker that compression knows better, but they can settle two weights."""
        gaps, usable = signals["compression gap"], right.any(axis=1)
        scale = float(gaps.std()) + 1e-6
        inputs, right = np.stack([odds, gaps / scale], axis=-1)[usable], right[usable]

        def loss(weights: np.ndarray) -> float:
            mixed, drift = inputs @ weights, weights - (1, 0)
            return (logsumexp(mixed, axis=1) - logsumexp(mixed, axis=1, b=right)).sum() + DOUBT * drift @ drift

        first, second = minimize(loss, (1, 0), bounds=[(0.1, 1), (0, None)]).x
        return replace(self, lean=(first, second / scale))

    def signals(self, units: Sequence[Unit], nearest: Rows) -> Signals:
        compress = ZstdCompressor(level=3).compress

        @cache
        def example(row: int) -> tuple[bytes, int]:
            known = self.wordings[row].encode(errors="replace")
            return known, len(compress(known))

        saved = np.zeros(nearest.shape[:2], np.float32)
        for row, unit in enumerate(units):
            text = wording(unit, self.longest).encode(errors="replace")
            alone = len(compress(text))
            shares = [
                max(1 - (len(compress(known + text)) - size) / alone for known, size in map(example, pair))
                for pair in nearest[row, :COMPARED].tolist()
            ]
            saved[row] = min(shares)
            saved[row, : len(shares)] = shares
        return with_gaps({"compression": saved})
