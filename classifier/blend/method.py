"""Ridge regression over decisions and descriptions."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import solve
from scipy.sparse import csr_array, vstack

from classifier.calibration import calibrated
from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Scores, products
from classifier.storage import Stored


@dataclass(frozen=True)
class RidgeScorer(Stored):
    vectors: csr_array
    weights: Scores

    @classmethod
    def fit(cls, examples: Examples) -> "RidgeScorer":
        vectors = vstack([examples.batch.vectors, examples.descriptions.vectors], format="csr")
        truth = np.vstack([examples.truth.toarray(), np.eye(len(examples.topics), dtype=np.float32)])
        kernel = products(vectors, vectors)
        kernel[np.diag_indices_from(kernel)] += 0.5
        return cls(vectors, solve(kernel, truth / np.sqrt(truth.sum(axis=1, keepdims=True).clip(1)), assume_a="pos"))

    def score(self, batch: Batch) -> Scores:
        similar = products(batch.vectors, self.vectors)
        return similar @ self.weights + similar[:, -self.weights.shape[1] :] / 2


fit_blend = calibrated(RidgeScorer.fit)
