"""The one fold splitter. Callers choose the groups, which are usually codes."""

import numpy as np

from classifier.matrices import Rows


def assign_folds(groups: np.ndarray, count: int, seed: int) -> Rows:
    """A fold number for each row. A group stays whole, and there are fewer folds if there are fewer groups."""
    # Imported here, because web processes load this package to rank, and scikit-learn is slow to import.
    from sklearn.model_selection import GroupKFold

    names, numbers = np.unique(groups, return_inverse=True)
    fold_of = np.zeros(len(groups), np.intp)
    if (count := min(count, len(names))) > 1:
        # With `shuffle=True` the folds would not be balanced by size, so the groups are renumbered at random instead.
        shuffled = np.random.default_rng(seed).permutation(len(names))[numbers]
        for fold, (_, held_out) in enumerate(GroupKFold(count).split(shuffled, groups=shuffled)):
            fold_of[held_out] = fold
    return fold_of
