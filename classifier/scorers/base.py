"""The scorer interface. A new method is a module with one such class, and a line in `classifier.methods`."""

from collections.abc import Callable
from typing import Protocol

from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Scores


class Scorer(Protocol):
    """A frozen `Stored` dataclass, so that it can be saved and shared between threads."""

    def score(self, batch: Batch) -> Scores:
        """A row a unit and a column a topic, all finite. Higher is a better fit, on any scale."""


# Given at least one example with a topic. Some topics may have no example, and some may have them all.
Fit = Callable[[Examples], Scorer]
