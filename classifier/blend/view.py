"""The scorers that need only likeness to the examples: ridge regression, centroids, neighbours and descriptions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from scipy.linalg import inv, solve
from scipy.sparse import csr_array, vstack

from classifier.blend.spaces import Space
from classifier.features import Batch
from classifier.matrices import Rows, Scores, best_columns, pick, spread, unit_rows
from classifier.storage import Stored

PENALTY = 0.3
VOTERS = 20
# A quick update refits the weights of the new examples, and of this many old ones that are most like them.
REFITTED = 800


@dataclass(frozen=True)
class Reading:
    """What a view makes of some units."""

    # By scorer, a row a unit and a column a topic.
    scores: dict[str, Scores]
    # Whether each unit is like any example at all.
    recognised: np.ndarray
    # From candidate topics to each one's two examples that are most like the unit, and how alike they are.
    # The topic's description stands in for a missing one.
    nearest: Callable[[Rows], tuple[Rows, Scores]]


@dataclass(frozen=True)
class Shard(Stored):
    """Ridge weights of some examples (rows) for some topics (columns). A topic's score sums all shards."""

    rows: Rows
    columns: Rows
    weights: Scores


@dataclass(frozen=True)
class View(Stored):
    """The examples as one space sees them. The first are the topics' descriptions, in the order of the columns."""

    space: Space
    shards: tuple[Shard, ...]
    # A row an example, a column a topic. A unit with many topics says less about each, so rows have length one.
    targets: csr_array
    # The squared length of the sum of each topic's examples.
    masses: Scores
    # Examples to treat as unknown, while the ranker is trained on them.
    hidden: Rows

    def read(self, batch: Batch) -> Reading:
        likeness = self._likeness(batch)
        voters = best_columns(likeness, VOTERS)
        scores = {
            "ridge": self._ridge(likeness),
            "centroid": likeness @ self.targets / self.lengths(),
            "votes": votes_of(voters, pick(likeness, voters), self.targets),
            "description": likeness[:, : len(self.masses)],
        }
        return Reading(scores, pick(likeness, voters)[:, 0] > 0, partial(self._nearest, likeness))

    def lengths(self) -> Scores:
        return np.sqrt(self.masses.clip(1e-6))

    def updated(self, batch: Batch, truth: csr_array) -> "View":
        """One block step towards the exact solution, which it reaches if there are few old examples."""
        likeness, added, known = self._likeness(batch), unit_rows(truth), self.targets.shape[0]
        near = np.sort(np.argsort(-likeness.max(axis=0), kind="stable")[:REFITTED])
        rows = np.r_[near, known + np.arange(len(batch))]
        space = self.space.extended(batch)
        kernel = space.among(rows)
        overlap = 2 * (likeness @ self.targets) + kernel[len(near) :, len(near) :] @ added
        errors = np.zeros((len(rows), len(self.masses)), np.float32)
        errors[len(near) :] = added.toarray() - self._ridge(likeness)
        shard = Shard(rows, np.arange(len(self.masses)), solve(penalised(kernel), errors, assume_a="pos"))
        masses = self.masses + (added * overlap).sum(axis=0)
        return View(space, (*self.shards, shard), vstack([self.targets, added], format="csr"), masses, self.hidden)

    def _likeness(self, batch: Batch) -> Scores:
        likeness = self.space.likeness(batch)
        likeness[:, self.hidden] = 0
        return likeness

    @cached_property
    def _by_topic(self) -> csr_array:
        return self.targets.T.tocsr()

    def _nearest(self, likeness: Scores, columns: Rows) -> tuple[Rows, Scores]:
        by_topic = self._by_topic
        nearest = np.repeat(columns.reshape(-1, 1), 2, axis=1)
        order = np.argsort(columns, axis=None, kind="stable")
        topics, starts = np.unique(columns.flat[order], return_index=True)
        for topic, places in zip(topics, np.split(order, starts[1:]), strict=True):
            examples = by_topic.indices[by_topic.indptr[topic] + 1 : by_topic.indptr[topic + 1]]
            alike = likeness[places[:, None] // columns.shape[1], examples]
            for rank in range(min(2, len(examples))):
                best = alike.argmax(axis=1)
                nearest[places, rank] = examples[best]
                alike[np.arange(len(best)), best] = -1
        shape = *columns.shape, 2
        return nearest.reshape(shape), pick(likeness, nearest.reshape(len(columns), -1)).reshape(shape)

    def _ridge(self, likeness: Scores) -> Scores:
        scores = np.zeros((len(likeness), len(self.masses)), np.float32)
        for shard in self.shards:
            whole = len(shard.rows) == likeness.shape[1]
            scores[:, shard.columns] += (likeness if whole else likeness.take(shard.rows, axis=1)) @ shard.weights
        return scores


def fit_views(space: Space, truth: csr_array, plan: Sequence[tuple[Rows, Rows]], hide: Sequence[Rows]) -> list[View]:
    """A view for each set of examples to hide. One inverse gives all of them exactly."""
    everyone = unit_rows(truth)
    targets = [without(everyone, hidden) for hidden in hide]
    shards: list[list[Shard]] = [[] for _ in hide]
    masses = np.zeros((len(hide), truth.shape[1]), np.float32)
    for rows, columns in plan:
        kernel = space.among(rows)
        for mass, target in zip(masses, targets, strict=True):
            inside = target[:, columns][rows].T.tocsr()
            # A very large topic has only a sample of its examples in the shard.
            sampled = inside.sum(axis=1) / target[:, columns].sum(axis=0)
            mass[columns] = (inside * (inside @ kernel)).sum(axis=1) / sampled**2
        inverse = inv(penalised(kernel).T, assume_a="pos", overwrite_a=True, check_finite=False).T
        weights = np.ascontiguousarray((everyone[:, columns][rows].T @ inverse).T)
        for fitted, hidden in zip(shards, hide, strict=True):
            out = np.flatnonzero(np.isin(rows, hidden))
            reduced = weights - inverse[out].T @ np.linalg.solve(inverse[np.ix_(out, out)], weights[out])
            fitted.append(Shard(rows, columns, reduced))
    return [View(space, tuple(shards[at]), targets[at], masses[at], hidden) for at, hidden in enumerate(hide)]


def votes_of(neighbours: Rows, likeness: Scores, targets: csr_array) -> Scores:
    """`neighbours` has each unit's nearest examples, the nearest first."""
    votes = likeness[:, :VOTERS] ** 3
    votes /= votes.sum(axis=1, keepdims=True) + 1e-6
    return (spread(votes, neighbours[:, :VOTERS], targets.shape[0]) @ targets).toarray()


def without(matrix: csr_array, rows: Rows) -> csr_array:
    kept = np.ones((matrix.shape[0], 1), np.float32)
    kept[rows] = 0
    result = (matrix * kept).tocsr()
    result.eliminate_zeros()
    return result


def penalised(kernel: Scores) -> Scores:
    kernel[np.diag_indices_from(kernel)] += PENALTY
    return kernel
