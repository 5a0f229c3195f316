"""Scorers that look for a few telling terms, which a cosine loses in a long article with several topics."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, hstack

from classifier.features import Batch
from classifier.matrices import Scores, ones_like
from classifier.storage import Stored

WEAKEST_RULE = 0.05


@dataclass(frozen=True)
class Keywords(Stored):
    """Each table has a row a term and a column a topic."""

    # The share of the examples with a term that are filed under a topic.
    rules: csr_array
    # A word's share of a topic's label, and of its description.
    labels: csr_array
    descriptions: csr_array

    @staticmethod
    def terms(batch: Batch) -> csr_array:
        return hstack([batch.fields["words"], batch.fields["pairs"]], format="csr")

    @staticmethod
    def find_rules(by_term: csr_array, truth: csr_array) -> csr_array:
        """`by_term` has a 1 for each term (row) in each example (column)."""
        rules = by_term @ truth
        examples = by_term @ (np.diff(truth.indptr) > 0).astype(np.float32)
        # Two more in the divisor, so that one example does not make a certainty.
        rules.data /= np.repeat(examples + 2, np.diff(rules.indptr))
        rules.data[rules.data < WEAKEST_RULE] = 0
        rules.eliminate_zeros()
        return rules

    def scores(self, batch: Batch) -> dict[str, Scores]:
        terms, words = self.terms(batch), ones_like(batch.fields["words"])
        used = np.flatnonzero(np.bincount(terms.indices))
        terms, squares = terms[:, used], self.rules[used].power(2)
        return {
            "strongest rules": (ones_like(terms) @ squares.power(2)).toarray() ** 0.25,
            "weighted rules": (terms @ squares).toarray() ** 0.5,
            "label found": (words @ self.labels).toarray(),
            "description found": (words @ self.descriptions).toarray(),
        }
