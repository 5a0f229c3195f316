"""A large index's view, cut down to its strongest weights, so that scoring a unit takes no longer as decisions grow."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.linalg import solve
from scipy.sparse import csr_array, hstack, vstack

from classifier.blend.view import Reading, View, penalised, votes_of, without
from classifier.features import Batch
from classifier.matrices import (
    Postings,
    Rows,
    Scores,
    best_entries,
    blocks,
    pick,
    products,
    spread,
    strongest,
    unit_rows,
)
from classifier.storage import Stored

TERMS_A_TOPIC = 1000
# An example is found by its heaviest terms, and a term leads to the examples in which it is heaviest.
TERMS_AN_EXAMPLE = 100
EXAMPLES_A_TERM = 50
NEIGHBOURS = 100


@dataclass(frozen=True)
class Digest(Stored):
    """Gives the same scores as a `View`, nearly. Examples are numbered as they are there."""

    fields: dict[str, float]
    # For "ridge", "centroid" and "description": a vector of term weights for each topic.
    tables: dict[str, Postings]
    # A row a term, a column an example.
    leads: csr_array
    targets: csr_array
    # The examples that came after training, whole, and what their ridge weights add.
    recent: csr_array
    recent_weights: Scores

    def read(self, batch: Batch) -> Reading:
        vectors = batch.joined(self.fields)
        scores = {name: table.products(vectors) for name, table in self.tables.items()}
        likeness = vectors @ self.leads
        if len(self.recent_weights):
            recent = products(vectors, self.recent)
            scores["ridge"] += recent @ self.recent_weights
            likeness = hstack([likeness, csr_array(recent)], format="csr")
        neighbours, closeness = best_entries(likeness, NEIGHBOURS)
        scores["votes"] = votes_of(neighbours, closeness, self.targets)
        return Reading(scores, closeness[:, 0] > 0, partial(self._nearest, neighbours, closeness))

    def updated(self, batch: Batch, truth: csr_array) -> "Digest":
        """The new examples' ridge weights make up what the old ones get wrong about them."""
        vectors, added = batch.joined(self.fields), unit_rows(truth)
        errors = added.toarray() - self.read(batch).scores["ridge"]
        weights = solve(penalised(products(vectors, vectors)), errors, assume_a="pos")
        return replace(
            self,
            targets=vstack([self.targets, added], format="csr"),
            recent=vstack([self.recent, vectors], format="csr"),
            recent_weights=np.vstack([self.recent_weights, weights]),
        )

    def _nearest(self, neighbours: Rows, closeness: Scores, columns: Rows) -> tuple[Rows, Scores]:
        units, count = columns.shape
        # The place of each topic among a unit's candidates; all others share a spare place.
        places = np.full((units, self.targets.shape[1]), count)
        np.put_along_axis(places, columns, np.arange(count), axis=1)
        filed = self.targets[neighbours.ravel()].tocoo()
        unit, rank = np.divmod(filed.row, neighbours.shape[1])
        table = np.zeros((units, count + 1, neighbours.shape[1]), np.float32)
        table[unit, places[unit, filed.col], rank] = closeness[unit, rank]
        table = table[:, :count].reshape(units * count, -1)
        ranks, likeness = [], []
        for _ in range(2):
            ranks.append(table.argmax(axis=1))
            likeness.append(table[np.arange(len(table)), ranks[-1]])
            table[np.arange(len(table)), ranks[-1]] = 0
        found = np.stack(likeness, axis=1).reshape(units, count, 2)
        examples = pick(neighbours, np.stack(ranks, axis=1).reshape(units, -1)).reshape(found.shape)
        return np.where(found > 0, examples, columns[..., None]), found


def digests(views: Sequence[View], memory: Batch, fields: dict[str, float]) -> list[Digest]:
    """The views differ only in what they hide of `memory`."""
    vectors, topics = memory.joined(fields), len(views[0].masses)
    heads, descriptions = strongest(vectors, TERMS_AN_EXAMPLE), Postings.of(vectors[:topics])
    found = []
    for view, ridge in zip(views, _ridge_terms(views, vectors), strict=True):
        sums = (view.targets / view.lengths()).T.tocsr()
        centroids = vstack([strongest(sums[rows] @ vectors, TERMS_A_TOPIC) for rows in blocks(topics, 64)])
        tables = {"ridge": Postings.of(ridge), "centroid": Postings.of(centroids), "description": descriptions}
        leads = strongest(without(heads, np.r_[:topics, view.hidden]).T.tocsr(), EXAMPLES_A_TERM)
        found.append(Digest(fields, tables, leads, view.targets, vectors[:0], np.zeros((0, topics), np.float32)))
    return found


def _ridge_terms(views: Sequence[View], vectors: csr_array) -> list[csr_array]:
    """From weights of examples to weights of terms: for each view, a row a topic."""
    tables: list[list[csr_array]] = [[] for _ in views]
    for shards in zip(*(view.shards for view in views), strict=True):
        own = vectors[shards[0].rows]
        used = np.flatnonzero(np.bincount(own.indices, minlength=1))
        by_term, dropped = own[:, used].T.tocsr(), max(len(used) - TERMS_A_TOPIC, 0)
        for table, shard in zip(tables, shards, strict=True):
            for places in blocks(len(shard.columns), 64):
                weights = np.ascontiguousarray((by_term @ shard.weights[:, places]).T)
                best = np.argpartition(abs(weights), dropped)[:, dropped:]
                table.append(spread(pick(weights, best), used[best], vectors.shape[1]))
    order = np.argsort(np.concatenate([shard.columns for shard in views[0].shards]))
    return [vstack(table, format="csr")[order] for table in tables]
