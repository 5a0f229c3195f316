"""Two topics that may be one: by what their units say, by being filed together, and by what experts dispute."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product

import numpy as np

from classifier.health.placement import UNRELATED
from classifier.health.study import SHORTLIST, Study, thinned
from classifier.matrices import best_columns

NEIGHBOURS = 6
FEWEST_UNITS = 3
LEAST_SAMENESS = 0.45
LEAST_OVERLAP = 0.45
EXAMPLES = 4
MOST_COMPARED = 60
# Divided by the root of the smaller topic's units, and taken off the sameness: few units may be alike by chance.
CHANCE_SAMENESS = 0.5
# Added to the units under either topic, so that a pair that has met once or twice does not count as inseparable.
OVERLAP_SMOOTHING = 4


@dataclass(frozen=True)
class Pair:
    """`topic` is the smaller, and so the one to merge into `other`."""

    topic: str
    other: str
    # What `units` counts depends on the finding: those mistaken, those filed under both, or those disputed.
    units: int
    out_of: int
    examples: list[int]
    score: float


def confused(study: Study) -> list[Pair]:
    """Pairs whose units are as like the other topic's as they are like each other, yet are rarely filed under both."""
    counts, enough = study.counts, study.counts >= FEWEST_UNITS
    # Shared units make topics akin too, and would crowd out the pairs that are sought here.
    shared = (study.by_topic @ study.truth).toarray() / np.sqrt(np.outer(counts, counts)).clip(1)
    near = best_columns(np.where(enough, study.topic_similarity - shared, UNRELATED), NEIGHBOURS)
    pairs = {(min(a, b), max(a, b)) for a in np.flatnonzero(enough).tolist() for b in near[a].tolist() if a != b}
    found = []
    for pair in sorted(pairs):
        small, large = sorted(pair, key=lambda topic: counts[topic])
        one, other = (np.setdiff1d(study.rows_of(a), study.rows_of(b)) for a, b in ((small, large), (large, small)))
        if min(len(one), len(other)) < FEWEST_UNITS:
            continue
        mistaken = np.r_[_preferring(study, one, large, small), _preferring(study, other, small, large)]
        if len(mistaken) < 2:
            continue
        size = len(one) + len(other)
        sameness = _sameness(study, thinned(one, MOST_COMPARED), thinned(other, MOST_COMPARED))
        sameness -= CHANCE_SAMENESS / np.sqrt(len(one))
        if (score := float(sameness * size / (counts[small] + counts[large]))) >= LEAST_SAMENESS:
            examples = study.ids[thinned(mistaken, EXAMPLES)].tolist()
            found.append(Pair(study.keys[small], study.keys[large], len(mistaken), size, examples, score))
    return _best_first(found)


def _preferring(study: Study, rows: np.ndarray, wrong: int, right: int) -> np.ndarray:
    """Those of the units whose shortlist has the wrong topic, and has it before the right one."""
    shortlists = study.suggested[rows, :SHORTLIST]
    return rows[((shortlists == wrong) & ~np.logical_or.accumulate(shortlists == right, axis=1)).any(axis=1)]


def _sameness(study: Study, one: np.ndarray, other: np.ndarray) -> float:
    """1 where two sets of units could be halves of one, 0 where they are unrelated."""
    similarity = study.texts.between(np.r_[one, other])
    first = np.arange(len(one) + len(other)) < len(one)
    within = (similarity.mean(first, first) + similarity.mean(~first, ~first)) / 2
    return min(similarity.mean(first, ~first) / max(within, 1e-3), 1)


def overlapping(study: Study) -> list[Pair]:
    together = (study.by_topic @ study.truth).tocoo()
    either = study.counts[together.row] + study.counts[together.col] - together.data
    scores = together.data / (either + OVERLAP_SMOOTHING)
    found = []
    for at in np.flatnonzero((together.row < together.col) & (scores >= LEAST_OVERLAP)):
        small, large = sorted((together.row[at], together.col[at]), key=lambda topic: study.counts[topic])
        shared = np.intersect1d(study.rows_of(small), study.rows_of(large))
        examples = study.ids[thinned(shared, EXAMPLES)].tolist()
        found.append(
            Pair(study.keys[small], study.keys[large], len(shared), int(either[at]), examples, float(scores[at]))
        )
    return _best_first(found)


def disputed(opinions: Mapping[int, Sequence[frozenset[str]]], counts: Mapping[str, int]) -> list[Pair]:
    """Pairs that were swapped between two decisions on one unit. `opinions` has each unit's decisions, by its id."""
    units: defaultdict[tuple[str, ...], set[int]] = defaultdict(set)
    for unit, decisions in opinions.items():
        for one, other in combinations(set(decisions), 2):
            for pair in product(one - other, other - one):
                units[tuple(sorted(pair, key=lambda key: (counts.get(key, 0), key)))].add(unit)
    return _best_first(
        [
            Pair(small, large, len(ids), counts.get(small, 0) + counts.get(large, 0), sorted(ids)[:EXAMPLES], len(ids))
            for (small, large), ids in sorted(units.items())
            if len(ids) > 1
        ]
    )


def _best_first(pairs: list[Pair]) -> list[Pair]:
    return sorted(pairs, key=lambda pair: -pair.score)
