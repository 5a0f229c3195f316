"""The papers' bag of words: tf-idf over the stems of a text and of the titles above it."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from classifier.features import Batch, TfIdf, wording
from classifier.matrices import Rows
from classifier.reasons import Reasons, Why, heaviest_words
from classifier.storage import Stored
from classifier.terms import Counts, Words

# The 2009 paper keeps words that occur five times. Fewer examples than this cannot spare any word.
ENOUGH_TO_PRUNE = 50
LEAST_OCCURRENCES = 5
# Stop words are told by how widespread they are, which needs no list for each language.
STOP_WORD_SHARE = 0.6


@dataclass(frozen=True)
class Bag(Stored):
    tfidf: TfIdf
    language: str

    @classmethod
    def fit(cls, batch: Batch) -> tuple["Bag", csr_array]:
        language = Counter(unit.language for unit in batch.units).most_common(1)[0][0]
        counts = _count(_words(batch, language))
        frequency = np.bincount(counts.matrix.indices, minlength=len(counts.terms))
        kept = (counts.matrix.sum(axis=0) >= LEAST_OCCURRENCES) & (frequency <= STOP_WORD_SHARE * len(batch))
        if len(batch) < ENOUGH_TO_PRUNE or not kept.any():
            kept = frequency > 0
        # Plain idf and raw counts. Adding one keeps a word that is in every example from vanishing.
        idf = np.log((len(batch) + 1) / frequency[kept]).astype(np.float32)
        tfidf = TfIdf(counts.terms[kept], idf, sublinear_tf=False)
        return cls(tfidf, language), tfidf.transform(counts)

    def read(self, batch: Batch) -> csr_array:
        return self.tfidf.transform(_count(_words(batch, self.language)))

    def why(self, batch: Batch, weights: csr_array) -> Why:
        """For a linear model with these weights, a row a topic."""

        def reasons(columns: Rows) -> Reasons:
            vectors, spellings = self.spelled(batch)
            return Reasons(heaviest_words(vectors, weights, columns, spellings), [])

        return reasons

    def spelled(self, batch: Batch) -> tuple[csr_array, list[dict[int, str]]]:
        """The vectors, and how each unit spells the word in each column."""
        words = _words(batch, self.language)
        return self.tfidf.transform(_count(words)), words.spelled(self.tfidf.columns(words.stems))


def _words(batch: Batch, language: str) -> Words:
    texts = [" ".join([unit.code_title, *unit.chapters, wording(unit)]) for unit in batch.units]
    return Words.read(texts, [unit.language or language for unit in batch.units])


def _count(words: Words) -> Counts:
    stems, columns = np.unique(words.stems, return_inverse=True)
    places = words.rows.astype(np.int32), columns[words.occurrences].astype(np.int32)
    ones = np.ones(len(words.rows), np.float32)
    return Counts(terms=stems, matrix=csr_array((ones, places), (words.texts, len(stems))))
