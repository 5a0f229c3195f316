"""A linear support vector machine for each topic, over the text and the chapter and code titles."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Scores, products
from classifier.storage import Stored

# Most weights are nearly zero, and dropping them keeps a model with thousands of topics small.
SMALLEST_WEIGHT = 0.005


@dataclass(frozen=True)
class SvmScorer(Stored):
    weights: csr_array
    intercepts: Scores

    @classmethod
    def fit(cls, examples: Examples) -> "SvmScorer":
        # Slow to import, and not needed to use a trained model.
        from sklearn.svm import LinearSVC

        vectors, truth = examples.batch.vectors.astype(np.float64), examples.truth.tocsc()
        rows, intercepts = [], []
        for column in range(truth.shape[1]):
            filed = truth[:, [column]].toarray().ravel() > 0
            if filed.all() or not filed.any() or not vectors.nnz:
                rows.append(csr_array((1, vectors.shape[1]), dtype=np.float32))
                intercepts.append(1.0 if filed.all() else -2.0)
                continue
            machine = LinearSVC(dual=True, tol=0.1, random_state=examples.seed).fit(vectors, filed)
            rows.append(csr_array(machine.coef_ * (abs(machine.coef_) > SMALLEST_WEIGHT), dtype=np.float32))
            intercepts.append(machine.intercept_[0])
        return cls(vstack(rows, format="csr"), np.array(intercepts, np.float32))

    def score(self, batch: Batch) -> Scores:
        return products(batch.vectors, self.weights) + self.intercepts
