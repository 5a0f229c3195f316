"""Compression as one of the blend's scorers: how much a candidate topic's nearest examples shorten the unit."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from zstandard import ZstdCompressor

from classifier.blend.panel import Signals, with_gaps
from classifier.corpus import Unit
from classifier.features import wording
from classifier.matrices import Rows
from classifier.storage import Stored

COMPARED = 8


@dataclass(frozen=True)
class Compressing(Stored):
    wordings: list[str]

    def extended(self, units: Sequence[Unit]) -> "Compressing":
        return Compressing([*self.wordings, *map(wording, units)])

    def signals(self, units: Sequence[Unit], nearest: Rows) -> Signals:
        compress = ZstdCompressor(level=3).compress

        @cache
        def example(row: int) -> tuple[bytes, int]:
            known = self.wordings[row].encode(errors="replace")
            return known, len(compress(known))

        saved = np.zeros(nearest.shape[:2], np.float32)
        for row, unit in enumerate(units):
            text = wording(unit).encode(errors="replace")
            alone = len(compress(text))
            shares = [
                max(1 - (len(compress(known + text)) - size) / alone for known, size in map(example, pair))
                for pair in nearest[row, :COMPARED].tolist()
            ]
            saved[row] = min(shares)
            saved[row, : len(shares)] = shares
        return with_gaps({"compression": saved})
