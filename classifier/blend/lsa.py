"""Latent semantic analysis (a truncated SVD of tf-idf passages) of the index's own text, decided or not.

Two units can be about one thing and share no telling word. A pretrained model knows that better, but this needs none.
"""

from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.examples import TrainingSet
from classifier.features import Batch, wording
from classifier.matrices import Rows, Scores, normalise_rows
from classifier.storage import Stored

COMPONENTS = 200
# Words go together if they share passages of this many characters.
PASSAGE_LENGTH = 600
MIN_PASSAGES = 2 * COMPONENTS
MAX_PASSAGES = 20_000
MAX_WORDS = 20_000
HEADING_WEIGHT = 0.7


@dataclass(frozen=True)
class Lsa(Stored):
    # The columns of the "words" field that were kept, and each one's loadings on the components.
    words: Rows
    loadings: NDArray[np.float16]
    # From the columns of the "heading" field to those rows.
    headings: csr_array

    @classmethod
    def fit(cls, training_set: TrainingSet) -> "Lsa | None":
        """None if there is too little text."""
        from sklearn.utils.extmath import randomized_svd

        vocabulary, seed = training_set.vocabulary, training_set.examples.seed
        units = [*training_set.everything.units, *training_set.examples.descriptions.units]
        places = [(unit, start) for unit in units for start in range(0, len(wording(unit)), PASSAGE_LENGTH)]
        if len(places) < MIN_PASSAGES:
            return None
        places = Random(seed).sample(places, min(len(places), MAX_PASSAGES))
        texts = [wording(unit)[start : start + PASSAGE_LENGTH] for unit, start in places]
        passages = vocabulary.words(texts, [unit.language for unit, _ in places])
        frequency = np.bincount(passages.indices, minlength=passages.shape[1])
        words = np.sort(np.argsort(-frequency, kind="stable")[:MAX_WORDS])
        if len(words) < COMPONENTS:
            return None
        _, singular_values, components = randomized_svd(passages[:, words], COMPONENTS, n_iter=2, random_state=seed)
        loadings = components.T * singular_values**0.5
        # Halfway to equal lengths, so that common words do not drown the others.
        loadings /= np.linalg.norm(loadings, axis=1, keepdims=True).clip(1e-6) ** 0.5
        columns = vocabulary.fields["heading"].columns(vocabulary.fields["words"].terms[words])
        found = np.flatnonzero(columns >= 0)
        shape = len(vocabulary.fields["heading"].terms), len(words)
        headings = csr_array((np.ones(len(found), np.float32), (columns[found], found)), shape=shape)
        return cls(words, loadings.astype(np.float16), headings)

    def transform(self, batch: Batch) -> Scores:
        """A row a unit, a column a component."""
        heading = normalise_rows(batch.fields["heading"] @ self.headings)
        return (batch.fields["words"][:, self.words] + HEADING_WEIGHT * heading) @ self._loadings

    @cached_property
    def _loadings(self) -> Scores:
        return np.ascontiguousarray(self.loadings, np.float32)
