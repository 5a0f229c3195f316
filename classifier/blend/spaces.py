"""Ways to measure how alike a unit is to each remembered example."""

from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
from scipy.sparse import vstack

from classifier.blend.themes import Themes
from classifier.features import Batch
from classifier.matrices import Postings, Rows, Scores, products
from classifier.storage import Stored


class Space(Protocol):
    def likeness(self, batch: Batch) -> Scores:
        """A row a unit, a column an example; from 0 to 1, and a valid kernel."""

    def among(self, rows: Rows) -> Scores:
        """The likeness of these examples, given in ascending order, to each other."""

    def extended(self, batch: Batch) -> "Space": ...


@dataclass(frozen=True)
class TermSpace(Stored):
    """The cosine of weighted fields."""

    weights: dict[str, float]
    # Examples that came later are kept apart, so that adding them does not copy the others.
    parts: tuple[Postings, ...] = ()

    def likeness(self, batch: Batch) -> Scores:
        vectors = batch.joined(self.weights)
        columns = [part.products(vectors) for part in self.parts]
        return columns[0] if len(columns) == 1 else np.hstack(columns)

    def among(self, rows: Rows) -> Scores:
        start, found = 0, []
        for part in self.parts:
            end = start + part.by_term.shape[1]
            found.append(part.vectors[rows[(start <= rows) & (rows < end)] - start])
            start = end
        vectors = vstack(found, format="csr")
        return products(vectors, vectors)

    def extended(self, batch: Batch) -> "TermSpace":
        return replace(self, parts=(*self.parts, Postings.of(batch.joined(self.weights))))


@dataclass(frozen=True)
class PointSpace(Stored):
    """Closeness of dense vectors. A unit without one is like no other."""

    # The vectors of one corpus share a large common part, which says nothing about topics.
    centre: Scores
    vectors: Scores

    def points(self, batch: Batch) -> Scores:
        """A row a unit; zeros for one that has no vector."""
        raise NotImplementedError

    def likeness(self, batch: Batch) -> Scores:
        return _closeness(self._directions(batch), self.vectors)

    def among(self, rows: Rows) -> Scores:
        return _closeness(self.vectors[rows], self.vectors[rows])

    def extended(self, batch: Batch) -> Self:
        return replace(self, vectors=np.vstack([self.vectors, self._directions(batch)]))

    def _directions(self, batch: Batch) -> Scores:
        points = self.points(batch)
        vectors = (points - self.centre) * points.any(axis=1, keepdims=True)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


@dataclass(frozen=True)
class MeaningSpace(PointSpace):
    """By sentence embeddings."""

    @classmethod
    def around(cls, batch: Batch) -> "MeaningSpace":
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
class ThemeSpace(PointSpace):
    themes: Themes

    @classmethod
    def around(cls, batch: Batch, themes: Themes) -> "ThemeSpace":
        points = themes.of(batch)
        return cls(points.mean(axis=0), points[:0].copy(), themes)

    def points(self, batch: Batch) -> Scores:
        return self.themes.of(batch)


def _closeness(left: Scores, right: Scores) -> Scores:
    closeness = np.exp(2 * (left @ right.T - 1))
    closeness[~left.any(axis=1)] = 0
    closeness[:, ~right.any(axis=1)] = 0
    return closeness
