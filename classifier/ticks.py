"""Which suggestions come ticked."""

import numpy as np
from scipy.sparse import csr_array

from classifier.ranking import Ranking

LIKELY = 0.5
# A topic that nearly always accompanies a ticked one is ticked with it, unless the text speaks against it.
NEARLY_ALWAYS = 0.75
PLAUSIBLE = 0.2


def find_companions(truth: csr_array) -> csr_array:
    """1 where a unit filed under the row's topic nearly always has the column's too."""
    together = (truth.T @ truth).tocoo()
    # One more in the divisor, so that two units do not make a rule.
    kept = together.data >= NEARLY_ALWAYS * (truth.sum(axis=0)[together.row] + 1)
    return csr_array((np.ones(kept.sum(), np.float32), (together.row[kept], together.col[kept])), together.shape)


def ticks(ranking: Ranking, companions: csr_array) -> np.ndarray:
    ticked = ranking.probabilities >= LIKELY
    ticked[:, 0] = True
    rows, places = np.nonzero(ticked)
    chosen = csr_array((np.ones(len(rows)), (rows, ranking.columns[rows, places])), (len(ticked), companions.shape[0]))
    accompanying = (chosen @ companions)[np.arange(len(ticked))[:, None], ranking.columns].toarray() > 0
    return ticked | (accompanying & (ranking.probabilities >= PLAUSIBLE))
