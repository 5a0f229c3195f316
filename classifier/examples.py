"""What a method learns from."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from classifier.choices import Compression
from classifier.corpus import Progress, Topic, Unit
from classifier.features import Batch, Vocabulary
from classifier.folds import assign_folds
from classifier.matrices import Rows


@dataclass(frozen=True)
class Examples:
    """Decided units. Every score matrix has one column for each of `topics`, in this order."""

    batch: Batch
    # A row a unit, a column a topic; 1 where the unit is filed. A unit with no topic has an empty row.
    truth: csr_array
    topics: Sequence[Topic]
    # Every topic, including the branches that cannot be filed in.
    tree: Sequence[Topic]
    # A row a topic: its label and description, read as if they were a unit.
    descriptions: Batch
    seed: int
    compression: Compression

    def __len__(self) -> int:
        return len(self.batch)

    def take(self, rows: Rows) -> "Examples":
        return replace(self, batch=self.batch.take(rows), truth=self.truth[rows])

    def folds(self, count: int) -> Iterator[tuple[Rows, Rows]]:
        """Rows to fit on and rows to hold out. A code stays whole, unless there are too few codes."""
        groups = self.batch.codes if len(np.unique(self.batch.codes)) >= count else np.arange(len(self))
        fold = assign_folds(groups, count, self.seed)
        fold[[unit.support for unit in self.batch.units]] = -1
        for held in np.unique(fold[fold >= 0]):
            if (fold != held).any():
                yield np.flatnonzero(fold != held), np.flatnonzero(fold == held)


@dataclass(frozen=True)
class TrainingSet:
    """A whole index: the examples, and the undecided units around them."""

    examples: Examples
    everything: Batch
    # Where each example is in `everything`.
    decided: Rows
    vocabulary: Vocabulary
    progress: Progress


def describe(topics: Sequence[Topic], tree: Sequence[Topic]) -> list[Unit]:
    labels = {topic.key: topic.label for topic in tree}
    return [
        Unit(
            code="",
            heading=", ".join([topic.label, *topic.synonyms]),
            text=topic.description,
            # With its own label, so that it matches the title of an act or chapter on that subject.
            chapters=(labels.get(topic.parent or "", ""), topic.label),
            topics=frozenset([topic.key]),
            support=True,
            embedding=topic.embedding,
        )
        for topic in topics
    ]


def is_description(unit: Unit) -> bool:
    return unit.support and not unit.code


def truth_of(units: Sequence[Unit], keys: Sequence[str]) -> csr_array:
    """Topics that are not among `keys`, such as retired ones, are left out."""
    column = {key: at for at, key in enumerate(keys)}
    filed = [(row, column[key]) for row, unit in enumerate(units) for key in unit.topics or () if key in column]
    rows, columns = np.array(sorted(filed), np.int32).reshape(-1, 2).T
    return csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(len(units), len(keys)))
