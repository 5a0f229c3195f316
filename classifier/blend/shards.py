"""Which examples each topic is learned from. One solve over all of them is cubic, so a large index is cut up."""

from collections.abc import Sequence

import numpy as np
from scipy.sparse import csr_array

from classifier.corpus import Topic
from classifier.features import Batch
from classifier.matrices import InvertedIndex, Rows, blocks, heaviest, normalise_rows, rows_within_memory

# Up to this size, every topic is learned from every example.
MAX_EXAMPLES = 7000
# Beyond it, neighbouring topics share a shard: their own examples, and the others most easily taken for them.
OWN_EXAMPLES = 1800
SHARD_EXAMPLES = 3000
CENTROID_TERMS = 200
# In a tree with more topics than this, those without a decision are in no shard.
MAX_TOPICS = 1000


def plan(samples: Batch, truth: csr_array, topics: Sequence[Topic], seed: int) -> list[tuple[Rows, Rows]]:
    """The rows and the topic columns of each shard.

    Most topics of a large thesaurus have no decision. They are left out, so that the work follows the decisions.
    """
    by_topic = truth.T.tocsr()
    has_decision = np.diff(by_topic.indptr) > 1
    solved = np.flatnonzero(has_decision | (len(topics) <= MAX_TOPICS))
    if len(rows := np.r_[solved, len(topics) : len(samples)]) <= MAX_EXAMPLES:
        return [(rows, solved)] if len(solved) else []
    order = solved[np.argsort([topics[column].parent or "" for column in solved.tolist()], kind="stable")]
    filled = np.cumsum(np.diff(by_topic.indptr)[order].clip(max=OWN_EXAMPLES)) // OWN_EXAMPLES
    groups = np.split(order, np.flatnonzero(np.diff(filled)) + 1)

    vectors = samples.joined({"words": 1, "pairs": 1})
    centroids = InvertedIndex.of(heaviest(normalise_rows(by_topic @ vectors), CENTROID_TERMS))
    similarities = np.empty((len(groups), len(samples)), np.float32)
    for rows in blocks(len(samples), rows_within_memory(len(topics))):
        similarity = centroids.products(vectors[rows])
        similarities[:, rows] = [similarity[:, group].max(axis=1) for group in groups]

    random = np.random.default_rng(seed)
    shards = []
    for group, close in zip(groups, similarities, strict=True):
        own = np.unique(np.concatenate([_sample(by_topic[[column]].indices, random) for column in group]))
        close[by_topic[group].indices] = -1
        others = np.argsort(-close, kind="stable")[: max(SHARD_EXAMPLES - len(own), SHARD_EXAMPLES - OWN_EXAMPLES)]
        shards.append((np.union1d(own, others), group))
    return shards


def _sample(rows: Rows, random: np.random.Generator) -> Rows:
    """The first row is the topic's description, which is always kept."""
    return np.r_[rows[:1], random.permutation(rows[1:])[: OWN_EXAMPLES - 1]]
