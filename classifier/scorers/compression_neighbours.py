"""The 2013 paper's two methods that compress a text T after each example D: BCN and NCD."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from classifier.compressors import compressor_named
from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Rows, Scores, best_columns, products
from classifier.reasons import Reasons, Why, shown, shown_keys
from classifier.scorers.texts import LONGEST, Texts, bytes_of
from classifier.scorers.unscored import UNSCORED
from classifier.storage import Stored

# The fast mode compares a text only with this many examples, the nearest by cosine, and only their openings.
CANDIDATES = 16
VOTERS = 10


@dataclass(frozen=True)
class Comparison:
    """Compressed sizes for one text T and some examples D, in the paper's notation."""

    examples: Rows
    t: int
    d: np.ndarray
    dt: np.ndarray


@dataclass(frozen=True)
class CompressionNeighbours(Stored):
    compressor: str
    texts: Texts
    sizes: np.ndarray
    truth: csr_array
    # None in the exact mode.
    vectors: csr_array | None
    keys: Sequence[str]

    @classmethod
    def fit(cls, examples: Examples) -> Self:
        settings = examples.compression
        compressor = compressor_named(settings.compressor)
        texts = [bytes_of(unit, None if settings.exact else LONGEST) for unit in examples.batch.units]
        sizes = np.array([compressor.size(text) for text in texts])
        vectors = None if settings.exact else examples.batch.vectors
        return cls(settings.compressor, Texts.of(texts), sizes, examples.truth, vectors, shown_keys(examples.batch))

    def compare(self, batch: Batch) -> Iterator[Comparison]:
        compressor = compressor_named(self.compressor)
        if self.vectors is None:
            candidates, longest = np.broadcast_to(np.arange(len(self.sizes)), (len(batch), len(self.sizes))), None
        else:
            candidates, longest = best_columns(products(batch.vectors, self.vectors), CANDIDATES), LONGEST
        for unit, examples in zip(batch.units, candidates, strict=True):
            text = bytes_of(unit, longest)
            together = np.array([compressor.size(self.texts[example] + text) for example in examples.tolist()])
            yield Comparison(examples, compressor.size(text), self.sizes[examples], together)

    def score(self, batch: Batch) -> Scores:
        return self.explained(batch)[0]

    def explained(self, batch: Batch) -> tuple[Scores, Why]:
        scores, nearest = [], []
        for comparison in self.compare(batch):
            closeness = self.closeness(comparison)
            order = np.argsort(-closeness, kind="stable")
            scores.append(self.rate(comparison.examples[order], closeness[order]))
            nearest.append(comparison.examples[order[:CANDIDATES]])
        return np.stack(scores), lambda columns: Reasons([], list(map(self._similar, nearest, columns)))

    def closeness(self, c: Comparison) -> np.ndarray:
        raise NotImplementedError

    def rate(self, examples: Rows, closeness: np.ndarray) -> Scores:
        """Each topic by its closest example. They come closest first."""
        filed = self.truth[examples]
        best = np.full(filed.shape[1], UNSCORED, np.float32)
        np.maximum.at(best, filed.indices, np.repeat(closeness, np.diff(filed.indptr)))
        return best

    def _similar(self, examples: Rows, topics: Rows) -> list[tuple[str, ...]]:
        filed = self.truth[examples].toarray() > 0
        return [shown(self.keys, examples[filed[:, topic]])[:2] for topic in topics] if self.keys else []


class BcnScorer(CompressionNeighbours):
    """Best-compression neighbour: the topic of the example with the least |DT| − |D|."""

    def closeness(self, c: Comparison) -> np.ndarray:
        # Dividing by |T| keeps the order, and makes the scores of long and short texts comparable.
        return 1 - (c.dt - c.d) / c.t


class NcdScorer(CompressionNeighbours):
    """Normalised compression distance: the ten nearest examples vote, and the nearest breaks a tie."""

    def closeness(self, c: Comparison) -> np.ndarray:
        return 1 - (c.dt - np.minimum(c.d, c.t)) / np.maximum(c.d, c.t)

    def rate(self, examples: Rows, closeness: np.ndarray) -> Scores:
        # A distance lies between 0 and a little over 1, so half of it never outweighs a vote.
        return self.truth[examples[:VOTERS]].sum(axis=0) + super().rate(examples, closeness / 2)
