"""Approximate minimum description length (2013): the topic whose archive of examples a text adds least to."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from classifier.compressors import Compressor, compressor_named
from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Scores, best_columns, normalise_rows, products
from classifier.scorers.texts import LONGEST, Texts, bytes_of
from classifier.scorers.unscored import UNSCORED
from classifier.storage import Stored

# The fast mode tries only this many topics, the nearest by cosine, and only the opening of a text.
CANDIDATES = 16
LARGEST_ARCHIVE = 1_000_000
CHUNK = 500


@dataclass(frozen=True)
class AmdlScorer(Stored):
    compressor: str
    archives: Texts
    # None in the exact mode.
    centroids: csr_array | None

    @classmethod
    def fit(cls, examples: Examples) -> "AmdlScorer":
        settings = examples.compression
        texts = [bytes_of(unit) for unit in examples.batch.units]
        by_topic = csr_array(examples.truth.T)
        members = np.split(by_topic.indices, by_topic.indptr[1:-1])
        limit = None
        if settings.balance != "none":
            # The smallest topic may have one short example, which is too little to hold all others to.
            limit = int(np.median([sum(len(texts[row]) + 1 for row in rows) for rows in members if len(rows)]))
        draw = np.random.default_rng(examples.seed)
        archives = []
        for rows in members:
            archive = b"".join(texts[row] + b"\n" for row in rows)
            if limit:
                archive = archive[:limit] if settings.balance == "truncate" else sample(archive, limit, draw)
            archives.append(archive if settings.exact else sample(archive, LARGEST_ARCHIVE, draw))
        centroids = None if settings.exact else normalise_rows(by_topic @ examples.batch.vectors)
        return cls(settings.compressor, Texts.of(archives), centroids)

    def score(self, batch: Batch) -> Scores:
        compressor = compressor_named(self.compressor)
        texts = [bytes_of(unit, None if self.centroids is None else LONGEST) for unit in batch.units]
        alone = np.array([compressor.size(text) for text in texts])
        tried = self._candidates(batch)
        scores = np.full(tried.shape, UNSCORED, np.float32)
        for column in np.flatnonzero(tried.any(axis=0)).tolist():
            rows = np.flatnonzero(tried[:, column])
            added = self._added(compressor, self.archives[column], [texts[row] for row in rows])
            scores[rows, column] = 1 - added / alone[rows]
        return scores

    def _candidates(self, batch: Batch) -> np.ndarray:
        tried = np.tile(np.diff(self.archives.bounds) > 0, (len(batch), 1))
        if self.centroids is not None:
            near = np.zeros_like(tried)
            likeness = np.where(tried, products(batch.vectors, self.centroids), -1)
            np.put_along_axis(near, best_columns(likeness, CANDIDATES), True, axis=1)
            tried &= near
        return tried

    def _added(self, compressor: Compressor, archive: bytes, texts: list[bytes]) -> np.ndarray:
        """|AT| − |A| for each text T."""
        if self.centroids is None:
            return np.array([compressor.size(archive + text) for text in texts]) - compressor.size(archive)
        # A compressor is blind to what lies beyond its window, so a longer archive is tried a window at a time.
        step = compressor.window
        windows = (archive[max(end - step, 0) : end] for end in range(len(archive), 0, -step))
        return np.min([compressor.sizes_after(window, texts) for window in windows], axis=0)


def sample(archive: bytes, size: int, draw: np.random.Generator) -> bytes:
    """Chunks from all over the archive, in their order, up to `size` bytes."""
    if len(archive) <= size:
        return archive
    starts = np.sort(draw.permutation(np.arange(0, len(archive), CHUNK))[: size // CHUNK + 2])
    return b"".join(archive[start : start + CHUNK] for start in starts)[:size]
