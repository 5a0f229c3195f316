"""Which words go together, learned from the index's own text, decided or not.

Two units can be about one thing and share no telling word. A pretrained model knows that better, but this needs none.
"""

from dataclasses import dataclass
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.examples import Lesson
from classifier.features import Batch, wording
from classifier.matrices import Rows, Scores, unit_rows
from classifier.storage import Stored

THEMES = 200
# Words go together if they share passages of this many characters.
PASSAGE = 600
FEWEST_PASSAGES = 2 * THEMES
MOST_PASSAGES = 20_000
MOST_WORDS = 20_000
HEADING = 0.7


@dataclass(frozen=True)
class Themes(Stored):
    """Latent semantic analysis."""

    # The columns of the "words" field that have a part in the themes, and a row of parts for each.
    words: Rows
    parts: NDArray[np.float16]
    # From the columns of the "heading" field to those rows.
    headings: csr_array

    @classmethod
    def learn(cls, lesson: Lesson) -> "Themes | None":
        """None if there is too little text."""
        from sklearn.utils.extmath import randomized_svd

        vocabulary, seed = lesson.vocabulary, lesson.examples.seed
        units = [*lesson.everything.units, *lesson.examples.descriptions.units]
        places = [(unit, start) for unit in units for start in range(0, len(wording(unit)), PASSAGE)]
        if len(places) < FEWEST_PASSAGES:
            return None
        places = Random(seed).sample(places, min(len(places), MOST_PASSAGES))
        texts = [wording(unit)[start : start + PASSAGE] for unit, start in places]
        passages = vocabulary.words(texts, [unit.language for unit, _ in places])
        frequency = np.bincount(passages.indices, minlength=passages.shape[1])
        words = np.sort(np.argsort(-frequency, kind="stable")[:MOST_WORDS])
        if len(words) < THEMES:
            return None
        _, strengths, themes = randomized_svd(passages[:, words], THEMES, n_iter=2, random_state=seed)
        parts = themes.T * strengths**0.5
        # Halfway to equal lengths, so that common words do not drown the others.
        parts /= np.linalg.norm(parts, axis=1, keepdims=True).clip(1e-6) ** 0.5
        columns = vocabulary.fields["heading"].columns(vocabulary.fields["words"].terms[words])
        found = np.flatnonzero(columns >= 0)
        shape = len(vocabulary.fields["heading"].terms), len(words)
        headings = csr_array((np.ones(len(found), np.float32), (columns[found], found)), shape=shape)
        return cls(words, parts.astype(np.float16), headings)

    def of(self, batch: Batch) -> Scores:
        """A row a unit, a column a theme."""
        words = batch.fields["words"][:, self.words] + HEADING * unit_rows(batch.fields["heading"] @ self.headings)
        return words @ self._parts

    @cached_property
    def _parts(self) -> Scores:
        return np.ascontiguousarray(self.parts, np.float32)
