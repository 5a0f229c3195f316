"""Active learning: which units the model would learn most from.

Plain uncertainty sampling is no better than chance here: it favours odd units that teach nothing about the others. So
uncertainty about a topic is weighted up if many undecided units seem to need the topic, and if it has few examples.
Units with the same first suggestion are then spaced out, since one decision among them answers much of the rest.
"""

from dataclasses import dataclass, replace

import numpy as np

from classifier.matrices import Scores
from classifier.ranking import Ranking
from classifier.storage import Stored

# How many of the highest utilities are kept for each topic. Set by hand.
TOP_UTILITIES = 16


@dataclass(frozen=True)
class TopicDemand(Stored):
    """What the whole index needs, so that one refreshed code takes its right place in the queue. A row a topic."""

    examples: Scores
    # About how many undecided units belong to the topic.
    demand: Scores
    # The highest utilities among the units whose first suggestion is the topic.
    top_utilities: Scores

    @classmethod
    def of(cls, examples: Scores, ranking: Ranking | None) -> "TopicDemand":
        fitted = cls(examples, np.zeros_like(examples), np.zeros((len(examples), TOP_UTILITIES), np.float32))
        if ranking:
            fitted.demand[:] = fitted._demand(ranking)
            utility = fitted._utility(ranking)
            ahead = _rank_within_topic(ranking, utility)
            first = ahead < TOP_UTILITIES
            fitted.top_utilities[ranking.columns[first, 0], ahead[first]] = utility[first]
        return fitted

    def after(self, more_examples: Scores) -> "TopicDemand":
        return replace(self, examples=self.examples + more_examples)

    def priorities(self, ranking: Ranking) -> Scores:
        """From 0 to 1."""
        utility = self._utility(ranking)
        elsewhere = (self.top_utilities[ranking.columns[:, 0]] > utility[:, None]).sum(axis=1)
        spaced = utility / np.sqrt(1 + np.maximum(_rank_within_topic(ranking, utility), elsewhere))
        return spaced / (1 + spaced)

    def _demand(self, ranking: Ranking) -> Scores:
        own = np.bincount(ranking.columns.ravel(), _probabilities(ranking).ravel() ** 2, len(self.examples))
        return np.maximum(self.demand, own.astype(np.float32))

    def _utility(self, ranking: Ranking) -> Scores:
        need = np.sqrt(self._demand(ranking)) / (1 + self.examples)
        probabilities = _probabilities(ranking)
        uncertainty = probabilities * (1 - probabilities)
        return (uncertainty * need[ranking.columns]).sum(axis=1, dtype=np.float32)


def _probabilities(ranking: Ranking) -> Scores:
    """FitResult probabilities feed on the queue's own choices, and drift to ever longer units with ever more topics."""
    return ranking.probabilities if ranking.base_probabilities is None else ranking.base_probabilities


def _rank_within_topic(ranking: Ranking, utility: Scores) -> np.ndarray:
    """How many units with the same first suggestion have a higher utility."""
    leading = ranking.columns[:, 0]
    order = np.lexsort((-utility, leading))
    ahead = np.empty_like(order)
    ahead[order] = np.arange(len(order)) - np.searchsorted(leading[order], leading[order])
    return ahead
