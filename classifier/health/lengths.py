"""How accuracy depends on a unit's length."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from classifier.health.study import SHORTLIST, Study

QUANTILES = (0.2, 0.4, 0.6, 0.8, 0.95)
FEWEST_UNITS = 10
# The loss that the 2009 paper measured for its largest units.
NOTABLE_LOSS = 0.07


@dataclass(frozen=True)
class Band:
    shortest: int
    longest: int
    units: int
    first_right: float
    # A long unit has more topics, and so more ways for one suggestion to be right. This counts all that it has.
    topics_found: float


def bands(study: Study) -> list[Band]:
    words = np.array([len(unit.text.split()) for unit in study.units])
    rows = np.arange(len(words))
    hits = np.column_stack([study.truth[rows, column] for column in study.suggested[:, :SHORTLIST].T])
    found = hits.sum(axis=1) / study.truth.sum(axis=1)
    edges = np.unique([words.min(), *np.quantile(words, QUANTILES).astype(int), words.max() + 1]).tolist()
    return [
        Band(low, high - 1, int(inside.sum()), float(hits[inside, 0].mean()), float(found[inside].mean()))
        for low, high in pairwise(edges)
        if (inside := (words >= low) & (words < high)).any()
    ]


def too_long_from(measured: list[Band]) -> int | None:
    """The number of words from which every band does notably worse than the units as a whole."""
    usual = np.average([band.topics_found for band in measured], weights=[band.units for band in measured])
    limit, units = None, 0
    for band in reversed(measured):
        if band.topics_found > usual - NOTABLE_LOSS:
            break
        limit, units = band.shortest, units + band.units
    return limit if units >= FEWEST_UNITS else None
