"""Groups of units that could be topics: within one topic, as a split, and among those that fit none."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.linalg import eigh
from scipy.spatial.distance import squareform

from classifier.corpus import Unit
from classifier.features import wording
from classifier.health.study import DESCRIPTION_WEIGHT, SUBJECT_FIELDS, PairSimilarities, Study, thinned
from classifier.matrices import Rows, blocks, products
from classifier.stop_words import is_stop_word
from classifier.terms import split

FEWEST_UNITS = 4
LEAST_SEPARATION = 0.55
LEAST_COSINE = 0.25
MOST_MISFITS = 2000
MOST = 20
WORDS = 6
EXAMPLES = 3
FEWEST_TO_SPLIT = 10
K_MEANS_ROUNDS = 6
# Added to a word's shares of the units, so that a very rare word does not seem the most telling.
SHARE_SMOOTHING = 0.01
# Words that begin with the same letters, this many, are taken for forms of one word.
FORM_LETTERS = 5
# A half of this many units counts half, since so few may stand apart by chance.
HALF_SMOOTHING = 3
# The part of a split's score that depends on its halves coming from the same codes.
SHARED_CODES_WEIGHT = 0.25
# A unit fits no topic if its best score is below this quantile of the filed units'.
MISFIT_QUANTILE = 0.1


@dataclass(frozen=True)
class Group:
    units: int
    words: list[str]
    # The most typical first.
    examples: list[int]


@dataclass(frozen=True)
class Split:
    topic: str
    groups: list[Group]
    score: float


class Namer:
    """Finds the words that many units of a group have and few others do."""

    def __init__(self, background: Sequence[Unit]) -> None:
        self._usual = self._shares(background)

    def words(self, units: Sequence[Unit], against: Sequence[Unit] = ()) -> list[str]:
        shares, rival = self._shares(units), self._shares(against)

        def telling(word: str) -> float:
            elsewhere = max(self._usual[word], rival[word])
            return shares[word] * float(np.log((shares[word] + SHARE_SMOOTHING) / (elsewhere + SHARE_SMOOTHING)))

        # One form of each word is enough.
        forms: dict[str, str] = {}
        for word in sorted(sorted(shares), key=telling, reverse=True)[: 3 * WORDS]:
            forms.setdefault(word[:FORM_LETTERS], word)
        return list(forms.values())[:WORDS]

    @staticmethod
    def _shares(units: Sequence[Unit]) -> Counter:
        counts = Counter(
            word for unit in units for word in set(split(wording(unit))) if not is_stop_word(word, unit.language)
        )
        return Counter({word: count / len(units) for word, count in counts.items()})


def splits(study: Study, namer: Namer) -> list[Split]:
    halved = []
    for topic in np.flatnonzero((study.counts >= FEWEST_TO_SPLIT) & ~study.outline.is_branch):
        rows = thinned(study.rows_of(topic))
        similarity = study.texts.between(rows)
        score, half = max(
            ((_separation(similarity, half, study.texts.folds[rows]), half) for half in _halvings(similarity)),
            key=lambda scored: scored[0],
        )
        if score >= LEAST_SEPARATION:
            halved.append((score, topic, rows, half, [similarity.to(side)[side] for side in (half, ~half)]))
    found = []
    for score, topic, rows, half, typicality in sorted(halved, key=lambda each: -each[0])[:MOST]:
        sides = [rows[side][np.argsort(-typical)] for side, typical in zip((half, ~half), typicality, strict=True)]
        units = [[study.units[row] for row in side] for side in sides]
        groups = [
            Group(round(len(side) * study.counts[topic] / len(rows)), words, study.ids[side[:EXAMPLES]].tolist())
            for side, words in zip(sides, (namer.words(*units), namer.words(*units[::-1])), strict=True)
        ]
        found.append(Split(study.keys[topic], sorted(groups, key=lambda group: -group.units), score))
    return found


def _halvings(similarity: PairSimilarities) -> list[np.ndarray]:
    """k-means with two clusters, started from each of the first two principal components."""
    lengths = np.sqrt(np.diag(similarity.products).clip(1e-9))
    cosines = similarity.products / lengths / lengths[:, None]
    centred = cosines - cosines.mean(axis=0) - cosines.mean(axis=1)[:, None] + cosines.mean()
    halvings = []
    for direction in eigh(centred, subset_by_index=[len(centred) - 2, len(centred) - 1])[1].T:
        half = direction > 0
        for _ in range(K_MEANS_ROUNDS):
            if half.all() or not half.any():
                break
            nearness = [(similarity.to(side), side) for side in (half, ~half)]
            one, other = (near / np.sqrt(max(near[side].mean(), 1e-6)) for near, side in nearness)
            half = one > other
        halvings.append(half)
    return halvings or [np.zeros(len(centred), bool)]


def _separation(similarity: PairSimilarities, half: np.ndarray, codes: Rows) -> float:
    smaller = int(min(half.sum(), (~half).sum()))
    one, other = similarity.mean(half, half), similarity.mean(~half, ~half)
    if smaller < FEWEST_UNITS or min(one, other) <= 1e-3:
        return 0
    apart = 1 - max(similarity.mean(half, ~half) / np.sqrt(one * other), 0)
    # Two subjects are treated in the same codes. Two ways of wording one subject are not.
    here, there = set(codes[half]), set(codes[~half])
    shared = len(here & there) / min(len(here), len(there))
    evidence = smaller / (smaller + HALF_SMOOTHING)
    return float(apart * evidence * (1 - SHARED_CODES_WEIGHT * (1 - shared)))


def homeless(study: Study, namer: Namer, ids: Sequence[int], units: Sequence[Unit]) -> list[Group]:
    """Among unfiled units: those decided as having no topic, and those that fit worse than nine in ten filed ones."""
    if len(units) < FEWEST_UNITS:
        return []
    texts, filed = study.texts, study.counts > 0
    batch = texts.vocabulary.read(units)
    weights, descriptions = texts.inverse @ study.truth[:, filed], study.descriptions[filed]
    fit = np.empty(len(units))
    for rows in blocks(len(units)):
        vectors = batch.vectors[rows]
        scores = products(vectors, texts.vectors) @ weights + DESCRIPTION_WEIGHT * products(vectors, descriptions)
        fit[rows] = scores.max(axis=1)
    fit[[unit.topics is not None for unit in units]] = -np.inf
    fits_badly = fit < np.quantile(study.best_scores, MISFIT_QUANTILE)
    misfits = np.argsort(fit, kind="stable")[: min(MOST_MISFITS, fits_badly.sum())]
    if len(misfits) < FEWEST_UNITS:
        return []
    # Read afresh, since the words of a subject that no topic has may be in no filed unit.
    subjects = texts.vocabulary.fit([units[row] for row in misfits])[1].joined(SUBJECT_FIELDS)
    cosines = products(subjects, subjects)
    tree = linkage(squareform((1 - cosines).clip(0), checks=False), "average")
    labels = fcluster(tree, 1 - LEAST_COSINE, "distance")
    found = []
    for label, size in Counter(labels.tolist()).most_common(MOST):
        if size >= FEWEST_UNITS:
            members = np.flatnonzero(labels == label)
            typical = misfits[members[np.argsort(-cosines[np.ix_(members, members)].sum(axis=1))]]
            words = namer.words([units[row] for row in typical])
            found.append(Group(size, words, [ids[row] for row in typical[:EXAMPLES]]))
    return found
