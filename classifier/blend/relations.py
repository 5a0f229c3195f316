"""Features from related topics: a candidate gains or loses by the unit's ridge scores for those."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.corpus import Topic
from classifier.features import Batch
from classifier.matrices import InvertedIndex, Scores, best_columns, blocks, pick, rows_within_memory, spread
from classifier.storage import Stored

MAX_SIMILAR_TOPICS = 30
# Added to a topic's count, so that one example does not make a certainty.
SMOOTHING = 2


@dataclass(frozen=True)
class TopicRelations(Stored):
    """Each table has a row and a column for every topic."""

    # How often a unit under the row's topic is also under the column's.
    cooccurrence: csr_array
    # How often the next decided unit is under the column's, and how often the previous one.
    followed_by: csr_array
    preceded_by: csr_array
    # The similarity of their descriptions.
    alike: csr_array
    # A row a topic, a column a parent.
    parents: csr_array
    # The mean number of topics of each topic's units.
    topics_per_unit: Scores

    @classmethod
    def fit(cls, truths: Sequence[csr_array], topics: Sequence[Topic], descriptions: Batch) -> list["TopicRelations"]:
        """One for each of `truths`, whose rows are decided units in reading order."""
        inverted, parts = InvertedIndex.of(descriptions.vectors), []
        for rows in blocks(len(topics), rows_within_memory(len(topics))):
            similarity = inverted.products(descriptions.vectors[rows])
            similarity[np.arange(len(rows)), rows] = 0
            best = best_columns(similarity, MAX_SIMILAR_TOPICS)
            parts.append(spread(pick(similarity, best), best, len(topics)))
        alike = vstack(parts, format="csr")
        names, parent = np.unique([topic.parent or "" for topic in topics], return_inverse=True)
        parents = spread(np.ones((len(topics), 1), np.float32), parent[:, None], len(names))

        relations = []
        for truth in truths:
            counts = truth.sum(axis=0)
            together, following = (truth.T @ truth).tocsr(), truth[:-1].T @ truth[1:]
            topics_per_unit = (together.sum(axis=1) + 1) / (counts + 1)
            together.setdiag(0)
            tables = (csr_array(table / (counts[:, None] + SMOOTHING)) for table in (together, following, following.T))
            cooccurrence, followed_by, preceded_by = tables
            relations.append(cls(cooccurrence, followed_by, preceded_by, alike, parents, topics_per_unit))
        return relations

    def scores(self, ridge: Scores) -> dict[str, Scores]:
        own = ridge.clip(0)
        return {
            "cooccurrence": own**2 @ self.cooccurrence,
            "alike": own @ self.alike,
            "siblings": own @ self.parents @ self.parents.T - own,
        }
