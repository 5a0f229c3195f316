"""Cross-validation: every decided unit gets a shortlist from a model that never saw its decision."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from classifier.choices import FOLDS, Compression
from classifier.corpus import Progress, Shortlist, Topic, Unit
from classifier.folds import assign_folds
from classifier.model import train

# Given all units, and the positions of those whose decisions are hidden: the shortlists of those.
Shortlister = Callable[[Sequence[Unit], Sequence[int]], dict[int, Shortlist]]


def decided_rows(units: Sequence[Unit]) -> list[int]:
    return [row for row, unit in enumerate(units) if unit.topics is not None and not unit.support]


def split(units: Sequence[Unit], *, by_code: bool = True, folds: int = FOLDS, seed: int = 0) -> list[list[int]]:
    """The decided units' positions in folds of about equal size. A single code can only be split at random."""
    rows = decided_rows(units)
    if len(rows) < 2:
        return []
    codes = [units[row].code for row in rows]
    fold_of = assign_folds(np.array(codes if by_code and len(set(codes)) > 1 else rows), folds, seed)
    return [np.array(rows)[fold_of == fold].tolist() for fold in np.unique(fold_of)]


def trained_by(method: str, topics: Sequence[Topic], compression: Compression | None, seed: int) -> Shortlister:
    def shortlist(units: Sequence[Unit], hidden: Sequence[int]) -> dict[int, Shortlist]:
        return train(units, topics, method=method, compression=compression, seed=seed, wanted=hidden).shortlists

    return shortlist


def cross_validate(
    units: Sequence[Unit], folds: Sequence[Sequence[int]], shortlister: Shortlister, progress: Progress | None = None
) -> dict[int, Shortlist]:
    found: dict[int, Shortlist] = {}
    for done, fold in enumerate(folds, 1):
        # The units stay, undecided, as a new code's would be.
        seen = list(units)
        for row in fold:
            seen[row] = replace(units[row], topics=None)
        shortlists = shortlister(seen, fold)
        found |= {row: shortlists[row] for row in fold}
        if progress:
            progress(done / len(folds))
    return dict(sorted(found.items()))


def out_of_fold(
    units: Sequence[Unit],
    topics: Sequence[Topic],
    *,
    method: str = "blend",
    compression: Compression | None = None,
    by_code: bool = True,
    folds: int = FOLDS,
    seed: int = 0,
    progress: Progress | None = None,
) -> dict[int, Shortlist]:
    """A shortlist for every decided unit, by its position; none if fewer than two are decided."""
    held = split(units, by_code=by_code, folds=folds, seed=seed)
    return cross_validate(units, held, trained_by(method, topics, compression, seed), progress)
