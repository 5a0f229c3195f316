"""Best compression neighbour: a topic scores as much as its best example helps to compress the unit."""

import zlib
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from classifier.examples import Examples
from classifier.features import Batch, wording
from classifier.matrices import Scores, best_columns, products
from classifier.storage import Stored

# Comparing only with the nearest examples by cosine is far faster than with all, and more accurate.
CANDIDATES = 16
# Both texts must fit in gzip's window of 32 KB.
LONGEST = 16_000


@dataclass(frozen=True)
class BcnScorer(Stored):
    wordings: list[str]
    vectors: csr_array
    truth: csr_array

    @classmethod
    def fit(cls, examples: Examples) -> "BcnScorer":
        return cls([wording(unit) for unit in examples.batch.units], examples.batch.vectors, examples.truth)

    def score(self, batch: Batch) -> Scores:
        scores = np.zeros((len(batch), self.truth.shape[1]), np.float32)
        for row, nearest in enumerate(best_columns(products(batch.vectors, self.vectors), CANDIDATES)):
            text = wording(batch.units[row]).encode()[:LONGEST]
            alone = _size(text)
            for example in nearest:
                known = self.wordings[example].encode()[:LONGEST]
                saved = 1 - (_size(known + text) - _size(known)) / alone
                topics = self.truth.indices[self.truth.indptr[example] : self.truth.indptr[example + 1]]
                scores[row, topics] = np.maximum(scores[row, topics], saved)
        return scores


def _size(text: bytes) -> int:
    return len(zlib.compress(text))
