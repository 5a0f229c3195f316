"""Kernels: the similarity of a unit to each training example, in one view."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import compress
from typing import Protocol, Self

import numpy as np
from scipy.sparse import vstack

from classifier.blend.lsa import Lsa
from classifier.corpus import Unit
from classifier.examples import is_description
from classifier.features import Batch
from classifier.matrices import InvertedIndex, Rows, Scores, products
from classifier.storage import Stored
from classifier.words import base_language

# The dense kernel is exp(gamma * (cosine - 1)), which is an RBF kernel on vectors of length one.
RBF_GAMMA = 2
# A language with this many codes is centred halfway on its own mean. The mean of a single act is largely its subject.
CENTRE_SMOOTHING = 5
DESCRIPTIONS = "descriptions"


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

    # The vectors of one language share a large common part, which says nothing about topics, and so do those of the
    # topics' descriptions. By `_group`; the centre under "" is for texts in any other language.
    centres: dict[str, Scores]
    vectors: Scores

    def points(self, batch: Batch) -> Scores:
        """A row a unit; zeros for one that has no vector."""
        raise NotImplementedError

    def centred_on(self, batch: Batch) -> Self:
        points = self.points(batch)
        has_vector = np.asarray(points.any(axis=1))
        if not has_vector.any():
            return self
        units, points = list(compress(batch.units, has_vector)), points[has_vector]
        groups, overall = np.array([_group(unit) for unit in units]), points.mean(axis=0)
        centres = {}
        for group in map(str, np.unique(groups)):
            members = list(compress(units, groups == group))
            sources = len(members) if group == DESCRIPTIONS else len({unit.code for unit in members})
            share = sources / (sources + CENTRE_SMOOTHING)
            centres[group] = overall + share * (points[groups == group].mean(axis=0) - overall)
        languages = Counter(str(group) for group in groups if group != DESCRIPTIONS)
        usual = centres[max(languages, key=languages.__getitem__)] if languages else overall
        return replace(self, centres={"": usual} | centres)

    def similarity(self, batch: Batch) -> Scores:
        return _rbf(self.directions(batch), self.vectors)

    def gram_matrix(self, rows: Rows) -> Scores:
        return _rbf(self.vectors[rows], self.vectors[rows])

    def extended(self, batch: Batch) -> Self:
        return replace(self, vectors=np.vstack([self.vectors, self.directions(batch)]))

    def directions(self, batch: Batch) -> Scores:
        """The points, centred and with length one."""
        points = self.points(batch)
        centres = np.array([self.centres.get(_group(unit), self.centres[""]) for unit in batch.units])
        vectors = (points - centres.reshape(points.shape)) * points.any(axis=1, keepdims=True)
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


@dataclass(frozen=True)
class EmbeddingKernel(DenseKernel):
    """By sentence embeddings."""

    @classmethod
    def fit(cls, batch: Batch) -> "EmbeddingKernel":
        width = next(len(np.frombuffer(unit.embedding, np.float16)) for unit in batch.units if unit.embedding)
        return cls(*_empty(width)).centred_on(batch)

    def points(self, batch: Batch) -> Scores:
        points = np.zeros((len(batch), self.vectors.shape[1]), np.float16)
        for row, unit in enumerate(batch.units):
            if unit.embedding and len(unit.embedding) == points[row].nbytes:
                points[row] = np.frombuffer(unit.embedding, np.float16)
        return points.astype(np.float32)


@dataclass(frozen=True)
class LsaKernel(DenseKernel):
    lsa: Lsa

    @classmethod
    def fit(cls, batch: Batch, lsa: Lsa) -> "LsaKernel":
        return cls(*_empty(lsa.loadings.shape[1]), lsa).centred_on(batch)

    def points(self, batch: Batch) -> Scores:
        return self.lsa.transform(batch)


def _empty(width: int) -> tuple[dict[str, Scores], Scores]:
    return {"": np.zeros(width, np.float32)}, np.zeros((0, width), np.float32)


def _group(unit: Unit) -> str:
    return DESCRIPTIONS if is_description(unit) else base_language(unit.language)


def _rbf(left: Scores, right: Scores) -> Scores:
    similarities = np.exp(RBF_GAMMA * (left @ right.T - 1))
    similarities[~left.any(axis=1)] = 0
    similarities[:, ~right.any(axis=1)] = 0
    return similarities
