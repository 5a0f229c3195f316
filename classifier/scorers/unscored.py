"""A place in the ranking for topics that a method has nothing to say about, such as those without examples."""

from dataclasses import dataclass

import numpy as np

from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Scores
from classifier.reasons import Why
from classifier.scorers.base import Fit, Scorer, explained
from classifier.scorers.labels import LabelScorer
from classifier.storage import Stored

UNSCORED = -np.inf
# Such a topic lies below the lowest score by a gap, and by up to this span more the less its description fits.
GAP, SPAN = 0.01, 0.1


@dataclass(frozen=True)
class Completed(Stored):
    """Topics that `scorer` leaves `UNSCORED` follow all others, in order of likeness to their descriptions."""

    scorer: Scorer
    labels: LabelScorer

    def score(self, batch: Batch) -> Scores:
        return self.explained(batch)[0]

    def explained(self, batch: Batch) -> tuple[Scores, Why]:
        scores, why = explained(self.scorer, batch)
        scored = scores > UNSCORED
        lowest = np.where(scored, scores, scores.max(initial=0)).min(axis=1, keepdims=True)
        following = lowest - GAP - SPAN * (1 - self.labels.score(batch))
        return np.where(scored, scores, following).astype(np.float32), why


def completed(fit: Fit) -> Fit:
    def fit_completed(examples: Examples) -> Completed:
        return Completed(fit(examples), LabelScorer.fit(examples))

    return fit_completed
