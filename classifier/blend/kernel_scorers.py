"""The scorers that need only a kernel: kernel ridge regression, nearest centroid, k-NN and description similarity."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.blend.kernels import Kernel
from classifier.features import Batch
from classifier.matrices import Rows, Scores, best_columns, normalise_rows, pick, spread
from classifier.ridge import dual_coefficients, held_out_residuals, regularised_inverse
from classifier.storage import Stored

RIDGE_ALPHA = 0.3
# The ridge weight of a description that is like no other example.
LONE_WEIGHT = 1 / (1 + RIDGE_ALPHA)
# The k of k-NN. A neighbour's vote is its similarity to this power.
K_NEIGHBOURS, VOTE_POWER = 20, 3
# A quick update refits the weights of the new examples, and of this many old ones that are most like them.
MAX_REFITTED = 800


@dataclass(frozen=True)
class ViewScores:
    """One view's scores for a batch of units."""

    # By scorer, a row a unit and a column a topic.
    scores: dict[str, Scores]
    # Whether each unit is like any example at all.
    has_neighbour: np.ndarray
    # From candidate topics to each one's two examples that are most like the unit, and how similar they are.
    # The topic's description stands in for a missing one.
    nearest: Callable[[Rows], tuple[Rows, Scores]]


@dataclass(frozen=True)
class RidgeShard(Stored):
    """Dual ridge coefficients of some examples (rows) for some topics (columns). A topic's score sums all shards."""

    rows: Rows
    columns: Rows
    weights: Scores
    # For a fold, two thin matrices whose product is what its examples add to the weights. So folds share `weights`.
    held_out_part: tuple[Scores, Scores] | None = None

    def scores(self, similarity: Scores) -> Scores:
        if len(self.rows) < similarity.shape[1]:
            similarity = similarity.take(self.rows, axis=1)
        scores = similarity @ self.weights
        if self.held_out_part:
            influence, residuals = self.held_out_part
            scores -= similarity @ influence @ residuals
        return scores

    def weights_for(self, places: Rows) -> Scores:
        """For these places in `columns`."""
        if not self.held_out_part:
            return self.weights[:, places]
        influence, residuals = self.held_out_part
        return self.weights[:, places] - influence @ residuals[:, places]


@dataclass(frozen=True)
class KernelScorers(Stored):
    """The scorers of one view. Its first examples are the topics' descriptions, in the order of the columns."""

    kernel: Kernel
    shards: tuple[RidgeShard, ...]
    # A row an example, a column a topic. A unit with many topics says less about each, so rows have length one.
    targets: csr_array
    # The squared length of the sum of each topic's examples.
    squared_norms: Scores
    # The examples of the fold that these scorers must not see.
    held_out: Rows
    # The topics that are left out of the ridge solve, and scored by their description alone; see `shards.plan`.
    unsolved: Rows

    def score(self, batch: Batch) -> ViewScores:
        similarity = self._similarity(batch)
        neighbours = best_columns(similarity, K_NEIGHBOURS)
        scores = {
            "ridge": self._ridge(similarity),
            "centroid": similarity @ self.targets / self.centroid_norms(),
            "votes": knn_votes(neighbours, pick(similarity, neighbours), self.targets),
            "description": similarity[:, : len(self.squared_norms)],
        }
        return ViewScores(scores, pick(similarity, neighbours)[:, 0] > 0, partial(self._nearest, similarity))

    def centroid_norms(self) -> Scores:
        return np.sqrt(self.squared_norms.clip(1e-6))

    def updated(self, batch: Batch, truth: csr_array) -> "KernelScorers":
        """Learn new examples by one step of block coordinate descent, which is exact if there are few old ones."""
        similarity, added, known = self._similarity(batch), normalise_rows(truth), self.targets.shape[0]
        near = np.sort(np.argsort(-similarity.max(axis=0), kind="stable")[:MAX_REFITTED])
        rows = np.r_[near, known + np.arange(len(batch))]
        kernel = self.kernel.extended(batch)
        gram = kernel.gram_matrix(rows)
        overlap = 2 * (similarity @ self.targets) + gram[len(near) :, len(near) :] @ added
        columns = np.union1d(np.setdiff1d(np.arange(truth.shape[1]), self.unsolved), truth.indices)
        residuals = np.zeros((len(rows), len(columns)), np.float32)
        residuals[len(near) :] = added[:, columns].toarray() - self._ridge(similarity)[:, columns]
        shard = RidgeShard(rows, columns, dual_coefficients(gram, residuals, RIDGE_ALPHA))
        # A topic that gets its first decision keeps the weight of its description, in a shard of its own.
        first_filed = np.intersect1d(self.unsolved, columns)
        lone = RidgeShard(first_filed, first_filed, LONE_WEIGHT * np.eye(len(first_filed), dtype=np.float32))
        squared_norms = self.squared_norms + (added * overlap).sum(axis=0)
        targets = vstack([self.targets, added], format="csr")
        unsolved = np.setdiff1d(self.unsolved, first_filed)
        return KernelScorers(kernel, (*self.shards, shard, lone), targets, squared_norms, self.held_out, unsolved)

    def _similarity(self, batch: Batch) -> Scores:
        similarity = self.kernel.similarity(batch)
        similarity[:, self.held_out] = 0
        return similarity

    @cached_property
    def _by_topic(self) -> csr_array:
        return self.targets.T.tocsr()

    def _nearest(self, similarity: Scores, columns: Rows) -> tuple[Rows, Scores]:
        by_topic = self._by_topic
        nearest = np.repeat(columns.reshape(-1, 1), 2, axis=1)
        order = np.argsort(columns, axis=None, kind="stable")
        topics, starts = np.unique(columns.flat[order], return_index=True)
        for topic, places in zip(topics, np.split(order, starts[1:]), strict=True):
            examples = by_topic.indices[by_topic.indptr[topic] + 1 : by_topic.indptr[topic + 1]]
            similarities = similarity[places[:, None] // columns.shape[1], examples]
            for rank in range(min(2, len(examples))):
                best = similarities.argmax(axis=1)
                nearest[places, rank] = examples[best]
                similarities[np.arange(len(best)), best] = -1
        shape = *columns.shape, 2
        return nearest.reshape(shape), pick(similarity, nearest.reshape(len(columns), -1)).reshape(shape)

    def _ridge(self, similarity: Scores) -> Scores:
        scores = np.zeros((len(similarity), len(self.squared_norms)), np.float32)
        for shard in self.shards:
            scores[:, shard.columns] += shard.scores(similarity)
        scores[:, self.unsolved] = LONE_WEIGHT * similarity[:, self.unsolved]
        return scores


def fit_kernel_scorers(
    kernel: Kernel, truth: csr_array, plan: Sequence[tuple[Rows, Rows]], hold_out: Sequence[Rows]
) -> list[KernelScorers]:
    """Scorers for each set of examples to hold out. `plan` has each shard's examples and topics."""
    all_targets = normalise_rows(truth)
    targets = [zero_rows(all_targets, held_out) for held_out in hold_out]
    shards: list[list[RidgeShard]] = [[] for _ in hold_out]
    # One stands for a topic that is in no shard, whose only example is its description.
    squared_norms = np.ones((len(hold_out), truth.shape[1]), np.float32)
    unsolved = [np.arange(0)] * len(hold_out)
    if sum(len(columns) for _, columns in plan) < truth.shape[1]:
        # By each fold's own decisions: a topic that was solved without any would betray that the fold has one.
        unsolved = [np.flatnonzero((target > 0).sum(axis=0) == 1) for target in targets]
    for rows, columns in plan:
        gram = kernel.gram_matrix(rows)
        for squared_norm, target in zip(squared_norms, targets, strict=True):
            inside = target[:, columns][rows].T.tocsr()
            # A very large topic has only a sample of its examples in the shard.
            sampled = inside.sum(axis=1) / target[:, columns].sum(axis=0)
            squared_norm[columns] = (inside * (inside @ gram)).sum(axis=1) / sampled**2
        inverse = regularised_inverse(gram, RIDGE_ALPHA)
        weights = np.ascontiguousarray((all_targets[:, columns][rows].T @ inverse).T)
        for fitted, held_out in zip(shards, hold_out, strict=True):
            out = np.flatnonzero(np.isin(rows, held_out))
            part = (inverse[out].T, held_out_residuals(inverse, weights, out)) if len(out) else None
            fitted.append(RidgeShard(rows, columns, weights, part))
    return [
        KernelScorers(kernel, tuple(shards[at]), targets[at], squared_norms[at], held_out, unsolved[at])
        for at, held_out in enumerate(hold_out)
    ]


def knn_votes(neighbours: Rows, similarity: Scores, targets: csr_array) -> Scores:
    """`neighbours` has each unit's nearest examples, the nearest first."""
    votes = similarity[:, :K_NEIGHBOURS] ** VOTE_POWER
    votes /= votes.sum(axis=1, keepdims=True) + 1e-6
    return (spread(votes, neighbours[:, :K_NEIGHBOURS], targets.shape[0]) @ targets).toarray()


def zero_rows(matrix: csr_array, rows: Rows) -> csr_array:
    kept = np.ones((matrix.shape[0], 1), np.float32)
    kept[rows] = 0
    result = (matrix * kept).tocsr()
    result.eliminate_zeros()
    return result
