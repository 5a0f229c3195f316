"""The scorer interface. A new method is a module with one such class, and a line in `classifier.methods`."""

from collections.abc import Callable
from typing import Protocol, runtime_checkable

from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Scores
from classifier.reasons import Reasons, Why


class Scorer(Protocol):
    """A frozen `Stored` dataclass, so that it can be saved and shared between threads."""

    def score(self, batch: Batch) -> Scores:
        """A row a unit and a column a topic, all finite. Higher is a better fit, on any scale."""


@runtime_checkable
class Explaining(Protocol):
    """A scorer whose scores can be traced to words or to single examples."""

    def explained(self, batch: Batch) -> tuple[Scores, Why]: ...


def explained(scorer: Scorer, batch: Batch) -> tuple[Scores, Why]:
    if isinstance(scorer, Explaining):
        return scorer.explained(batch)
    return scorer.score(batch), lambda columns: Reasons([], [])


# Given at least one example with a topic. Some topics may have no example, and some may have them all.
Fit = Callable[[Examples], Scorer]
