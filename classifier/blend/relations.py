"""What topics say about each other. A candidate gains or loses by the unit's scores for related topics."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.corpus import Topic
from classifier.features import Batch
from classifier.matrices import Postings, Scores, best_columns, blocks, pick, spread
from classifier.storage import Stored

MOST_ALIKE = 30


@dataclass(frozen=True)
class Relations(Stored):
    """Each table has a row and a column for every topic."""

    # How often a unit under the row's topic is also under the column's.
    company: csr_array
    # How often the next decided unit is under the column's, and how often the previous one.
    sequels: csr_array
    preludes: csr_array
    # The likeness of their descriptions.
    alike: csr_array
    # A row a topic, a column a parent.
    parents: csr_array
    # The mean number of topics of each topic's units.
    breadth: Scores

    @classmethod
    def fit(cls, truths: Sequence[csr_array], topics: Sequence[Topic], descriptions: Batch) -> list["Relations"]:
        """One for each of `truths`, whose rows are decided units in reading order."""
        postings, parts = Postings.of(descriptions.vectors), []
        for rows in blocks(len(topics)):
            likeness = postings.products(descriptions.vectors[rows])
            likeness[np.arange(len(rows)), rows] = 0
            best = best_columns(likeness, MOST_ALIKE)
            parts.append(spread(pick(likeness, best), best, len(topics)))
        alike = vstack(parts, format="csr")
        names, parent = np.unique([topic.parent or "" for topic in topics], return_inverse=True)
        parents = spread(np.ones((len(topics), 1), np.float32), parent[:, None], len(names))

        relations = []
        for truth in truths:
            counts = truth.sum(axis=0)[:, None] + 2
            together, following = (truth.T @ truth).tocsr(), truth[:-1].T @ truth[1:]
            breadth = (together.sum(axis=1) + 1) / (counts[:, 0] - 1)
            together.setdiag(0)
            company, sequels, preludes = (csr_array(table / counts) for table in (together, following, following.T))
            relations.append(cls(company, sequels, preludes, alike, parents, breadth))
        return relations

    def scores(self, ridge: Scores) -> dict[str, Scores]:
        own = ridge.clip(0)
        return {
            "company": own**2 @ self.company,
            "alike": own @ self.alike,
            "siblings": own @ self.parents @ self.parents.T - own,
        }
