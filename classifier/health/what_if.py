"""The accuracy that another tree would have, beside that of a random change of the same size.

The suggestions stay as they were and only the grouping of topics changes, so the answer comes at once.
"""

from collections import Counter
from dataclasses import dataclass
from heapq import nsmallest

import numpy as np

from classifier.health.predictions import NOWHERE, Numbers, Predictions

DRAWS = 30
# A random counterpart of a class is one of this many that are nearest to it in size.
PEERS = 8


@dataclass(frozen=True)
class Estimate:
    before: float
    after: float
    by_chance: float

    @property
    def gain_in_points(self) -> float:
        """Beyond what any change of this size would bring."""
        return 100 * (self.after - self.by_chance)


def estimate(predictions: Predictions, before: Numbers, after: Numbers) -> Estimate:
    draw = np.random.default_rng(0)
    sizes = predictions.sizes(before)
    moved = (before != after) & (after != NOWHERE)
    joining = moved & np.isin(after, list(sizes))
    steps = [
        (joining & (before == old) & (after == new), peers(sizes, new, without=old) or [new])
        for old, new in sorted(set(zip(before[joining].tolist(), after[joining].tolist(), strict=True)))
    ]
    in_use = np.unique(predictions.filed)
    founded = after[in_use][(moved & ~joining)[in_use]]
    outcomes = []
    for _ in range(DRAWS):
        random = np.where(after == NOWHERE, NOWHERE, before)
        # Topics that join a class join a random one instead. A new class gets as many topics, taken at random.
        for members, classes in steps:
            random[members] = classes[draw.integers(len(classes))]
        random[draw.choice(in_use, len(founded), replace=False)] = founded
        outcomes.append(predictions.accuracy(random))
    return Estimate(predictions.accuracy(before), predictions.accuracy(after), float(np.mean(outcomes)))


def peers(sizes: Counter[int], like: int, *, without: int = NOWHERE) -> list[int]:
    others = (other for other in sizes if other not in (like, without))
    return nsmallest(PEERS, others, key=lambda other: abs(sizes[other] - sizes[like]))
