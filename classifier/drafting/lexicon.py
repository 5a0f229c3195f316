"""The words of a sample of units, against which any text can be weighed."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from classifier.corpus import Unit
from classifier.features import heading
from classifier.matrices import Scores, normalise_rows
from classifier.terms import Words

# An article states its subject early. Reading twice as far made the clusters no purer.
OPENING = 1_500
HEADING_WEIGHT = 0.3


@dataclass(frozen=True)
class Lexicon:
    """A column for each stem."""

    stems: NDArray[np.uint64]
    idf: Scores
    # By a word in lower case. Function words and numbers are absent.
    columns: dict[str, int]
    # A row for each unit of the sample, which is not zero where its heading, opening or own chapter has the stem.
    occurrences: csr_array

    @classmethod
    def fit(cls, units: Sequence[Unit]) -> "Lexicon":
        texts = ["\n".join([*_own_chapter(unit), heading(unit), unit.text[:OPENING]]) for unit in units]
        # Outer chapters come after the units, only so that their words are known.
        outer = sorted({(title, unit.language) for unit in units for title in unit.chapters})
        languages = [*(unit.language for unit in units), *(language for _title, language in outer)]
        words = Words.read([*texts, *(title for title, _language in outer)], languages)
        stems = np.unique(words.stems)
        occurrences = _counts(words, stems)[: len(units)]
        frequency = np.bincount(occurrences.indices, minlength=len(stems))
        idf = np.log((1 + len(units)) / frequency.clip(1)).astype(np.float32)
        columns = dict(zip(words.spellings, np.searchsorted(stems, words.stems).tolist(), strict=True))
        return cls(stems, idf, columns, occurrences)

    def wordings(self, units: Sequence[Unit]) -> csr_array:
        """Without chapter titles, which would group articles by their act's layout instead of by their subject."""
        openings = self._tf_idf([unit.text[:OPENING] for unit in units], units)
        return normalise_rows(openings + HEADING_WEIGHT * self._tf_idf([heading(unit) for unit in units], units))

    def chapters(self, units: Sequence[Unit]) -> csr_array:
        return self._tf_idf(["\n".join(unit.chapters)[:OPENING] for unit in units], units)

    def _tf_idf(self, texts: Sequence[str], units: Sequence[Unit]) -> csr_array:
        counts = _counts(Words.read(texts, [unit.language for unit in units]), self.stems)
        counts.data = (1 + np.log(counts.data)) * self.idf[counts.indices]
        return normalise_rows(counts)


def _own_chapter(unit: Unit) -> tuple[str, ...]:
    return () if unit.whole_code else unit.chapters[-1:]


def _counts(words: Words, stems: NDArray[np.uint64]) -> csr_array:
    known = np.isin(words.stems, stems)[words.occurrences]
    places = words.rows[known], np.searchsorted(stems, words.stems)[words.occurrences[known]]
    return csr_array((np.ones(known.sum(), np.float32), places), shape=(words.texts, len(stems)))
