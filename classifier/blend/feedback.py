"""Pseudo-relevance feedback: the texts that best match a topic's label show which other words go with it.

It reads no decision, so one fit serves every fold.
"""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.blend.kernels import DenseKernel
from classifier.features import Batch
from classifier.matrices import InvertedIndex, Scores, best_columns, blocks, pick, rows_within_memory, spread, strongest
from classifier.storage import Stored

MATCHES_PER_TOPIC = 10
TERMS_PER_TEXT, TERMS_PER_TOPIC = 300, 300
# The weights of the dense views' cosines in the search for a label's matches. That of the words is one.
MATCH_WEIGHTS = {"lsa": 0.05, "embedding": 0.3}
# Added to a centroid's length, so that a label with only weak matches gains little from them.
SHRINKAGE = 1.0


@dataclass(frozen=True)
class Feedback(Stored):
    """The centroid of each topic's best matches, in words and in each dense view."""

    fields: dict[str, float]
    words: InvertedIndex
    centroids: dict[str, Scores]

    @classmethod
    def fit(
        cls, texts: Batch, descriptions: Batch, fields: dict[str, float], kernels: dict[str, DenseKernel]
    ) -> "Feedback":
        vectors, labels = texts.joined(fields), descriptions.joined(fields)
        directions = {name: kernel.directions(texts) for name, kernel in kernels.items()}
        label_directions = {name: kernel.directions(descriptions) for name, kernel in kernels.items()}
        by_term = InvertedIndex.of(labels)

        # The best matches so far, a row a topic. They start as text 0 with no weight.
        matches = np.zeros((len(descriptions), MATCHES_PER_TOPIC), np.intp)
        weights = np.zeros(matches.shape, np.float32)
        for rows in blocks(len(texts), rows_within_memory(len(descriptions))):
            similarity = by_term.products(vectors[rows])
            for name in kernels:
                similarity += MATCH_WEIGHTS[name] * directions[name][rows] @ label_directions[name].T
            # A text counts less for a topic if another topic fits it better.
            strength = similarity.clip(0) ** 2 / similarity.max(axis=1, keepdims=True).clip(1e-6)
            matches = np.hstack([matches, np.tile(rows, (len(descriptions), 1))])
            weights = np.hstack([weights, strength.T])
            best = best_columns(weights, MATCHES_PER_TOPIC)
            matches, weights = pick(matches, best), pick(weights, best)

        matched = spread(weights, matches, len(texts))
        centroids = {name: _shrunk(matched @ directions[name]) for name in kernels}
        return cls(fields, InvertedIndex.of(_word_centroids(matched, vectors)), centroids)

    def scores(self, batch: Batch, kernels: dict[str, DenseKernel]) -> dict[str, Scores]:
        """By view."""
        dense = {name: kernels[name].directions(batch) @ centroids.T for name, centroids in self.centroids.items()}
        return {"whole": self.words.products(batch.joined(self.fields))} | dense


def _shrunk(sums: Scores) -> Scores:
    return sums / (np.linalg.norm(sums, axis=1, keepdims=True) + SHRINKAGE)


def _word_centroids(matched: csr_array, vectors: csr_array) -> csr_array:
    vectors = strongest(vectors, TERMS_PER_TEXT)
    parts = [strongest(matched[rows] @ vectors, TERMS_PER_TOPIC) for rows in blocks(matched.shape[0])]
    sums = vstack(parts, format="csr")
    return csr_array(sums / (np.sqrt(sums.power(2).sum(axis=1))[:, None] + SHRINKAGE))
