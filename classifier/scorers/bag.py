"""The papers' bag of words: tf-idf over the stems of a text and of the titles above it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.features import Batch, wording
from classifier.matrices import Rows, unit_rows
from classifier.reasons import Reasons, Why, heaviest_words
from classifier.storage import Stored
from classifier.terms import Words

# The 2009 paper keeps words that occur five times. Fewer examples than this cannot spare any word.
ENOUGH_TO_PRUNE = 50
LEAST_OCCURRENCES = 5
# Stop words are told by how widespread they are, which needs no list for each language.
STOP_WORD_SHARE = 0.6


@dataclass(frozen=True)
class Bag(Stored):
    stems: NDArray[np.uint64]
    rarity: NDArray[np.float32]
    language: str

    @classmethod
    def fit(cls, batch: Batch) -> tuple["Bag", csr_array]:
        language = Counter(unit.language for unit in batch.units).most_common(1)[0][0]
        words = _words(batch, language)
        stems = np.unique(words.stems)
        counts = _count(words, stems)
        spread = np.bincount(counts.indices, minlength=len(stems))
        kept = (counts.sum(axis=0) >= LEAST_OCCURRENCES) & (spread <= STOP_WORD_SHARE * len(batch))
        if len(batch) < ENOUGH_TO_PRUNE or not kept.any():
            kept = spread > 0
        # Adding one keeps a word that is in every example from vanishing.
        bag = cls(stems[kept], np.log((len(batch) + 1) / spread[kept]).astype(np.float32), language)
        return bag, bag._weigh(counts[:, kept])

    def read(self, batch: Batch) -> csr_array:
        return self._weigh(_count(_words(batch, self.language), self.stems))

    def why(self, batch: Batch, weights: csr_array) -> Why:
        """For a linear model with these weights, a row a topic."""

        def reasons(columns: Rows) -> Reasons:
            vectors, spellings = self.spelled(batch)
            return Reasons(heaviest_words(vectors, weights, columns, spellings), [])

        return reasons

    def spelled(self, batch: Batch) -> tuple[csr_array, list[dict[int, str]]]:
        """The vectors, and how each unit spells the word in each column."""
        words = _words(batch, self.language)
        return self._weigh(_count(words, self.stems)), words.spelled(_columns(words, self.stems))

    def _weigh(self, counts: csr_array) -> csr_array:
        return unit_rows(csr_array(counts * self.rarity))


def _words(batch: Batch, language: str) -> Words:
    texts = [" ".join([unit.code_title, *unit.chapters, wording(unit)]) for unit in batch.units]
    return Words.read(texts, [unit.language or language for unit in batch.units])


def _columns(words: Words, stems: NDArray[np.uint64]) -> NDArray[np.int32]:
    return np.where(np.isin(words.stems, stems), np.searchsorted(stems, words.stems), -1).astype(np.int32)


def _count(words: Words, stems: NDArray[np.uint64]) -> csr_array:
    columns = _columns(words, stems)[words.occurrences]
    columns, rows = columns[columns >= 0], words.rows[columns >= 0]
    return csr_array((np.ones(len(columns), np.float32), (rows, columns)), (words.texts, len(stems)))
