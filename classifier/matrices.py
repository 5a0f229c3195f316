"""The matrix operations that scorers share."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Rows = NDArray[np.intp]
Scores = NDArray[np.float32]


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(matrix.power(2).sum(axis=1)).clip(1e-9)
    data = (matrix.data / np.repeat(lengths, np.diff(matrix.indptr))).astype(np.float32)
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def blocks(rows: int, size: int = 1024) -> Iterator[Rows]:
    """Row numbers a block at a time, which bounds the memory of a dense result."""
    return (np.arange(start, min(start + size, rows)) for start in range(0, rows, size))


def best_columns(scores: Scores, count: int) -> Rows:
    """The columns of each row's highest scores, best first."""
    if count >= scores.shape[1]:
        return np.argsort(-scores, axis=1, kind="stable")
    best = np.sort(np.argpartition(scores, -count, axis=1)[:, -count:], axis=1)
    return pick(best, np.argsort(-pick(scores, best), axis=1, kind="stable"))


def pick(matrix: np.ndarray, columns: Rows) -> np.ndarray:
    return np.take_along_axis(matrix, columns, axis=1)


def products(left: csr_array, right: csr_array) -> Scores:
    """The dense product of every row of `left` with every row of `right`.

    A few common terms cause most of a sparse product's work, and BLAS does their share many times faster.
    """
    pairs = np.bincount(left.indices, minlength=left.shape[1]) * np.bincount(right.indices, minlength=left.shape[1])
    common = (pairs > left.shape[0] * right.shape[0] / 400) & (min(left.shape[0], right.shape[0]) > 64)
    rare = np.flatnonzero((pairs > 0) & ~common)
    result = (left[:, rare] @ right[:, rare].T).toarray()
    if common.any():
        result += left[:, common].toarray() @ right[:, common].toarray().T
    return result
