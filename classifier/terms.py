"""Texts as terms: stems, pairs of stems and runs of letters, each known by a 64-bit number."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from zlib import crc32

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.stop_words import is_stop_word
from classifier.words import has_stemmer, stems_of, words_of

# From Thai onwards in Unicode, one character can be a word or a syllable.
FIRST_SYLLABIC = "\u0e00"
# A pair holds the numbers of its two stems in its high and low halves, so pairs sort after single stems.
HALF = np.uint64(32)


@dataclass(frozen=True)
class Counts:
    """How often each term occurs: a row a text, a column for each of the sorted `terms`."""

    terms: NDArray[np.uint64]
    matrix: csr_array

    def apart(self) -> tuple["Counts", "Counts"]:
        """The single stems, and the pairs."""
        cut = np.count_nonzero(self.terms >> HALF == 0)
        return Counts(self.terms[:cut], self.matrix[:, :cut]), Counts(self.terms[cut:], self.matrix[:, cut:])


@dataclass(frozen=True)
class Words:
    """The words of several texts, end to end. Each distinct word is stemmed once."""

    spellings: list[str]
    stems: NDArray[np.uint64]
    # For each occurrence, its place in `spellings` and `stems`, and the text that it is in.
    occurrences: NDArray[np.int32]
    rows: NDArray[np.int32]
    texts: int

    @classmethod
    def read(cls, texts: Sequence[str], languages: Sequence[str]) -> "Words":
        """Function words are left out. They are told apart once for each distinct word, which is far quicker."""
        numbers = count()
        known: dict[str, dict[str, int]] = defaultdict(lambda: defaultdict(numbers.__next__))
        found = [
            np.array(list(map(known[language].__getitem__, words_of(text))), np.int32)
            for text, language in zip(texts, languages, strict=True)
        ]
        spellings: list[str] = []
        stems: list[int] = []
        places = np.full(next(numbers), -1, np.int32)
        for language, words in known.items():
            kept = [word for word in words if _is_word(word) and not is_stop_word(word, language)]
            places[[words[word] for word in kept]] = len(spellings) + np.arange(len(kept))
            spellings += kept
            stems += map(_number, _stem(kept, language))
        occurrences = places[np.concatenate([np.zeros(0, np.int32), *found])]
        rows = np.repeat(np.arange(len(found), dtype=np.int32), [len(words) for words in found])
        is_kept = occurrences >= 0
        return cls(spellings, np.array(stems, np.uint64), occurrences[is_kept], rows[is_kept], len(found))

    def spelled(self, columns: NDArray[np.int32]) -> list[dict[int, str]]:
        """For each text, how it spells the word in each column. `columns` has one for each of `stems`."""
        spellings = np.array(self.spellings, object)
        texts = np.split(self.occurrences, np.searchsorted(self.rows, np.arange(1, self.texts)))
        return [dict(zip(columns[text].tolist(), spellings[text].tolist(), strict=True)) for text in texts]

    def stems_and_pairs(self) -> Counts:
        stems = self.stems[self.occurrences]
        adjacent = self.rows[1:] == self.rows[:-1]
        pairs = (stems[:-1] << HALF | stems[1:])[adjacent]
        return _count(np.r_[stems, pairs], np.r_[self.rows, self.rows[1:][adjacent]], self.texts)

    def letter_runs(self, *lengths: int) -> Counts:
        """Runs of letters match inflections and the parts of compounds, in any language."""
        runs = [
            [_number(word[at : at + length]) for length in lengths for at in range(len(word) - length + 1)]
            for word in (f" {spelling} " for spelling in self.spellings)
        ]
        rows = np.repeat(np.arange(len(runs), dtype=np.int32), [len(word) for word in runs])
        by_word = _count(np.array([run for word in runs for run in word], np.uint64), rows, len(runs))
        ones = np.ones(len(self.rows), np.float32)
        words = csr_array((ones, (self.rows, self.occurrences)), shape=(self.texts, len(runs)))
        return Counts(by_word.terms, words @ by_word.matrix)


def split(text: str) -> list[str]:
    """The words that can tell a subject: no numbers or single letters."""
    return [word for word in words_of(text) if _is_word(word)]


def _is_word(word: str) -> bool:
    return not word[0].isdigit() and (len(word) > 1 or word >= FIRST_SYLLABIC)


def _stem(words: list[str], language: str) -> list[str]:
    stems = stems_of(words, language)
    # Without a stemmer, the first letters of a word drop most endings.
    return stems if has_stemmer(language) else [stem[:6] for stem in stems]


def _number(term: str) -> int:
    return crc32(term.encode())


def _count(terms: NDArray[np.uint64], rows: NDArray[np.int32], texts: int) -> Counts:
    distinct, columns = np.unique(terms, return_inverse=True)
    places = rows, columns.astype(np.int32)
    return Counts(distinct, csr_array((np.ones(len(terms), np.float32), places), shape=(texts, len(distinct))))
