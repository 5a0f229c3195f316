"""Kernel ridge regression. Unlike `KernelRidge`, one inverse gives the exact fit without any fold of the examples."""

import numpy as np
from scipy.linalg import inv, solve

from classifier.matrices import Rows, Scores


def dual_coefficients(gram: Scores, targets: Scores, alpha: float) -> Scores:
    """Overwrites `gram`."""
    gram[np.diag_indices_from(gram)] += alpha
    return solve(gram, targets, assume_a="pos")


def regularised_inverse(gram: Scores, alpha: float) -> Scores:
    """Its product with the targets is the dual coefficients. Overwrites `gram`, transposed to spare a copy."""
    gram[np.diag_indices_from(gram)] += alpha
    return inv(gram.T, assume_a="pos", overwrite_a=True, check_finite=False).T


def held_out_residuals(inverse: Scores, coefficients: Scores, rows: Rows) -> Scores:
    """The targets of `rows` minus what a fit without them would predict, from the fit on all examples."""
    return np.linalg.solve(inverse[np.ix_(rows, rows)], coefficients[rows])
