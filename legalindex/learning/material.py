"""All units and topics of an index, as the classifier takes them."""

from dataclasses import dataclass

from classifier import corpus
from legalindex.jobs.kinds import Progress
from legalindex.learning.embeddings import embed, with_embeddings
from legalindex.learning.examples import (
    classifier_topics,
    classifier_units,
    partial_examples,
    support_units,
    units_to_file,
)
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of


@dataclass(frozen=True)
class Material:
    # The index's own units, whose keys are their ids, and then what is only learned from.
    units: list[corpus.Unit]
    topics: list[corpus.Topic]
    embedder: str

    @classmethod
    def of(cls, index: Index, embedder: str = "") -> "Material":
        tree = tree_of(index)
        own = units_to_file(index)
        units = [*classifier_units(tree, own).values(), *partial_examples(tree, own), *support_units(tree)]
        return cls(units, classifier_topics(tree), embedder)._with_cached_embeddings()

    @property
    def unembedded(self) -> list[corpus.Unit | corpus.Topic]:
        items: list[corpus.Unit | corpus.Topic] = [*self.topics, *self.units]
        return [item for item in items if item.embedding is None] if self.embedder else []

    def embedded(self, progress: Progress) -> "Material":
        """Waits for the embeddings that are missing, which the worker's training never does."""
        if not (missing := self.unembedded):
            return self
        embed(self.embedder, missing, progress)
        return self._with_cached_embeddings()

    def _with_cached_embeddings(self) -> "Material":
        units, topics = with_embeddings(self.embedder, self.units), with_embeddings(self.embedder, self.topics)
        return Material(units, topics, self.embedder)
