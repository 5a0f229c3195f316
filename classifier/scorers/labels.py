"""Likeness to each topic's label and description. TopicDemand no decisions, so a new index has shortlists at once."""

from dataclasses import dataclass

from scipy.sparse import csr_array

from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Scores, products
from classifier.storage import Stored


@dataclass(frozen=True)
class LabelScorer(Stored):
    descriptions: csr_array

    @classmethod
    def fit(cls, examples: Examples) -> "LabelScorer":
        return cls(examples.descriptions.vectors)

    def score(self, batch: Batch) -> Scores:
        return products(batch.vectors, self.descriptions)
