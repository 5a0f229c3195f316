"""The matrix operations that scorers share."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.linalg  # noqa: F401  (loads SciPy's own BLAS, so that the controller below finds it)
from numpy.typing import NDArray
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from classifier.storage import Stored

_THREAD_POOLS = ThreadpoolController()
# A term in more than this share of the vectors is multiplied as a dense row.
COMMON_SHARE = 0.05
# The most cells in a table of scores. Some thirty tables are alive at once.
MAX_CELLS = 2_000_000
MAX_BLOCK_ROWS = 1024

Rows = NDArray[np.intp]
Scores = NDArray[np.float32]


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """BLAS threads wait by spinning, which starves a web server on the same cores and gains little here."""
    with _THREAD_POOLS.limit(limits=1, user_api="blas"):
        yield


def normalise_rows(matrix: csr_array) -> csr_array:
    squares = csr_array((matrix.data**2, matrix.indices, matrix.indptr), shape=matrix.shape)
    lengths = np.sqrt(squares.sum(axis=1)).clip(1e-9)
    data = (matrix.data / np.repeat(lengths, np.diff(matrix.indptr))).astype(np.float32)
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def blocks(rows: int, size: int = MAX_BLOCK_ROWS) -> Iterator[Rows]:
    """Row numbers a block at a time, which bounds the memory of a dense result."""
    return (np.arange(start, min(start + size, rows)) for start in range(0, rows, size))


def rows_within_memory(columns: int) -> int:
    """The size of a block whose tables have this many columns."""
    return min(MAX_BLOCK_ROWS, 1 + MAX_CELLS // columns)


def best_columns(scores: Scores, count: int) -> Rows:
    """The columns of each row's highest scores, best first."""
    if count >= scores.shape[1]:
        return np.argsort(-scores, axis=1, kind="stable")
    best = np.sort(np.argpartition(scores, -count, axis=1)[:, -count:], axis=1)
    return pick(best, np.argsort(-pick(scores, best), axis=1, kind="stable"))


def pick(matrix: np.ndarray, columns: Rows) -> np.ndarray:
    return np.take_along_axis(matrix, columns, axis=1)


def ones_like(matrix: csr_array) -> csr_array:
    return csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)


@dataclass(frozen=True)
class InvertedIndex(Stored):
    """Vectors stored by term, for many products with them."""

    by_term: csr_array

    @classmethod
    def of(cls, vectors: csr_array) -> "InvertedIndex":
        return cls(vectors.T.tocsr())

    def products(self, vectors: csr_array) -> Scores:
        """A row for each of `vectors`, a column for each stored vector."""
        if vectors.shape[0] < 32:
            return (vectors @ self.by_term).toarray()
        common, dense = self._common
        rare = vectors.copy()
        rare.data[common[rare.indices]] = 0
        rare.eliminate_zeros()
        result = (rare @ self.by_term).toarray()
        result += vectors[:, common].toarray() @ dense
        return result

    @cached_property
    def vectors(self) -> csr_array:
        return self.by_term.T.tocsr()

    @cached_property
    def _common(self) -> tuple[NDArray[np.bool_], Scores]:
        """A few common terms cause most of a sparse product's work, and BLAS does their share many times faster."""
        frequency = np.diff(self.by_term.indptr)
        common = frequency > max(self.by_term.shape[1] * COMMON_SHARE, 8)
        return common, self.by_term[common].toarray()


def products(left: csr_array, right: csr_array) -> Scores:
    """The dense product of every row of `left` with every row of `right`."""
    inverted = InvertedIndex.of(right)
    result = np.empty((left.shape[0], right.shape[0]), np.float32)
    for rows in blocks(left.shape[0]):
        result[rows] = inverted.products(left[rows])
    return result


def heaviest(matrix: csr_array, count: int) -> csr_array:
    """Only the largest positive entries of each row, which are stored largest first."""
    best = strongest(matrix, count)
    rows = np.repeat(np.arange(best.shape[0]), np.diff(best.indptr))
    order = np.argsort(rows - best.data.clip(0) / (2.0 * float(best.data.max(initial=1e-9))), kind="stable")
    kept = order[best.data[order] > 0]
    starts = np.searchsorted(rows[kept], np.arange(best.shape[0] + 1)).astype(best.indptr.dtype)
    return csr_array((best.data[kept], best.indices[kept], starts), shape=best.shape)


def strongest(matrix: csr_array, count: int) -> csr_array:
    """Only the `count` largest entries of each row, in no order."""
    kept = np.ones(matrix.nnz, bool)
    lengths = np.diff(matrix.indptr)
    for row in np.flatnonzero(lengths > count).tolist():
        start, end = matrix.indptr[row : row + 2]
        kept[start + np.argpartition(matrix.data[start:end], -count)[:-count]] = False
    starts = np.r_[0, np.cumsum(lengths.clip(max=count))].astype(matrix.indptr.dtype)
    return csr_array((matrix.data[kept], matrix.indices[kept], starts), shape=matrix.shape)


def best_entries(matrix: csr_array, count: int) -> tuple[Rows, Scores]:
    """The columns and values of each row's largest entries, largest first. Short rows are filled up with zeros."""
    best = heaviest(matrix, count)
    filled = np.arange(count) < np.diff(best.indptr)[:, None]
    columns, values = np.zeros(filled.shape, np.intp), np.zeros(filled.shape, np.float32)
    columns[filled], values[filled] = best.indices, best.data
    return columns, values


def placed(matrix: csr_array, rows: Rows, height: int) -> csr_array:
    """A taller matrix, with these rows at those places and empty rows elsewhere."""
    return (spread(np.ones((len(rows), 1), np.float32), rows[:, None], height).T @ matrix).tocsr()


def spread(values: Scores, columns: Rows, width: int) -> csr_array:
    """The reverse of `pick`: a matrix with each row's values at its columns."""
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    return csr_array((values.flatten(), columns.flatten(), starts), shape=(len(columns), width))
