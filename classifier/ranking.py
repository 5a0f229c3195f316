"""What every method gives: probabilities for each unit's best topics."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from classifier.examples import Lesson
from classifier.features import Batch
from classifier.matrices import Rows, Scores


@dataclass(frozen=True)
class Ranking:
    """A row a unit, best first."""

    columns: Rows
    probabilities: Scores


class Ranker(Protocol):
    """A `Stored` dataclass, so that it is saved with its model."""

    def rank(self, batch: Batch) -> Ranking: ...


Method = Callable[[Lesson], Ranker]
