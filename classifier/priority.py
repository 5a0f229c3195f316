"""Which units the model would learn most from.

Doubt alone is no better a guide than chance: it favours odd units that teach nothing about the others. So doubt about
a topic counts for more the more undecided units seem to need that topic, and the fewer examples it has. Units that
lead with the same topic are then spaced out, since the first decision among them answers much of the rest.
"""

from dataclasses import dataclass, replace

import numpy as np

from classifier.matrices import Scores
from classifier.ranking import Ranking
from classifier.storage import Stored

RIVALS = 16


@dataclass(frozen=True)
class Needs(Stored):
    """What the whole index needs, so that one refreshed code takes its right place in the queue. A row a topic."""

    examples: Scores
    # About how many undecided units belong to the topic.
    demand: Scores
    # The highest worths of the units that lead with the topic.
    rivals: Scores

    @classmethod
    def of(cls, examples: Scores, ranking: Ranking | None) -> "Needs":
        needs = cls(examples, np.zeros_like(examples), np.zeros((len(examples), RIVALS), np.float32))
        if ranking:
            needs.demand[:] = needs._demand(ranking)
            worth = needs._worth(ranking)
            ahead = _ahead(ranking, worth)
            first = ahead < RIVALS
            needs.rivals[ranking.columns[first, 0], ahead[first]] = worth[first]
        return needs

    def after(self, more_examples: Scores) -> "Needs":
        return replace(self, examples=self.examples + more_examples)

    def priorities(self, ranking: Ranking) -> Scores:
        """From 0 to 1."""
        worth = self._worth(ranking)
        elsewhere = (self.rivals[ranking.columns[:, 0]] > worth[:, None]).sum(axis=1)
        spaced = worth / np.sqrt(1 + np.maximum(_ahead(ranking, worth), elsewhere))
        return spaced / (1 + spaced)

    def _demand(self, ranking: Ranking) -> Scores:
        own = np.bincount(ranking.columns.ravel(), _chances(ranking).ravel() ** 2, len(self.examples))
        return np.maximum(self.demand, own.astype(np.float32))

    def _worth(self, ranking: Ranking) -> Scores:
        need = np.sqrt(self._demand(ranking)) / (1 + self.examples)
        chances = _chances(ranking)
        doubt = chances * (1 - chances)
        return (doubt * need[ranking.columns]).sum(axis=1, dtype=np.float32)


def _chances(ranking: Ranking) -> Scores:
    """Learned probabilities feed on the queue's own choices, and drift to ever longer units with ever more topics."""
    return ranking.probabilities if ranking.first_guess is None else ranking.first_guess


def _ahead(ranking: Ranking, worth: Scores) -> np.ndarray:
    """How many units that lead with the same topic are worth more."""
    leading = ranking.columns[:, 0]
    order = np.lexsort((-worth, leading))
    ahead = np.empty_like(order)
    ahead[order] = np.arange(len(order)) - np.searchsorted(leading[order], leading[order])
    return ahead
