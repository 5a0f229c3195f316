"""Which units the model would learn most from."""

import numpy as np

from classifier.matrices import Scores
from classifier.ranking import Ranking


def priorities(ranking: Ranking, examples: Scores) -> Scores:
    """From 0 to 1. `examples` counts the decided units of each topic."""
    best = ranking.columns[:, 0]
    doubt = 1 - ranking.probabilities[:, 0]
    order = np.lexsort((-doubt, best))
    ahead = np.empty(len(best))
    ahead[order] = np.arange(len(best)) - np.searchsorted(best[order], best[order])
    return doubt / np.sqrt(1 + ahead + examples[best])
