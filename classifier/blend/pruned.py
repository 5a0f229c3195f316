"""The kernel scorers of a large index, pruned to their largest weights, so that scoring takes constant time."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array, hstack, vstack

from classifier.blend.kernel_scorers import LONE_WEIGHT, RIDGE_ALPHA, KernelScorers, ViewScores, knn_votes, zero_rows
from classifier.features import Batch
from classifier.matrices import (
    InvertedIndex,
    Rows,
    Scores,
    best_entries,
    blocks,
    normalise_rows,
    pick,
    placed,
    products,
    spread,
    strongest,
)
from classifier.ridge import dual_coefficients
from classifier.storage import Stored

# Forced on the constitutions, pruning to these sizes cost no hit@3.
TERMS_PER_TOPIC = 1000
# An example is found by its heaviest terms, and a term leads to the examples in which it is heaviest.
TERMS_PER_EXAMPLE = 100
EXAMPLES_PER_TERM = 50
NEIGHBOURS = 100


@dataclass(frozen=True)
class PrunedScorers(Stored):
    """Approximates `KernelScorers` with weights per term and an inverted index. Examples keep their numbers."""

    fields: dict[str, float]
    # For "ridge", "centroid" and "description": a vector of term weights for each topic.
    tables: dict[str, InvertedIndex]
    # The inverted index that finds neighbours: a row a term, a column an example.
    neighbour_index: csr_array
    targets: csr_array
    # The examples that came after training, whole, and what their ridge weights add.
    recent: csr_array
    recent_weights: Scores

    def score(self, batch: Batch) -> ViewScores:
        vectors = batch.joined(self.fields)
        scores = {name: table.products(vectors) for name, table in self.tables.items()}
        similarity = vectors @ self.neighbour_index
        if len(self.recent_weights):
            recent = products(vectors, self.recent)
            scores["ridge"] += recent @ self.recent_weights
            similarity = hstack([similarity, csr_array(recent)], format="csr")
        neighbours, similarities = best_entries(similarity, NEIGHBOURS)
        scores["votes"] = knn_votes(neighbours, similarities, self.targets)
        return ViewScores(scores, similarities[:, 0] > 0, partial(self._nearest, neighbours, similarities))

    def updated(self, batch: Batch, truth: csr_array) -> "PrunedScorers":
        """Fit the new examples' ridge coefficients to their residuals, and leave the old ones as they are."""
        vectors, added = batch.joined(self.fields), normalise_rows(truth)
        residuals = added.toarray() - self.score(batch).scores["ridge"]
        weights = dual_coefficients(products(vectors, vectors), residuals, RIDGE_ALPHA)
        return replace(
            self,
            targets=vstack([self.targets, added], format="csr"),
            recent=vstack([self.recent, vectors], format="csr"),
            recent_weights=np.vstack([self.recent_weights, weights]),
        )

    def _nearest(self, neighbours: Rows, similarities: Scores, columns: Rows) -> tuple[Rows, Scores]:
        units, count = columns.shape
        # The place of each topic among a unit's candidates; all others share a spare place.
        places = np.full((units, self.targets.shape[1]), count)
        np.put_along_axis(places, columns, np.arange(count), axis=1)
        filed = self.targets[neighbours.ravel()].tocoo()
        unit, rank = np.divmod(filed.row, neighbours.shape[1])
        table = np.zeros((units, count + 1, neighbours.shape[1]), np.float32)
        table[unit, places[unit, filed.col], rank] = similarities[unit, rank]
        table = table[:, :count].reshape(units * count, -1)
        ranks, similarity = [], []
        for _ in range(2):
            ranks.append(table.argmax(axis=1))
            similarity.append(table[np.arange(len(table)), ranks[-1]])
            table[np.arange(len(table)), ranks[-1]] = 0
        found = np.stack(similarity, axis=1).reshape(units, count, 2)
        examples = pick(neighbours, np.stack(ranks, axis=1).reshape(units, -1)).reshape(found.shape)
        return np.where(found > 0, examples, columns[..., None]), found


def prune(views: Sequence[KernelScorers], samples: Batch, fields: dict[str, float]) -> list[PrunedScorers]:
    """Prune each of `views`, which differ only in which of `samples` they hold out."""
    vectors, topics = samples.joined(fields), len(views[0].squared_norms)
    top_terms, descriptions = strongest(vectors, TERMS_PER_EXAMPLE), InvertedIndex.of(vectors[:topics])
    found = []
    for view, ridge in zip(views, _ridge_terms(views, vectors), strict=True):
        sums = (view.targets / view.centroid_norms()).T.tocsr()
        centroids = vstack([strongest(sums[rows] @ vectors, TERMS_PER_TOPIC) for rows in blocks(topics, 64)])
        tables = {"ridge": InvertedIndex.of(ridge), "centroid": InvertedIndex.of(centroids)}
        tables["description"] = descriptions
        neighbour_index = strongest(zero_rows(top_terms, np.r_[:topics, view.held_out]).T.tocsr(), EXAMPLES_PER_TERM)
        no_weights = np.zeros((0, topics), np.float32)
        found.append(PrunedScorers(fields, tables, neighbour_index, view.targets, vectors[:0], no_weights))
    return found


def _ridge_terms(views: Sequence[KernelScorers], vectors: csr_array) -> list[csr_array]:
    """Turn dual coefficients (per example) into primal ones (per term): for each view, a row a topic."""
    tables: list[list[csr_array]] = [[vectors[:0]] for _ in views]
    for shards in zip(*(view.shards for view in views), strict=True):
        own = vectors[shards[0].rows]
        used = np.flatnonzero(np.bincount(own.indices, minlength=1))
        by_term, dropped = own[:, used].T.tocsr(), max(len(used) - TERMS_PER_TOPIC, 0)
        for table, shard in zip(tables, shards, strict=True):
            for places in blocks(len(shard.columns), 64):
                weights = np.ascontiguousarray((by_term @ shard.weights_for(places)).T)
                best = np.argpartition(abs(weights), dropped)[:, dropped:]
                table.append(spread(pick(weights, best), used[best], vectors.shape[1]))
    topics = len(views[0].squared_norms)
    solved = np.concatenate([np.arange(0), *(shard.columns for shard in views[0].shards)])
    return [
        zero_rows(placed(vstack(table, format="csr"), solved, topics), view.unsolved)
        + placed(LONE_WEIGHT * vectors[view.unsolved], view.unsolved, topics)
        for table, view in zip(tables, views, strict=True)
    ]
