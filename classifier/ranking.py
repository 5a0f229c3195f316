"""What every method gives: probabilities for each unit's best topics."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from classifier.examples import TrainingSet
from classifier.features import Batch
from classifier.matrices import Rows, Scores


@dataclass(frozen=True)
class Ranking:
    """A row a unit, best first."""

    columns: Rows
    probabilities: Scores
    # For each unit's first few topics, where the method can say why: see `Suggestion`.
    words: Sequence[Sequence[tuple[str, ...]]] = ()
    similar: Sequence[Sequence[tuple[str, ...]]] = ()
    # The same topics' probabilities before any learned stage, where the method has such stages.
    base_probabilities: Scores | None = None


class Ranker(Protocol):
    """A `Stored` dataclass, so that it is saved with its model."""

    def rank(self, batch: Batch) -> Ranking:
        """Rank the batch's undecided units, of which there is at least one. The decided ones are their context."""

    def updated(self, decided: Batch) -> "Ranker":
        """A ranker that has also learned from these decisions, as far as that can be done in a moment."""


@dataclass(frozen=True)
class FitResult:
    ranker: Ranker
    # Some of the examples, and how each was ranked without its own decision.
    held_out: tuple[Rows, Ranking] | None = None


Method = Callable[[TrainingSet], FitResult]
