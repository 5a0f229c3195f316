"""Kernels: the similarity of a unit to each training example, in one view."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
from scipy.sparse import vstack

from classifier.blend.lsa import Lsa
from classifier.features import Batch
from classifier.matrices import InvertedIndex, Rows, Scores, products
from classifier.storage import Stored

# The dense kernel is exp(gamma * (cosine - 1)), which is an RBF kernel on vectors of length one.
RBF_GAMMA = 2


class Kernel(Protocol):
    def similarity(self, batch: Batch) -> Scores:
        """A row a unit, a column an example; from 0 to 1, and a valid kernel."""

    def gram_matrix(self, rows: Rows) -> Scores:
        """The similarity of these examples, given in ascending order, to each other."""

    def extended(self, batch: Batch) -> "Kernel": ...


@dataclass(frozen=True)
class CosineKernel(Stored):
    """The cosine of the weighted tf-idf fields."""

    weights: dict[str, float]
    # Examples that came later are kept apart, so that adding them does not copy the others.
    parts: tuple[InvertedIndex, ...] = ()

    def similarity(self, batch: Batch) -> Scores:
        vectors = batch.joined(self.weights)
        columns = [part.products(vectors) for part in self.parts]
        return columns[0] if len(columns) == 1 else np.hstack(columns)

    def gram_matrix(self, rows: Rows) -> Scores:
        start, found = 0, []
        for part in self.parts:
            end = start + part.by_term.shape[1]
            found.append(part.vectors[rows[(start <= rows) & (rows < end)] - start])
            start = end
        vectors = vstack(found, format="csr")
        return products(vectors, vectors)

    def extended(self, batch: Batch) -> "CosineKernel":
        return replace(self, parts=(*self.parts, InvertedIndex.of(batch.joined(self.weights))))


@dataclass(frozen=True)
class DenseKernel(Stored):
    """An RBF kernel on centred, normalised vectors. A unit without a vector has similarity 0 to all others."""

    # The vectors of one corpus share a large common part, which says nothing about topics.
    centre: Scores
    vectors: Scores

    def points(self, batch: Batch) -> Scores:
        """A row a unit; zeros for one that has no vector."""
        raise NotImplementedError

    def similarity(self, batch: Batch) -> Scores:
        return _rbf(self._directions(batch), self.vectors)

    def gram_matrix(self, rows: Rows) -> Scores:
        return _rbf(self.vectors[rows], self.vectors[rows])

    def extended(self, batch: Batch) -> Self:
        return replace(self, vectors=np.vstack([self.vectors, self._directions(batch)]))

    def _directions(self, batch: Batch) -> Scores:
        points = self.points(batch)
        vectors = (points - self.centre) * points.any(axis=1, keepdims=True)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


@dataclass(frozen=True)
class EmbeddingKernel(DenseKernel):
    """By sentence embeddings."""

    @classmethod
    def centred_on(cls, batch: Batch) -> "EmbeddingKernel":
        found = [unit.embedding for unit in batch.units if unit.embedding]
        vectors = np.array([np.frombuffer(one, np.float16) for one in found if len(one) == len(found[0])], np.float32)
        return cls(vectors.mean(axis=0), vectors[:0].copy())

    def points(self, batch: Batch) -> Scores:
        points = np.zeros((len(batch), len(self.centre)), np.float32)
        for row, unit in enumerate(batch.units):
            if unit.embedding and len(unit.embedding) == 2 * len(self.centre):
                points[row] = np.frombuffer(unit.embedding, np.float16)
        return points


@dataclass(frozen=True)
class LsaKernel(DenseKernel):
    lsa: Lsa

    @classmethod
    def centred_on(cls, batch: Batch, lsa: Lsa) -> "LsaKernel":
        points = lsa.transform(batch)
        return cls(points.mean(axis=0), points[:0].copy(), lsa)

    def points(self, batch: Batch) -> Scores:
        return self.lsa.transform(batch)


def _rbf(left: Scores, is_right: Scores) -> Scores:
    similarities = np.exp(RBF_GAMMA * (left @ is_right.T - 1))
    similarities[~left.any(axis=1)] = 0
    similarities[:, ~is_right.any(axis=1)] = 0
    return similarities
