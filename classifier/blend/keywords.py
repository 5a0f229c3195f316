"""Scorers that look for a few telling terms, which a cosine loses in a long article with several topics."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, hstack

from classifier.features import Batch, Vocabulary
from classifier.matrices import Scores, ones_like
from classifier.storage import Stored

# A rule is P(topic | term). The smoothing is added to the term's count, so that one example does not make a certainty.
MIN_RULE_CONFIDENCE, RULE_SMOOTHING = 0.05, 2


@dataclass(frozen=True)
class KeywordScorers(Stored):
    """Each table has a row a term and a column a topic."""

    # The share of the examples with a term that are filed under a topic.
    rules: csr_array
    # A word's share of a topic's label and of its description, and a run of letters' share of its label.
    labels: csr_array
    descriptions: csr_array
    label_letters: csr_array
    # As `labels`, for the words of a heading.
    label_headings: csr_array
    # As `label_letters`, for the titles of the act and its chapters. Runs of letters find a label inside a compound.
    label_titles: csr_array

    @classmethod
    def fit(
        cls, truths: Sequence[csr_array], samples: Batch, descriptions: Batch, vocabulary: Vocabulary
    ) -> list["KeywordScorers"]:
        """One for each of `truths`, which have a row for each unit of `samples`."""
        by_term = ones_like(_terms(samples)).T.tocsr()
        bare = [replace(unit, text="", chapters=(unit.heading,)) for unit in descriptions.units]
        labels = vocabulary.read(bare).fields
        fields = [labels["words"], descriptions.fields["words"]]
        fields += [labels[name] for name in ("letters", "heading", "title-letters")]
        shares = [field.power(2).T.tocsr() for field in fields]
        return [cls(_rules(by_term, truth), *shares) for truth in truths]

    def scores(self, batch: Batch) -> dict[str, Scores]:
        def found(field: str, shares: csr_array) -> Scores:
            return (ones_like(batch.fields[field]) @ shares).toarray()

        terms = _terms(batch)
        used = np.flatnonzero(np.bincount(terms.indices))
        terms, squares = terms[:, used], self.rules[used].power(2)
        return {
            # The 4-norm of the rules that apply, which is a soft maximum, and their 2-norm weighted by tf-idf.
            "strongest rules": (ones_like(terms) @ squares.power(2)).toarray() ** 0.25,
            "weighted rules": (terms @ squares).toarray() ** 0.5,
            "label found": found("words", self.labels),
            "description found": found("words", self.descriptions),
            "label's letters found": found("letters", self.label_letters),
            "label found in heading": found("heading", self.label_headings),
            "label's letters found in titles": found("title-letters", self.label_titles),
        }


def _terms(batch: Batch) -> csr_array:
    return hstack([batch.fields["words"], batch.fields["pairs"]], format="csr")


def _rules(by_term: csr_array, truth: csr_array) -> csr_array:
    rules = by_term @ truth
    examples = by_term @ (np.diff(truth.indptr) > 0).astype(np.float32)
    rules.data /= np.repeat(examples + RULE_SMOOTHING, np.diff(rules.indptr))
    rules.data[rules.data < MIN_RULE_CONFIDENCE] = 0
    rules.eliminate_zeros()
    return rules
