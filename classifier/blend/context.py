"""What the rest of a code says about a unit. Neighbours share topics, and most topics are dealt with only once."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from scipy.sparse import csr_array, diags_array

from classifier.blend.panel import Signals, join_signals
from classifier.blend.relations import Relations
from classifier.corpus import Unit
from classifier.matrices import Rows, Scores, pick

# Fewer units than this are an excerpt, and tell nothing of what a code holds elsewhere.
SMALLEST_CODE = 8
# A longer code is read in stretches, which bounds the memory.
LONGEST_STRETCH = 3000


def read_context(
    units: Sequence[Unit], filed: csr_array, columns: Rows, chances: Scores, relations: Relations
) -> tuple[Rows, Signals]:
    """Signals for the undecided units that stand in a code, and their places among all the undecided.

    `filed` has a row for each of `units`; `columns` and `chances` have one for each undecided unit.
    """
    undecided = np.array([unit.topics is None for unit in units])
    place = np.cumsum(undecided) - 1
    places, parts = [], []
    for rows in _codes(units):
        if len(rows) >= SMALLEST_CODE and undecided[rows].any():
            own = place[rows[undecided[rows]]]
            chapters = np.cumsum([units[row].chapters != units[row - 1].chapters for row in rows])
            parts.append(_read_code(filed[rows], undecided[rows], chapters, columns[own], chances[own], relations))
            places.append(own)
    return (np.concatenate(places), join_signals(parts)) if parts else (np.arange(0), {})


def _codes(units: Sequence[Unit]) -> Iterator[Rows]:
    for code, run in groupby(range(len(units)), lambda row: units[row].code):
        # Pasted texts have no code, and nothing to do with each other.
        if code:
            rows = np.fromiter(run, np.intp)
            yield from np.array_split(rows, 1 + len(rows) // LONGEST_STRETCH)


def _read_code(
    filed: csr_array, undecided: np.ndarray, chapters: Rows, columns: Rows, chances: Scores, relations: Relations
) -> Signals:
    topics, local = np.unique(columns, return_inverse=True)
    own = np.flatnonzero(undecided)
    known = filed[:, topics].toarray()
    beliefs = known.copy()
    beliefs[own[:, None], local] = chances

    def around(reach: int) -> Scores:
        offsets = [step for step in range(-2 * reach, 2 * reach + 1) if 0 < abs(step) < len(beliefs)]
        window = diags_array([np.exp(-abs(step) / reach) for step in offsets], offsets=offsets, shape=(len(known),) * 2)
        return window.astype(np.float32) @ beliefs / reach

    def earlier(table: Scores) -> Scores:
        return np.pad(table[:-1], ((1, 0), (0, 0)))

    def later(table: Scores) -> Scores:
        return np.pad(table[1:], ((0, 1), (0, 0)))

    starts = np.flatnonzero(np.diff(chapters, prepend=-1))
    chapter = chapters - chapters[0]
    in_chapter = np.add.reduceat(beliefs, starts)[chapter] - beliefs
    before = earlier(np.maximum.accumulate(beliefs))
    after = later(np.maximum.accumulate(beliefs[::-1])[::-1])
    shares = beliefs / (beliefs.sum(axis=1, keepdims=True) + 0.3)
    tables = {
        "usual sequel": earlier(shares) @ relations.sequels[topics][:, topics],
        "usual prelude": later(shares) @ relations.preludes[topics][:, topics],
        "previous": earlier(beliefs),
        "next": later(beliefs),
        "close by": around(2),
        "further off": around(8),
        "chapter": in_chapter / np.bincount(chapter)[chapter, None],
        "best before": before,
        "best after": after,
        "best elsewhere": np.maximum(before, after),
        "all elsewhere": np.log1p((beliefs.sum(axis=0) - beliefs).clip(0)),
        "share of topic": beliefs / (beliefs.sum(axis=0) + 0.02),
        "filed next door": earlier(known) + later(known),
    }
    signals = {name: np.sqrt(pick(table[own], local).clip(0)) for name, table in tables.items()}
    return signals | {
        "behind best elsewhere": np.log((chances + 0.01) / (signals["best elsewhere"] ** 2 + 0.01)),
        "filed elsewhere": np.log1p(known.sum(axis=0))[local],
        "share decided": np.full(columns.shape, 1 - undecided.mean(), np.float32),
    }
