"""Features from the rest of a unit's code: neighbours share topics, and most topics are dealt with only once."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from scipy.sparse import csr_array, diags_array

from classifier.blend.base_scorers import Features, join_features
from classifier.blend.relations import TopicRelations
from classifier.corpus import Unit
from classifier.matrices import Rows, Scores, pick

# Fewer units than this are an excerpt, and tell nothing of what a code holds elsewhere.
MIN_CODE_UNITS = 8
# A longer code is read in stretches, which bounds the memory.
MAX_STRETCH_UNITS = 3000
# The scales, in units, of the two exponential windows over a unit's neighbours.
NEAR_WINDOW, WIDE_WINDOW = 2, 8
# Added to divisors, so that a ratio of tiny probabilities stays small.
UNIT_SMOOTHING, TOPIC_SMOOTHING, RATIO_SMOOTHING = 0.3, 0.02, 0.01


def context_features(
    units: Sequence[Unit], filed: csr_array, columns: Rows, probabilities: Scores, relations: TopicRelations
) -> tuple[Rows, Features]:
    """Features for the undecided units that stand in a code, and their places among all the undecided.

    `filed` has a row for each of `units`; `columns` and `probabilities` have one for each undecided unit.
    """
    undecided = np.array([unit.topics is None for unit in units])
    place = np.cumsum(undecided) - 1
    places, parts = [], []
    for rows in _codes(units):
        if len(rows) >= MIN_CODE_UNITS and undecided[rows].any():
            own = place[rows[undecided[rows]]]
            chapters = np.cumsum([units[row].chapters != units[row - 1].chapters for row in rows])
            predicted = columns[own], probabilities[own]
            parts.append(_code_features(filed[rows], undecided[rows], chapters, *predicted, relations))
            places.append(own)
    return (np.concatenate(places), join_features(parts)) if parts else (np.arange(0), {})


def _codes(units: Sequence[Unit]) -> Iterator[Rows]:
    for code, run in groupby(range(len(units)), lambda row: units[row].code):
        # Pasted texts have no code, and nothing to do with each other.
        if code:
            rows = np.fromiter(run, np.intp)
            yield from np.array_split(rows, 1 + len(rows) // MAX_STRETCH_UNITS)


def _code_features(
    filed: csr_array,
    undecided: np.ndarray,
    chapters: Rows,
    columns: Rows,
    probabilities: Scores,
    relations: TopicRelations,
) -> Features:
    topics, local = np.unique(columns, return_inverse=True)
    own = np.flatnonzero(undecided)
    known = filed[:, topics].toarray()
    # A row a unit, a column a topic: the decision where there is one, and otherwise the predicted probability.
    soft_labels = known.copy()
    soft_labels[own[:, None], local] = probabilities

    def window_sum(scale: int) -> Scores:
        offsets = [step for step in range(-2 * scale, 2 * scale + 1) if 0 < abs(step) < len(soft_labels)]
        window = diags_array([np.exp(-abs(step) / scale) for step in offsets], offsets=offsets, shape=(len(known),) * 2)
        return window.astype(np.float32) @ soft_labels / scale

    def earlier(table: Scores) -> Scores:
        return np.pad(table[:-1], ((1, 0), (0, 0)))

    def later(table: Scores) -> Scores:
        return np.pad(table[1:], ((0, 1), (0, 0)))

    starts = np.flatnonzero(np.diff(chapters, prepend=-1))
    chapter = chapters - chapters[0]
    in_chapter = np.add.reduceat(soft_labels, starts)[chapter] - soft_labels
    before = earlier(np.maximum.accumulate(soft_labels))
    after = later(np.maximum.accumulate(soft_labels[::-1])[::-1])
    shares = soft_labels / (soft_labels.sum(axis=1, keepdims=True) + UNIT_SMOOTHING)
    tables = {
        "usual sequel": earlier(shares) @ relations.followed_by[topics][:, topics],
        "usual prelude": later(shares) @ relations.preceded_by[topics][:, topics],
        "previous": earlier(soft_labels),
        "next": later(soft_labels),
        "close by": window_sum(NEAR_WINDOW),
        "further off": window_sum(WIDE_WINDOW),
        "chapter": in_chapter / np.bincount(chapter)[chapter, None],
        "best before": before,
        "best after": after,
        "best elsewhere": np.maximum(before, after),
        "all elsewhere": np.log1p((soft_labels.sum(axis=0) - soft_labels).clip(0)),
        "share of topic": soft_labels / (soft_labels.sum(axis=0) + TOPIC_SMOOTHING),
        "filed next door": earlier(known) + later(known),
    }
    features = {name: np.sqrt(pick(table[own], local).clip(0)) for name, table in tables.items()}
    best_elsewhere = features["best elsewhere"] ** 2
    return features | {
        "behind best elsewhere": np.log((probabilities + RATIO_SMOOTHING) / (best_elsewhere + RATIO_SMOOTHING)),
        "filed elsewhere": np.log1p(known.sum(axis=0))[local],
        "share decided": np.full(columns.shape, 1 - undecided.mean(), np.float32),
    }
