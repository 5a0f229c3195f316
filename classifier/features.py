"""Units as tf-idf vectors, one for each field."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, hstack, vstack

from classifier.corpus import Unit
from classifier.matrices import Rows, normalise_rows
from classifier.storage import Stored
from classifier.terms import Counts, Words

LONGEST_TEXT = 20_000
LONGEST_TITLE = 1_500
# "words", "pairs" and "letters" are read from the heading and the text together.
FIELD_WEIGHTS = {"words": 0.7, "pairs": 0.7, "heading": 0.4, "heading-letters": 0.4, "titles": 0.35}
# Set by hand: legal texts share much boilerplate, so idf counts for more than usual. Most pairs are rare anyway.
IDF_POWER = 1.4
# A term seen once links no two texts, but with fewer terms than this it may be all that a new text has to go by.
MANY_TERMS = 20_000


def wording(unit: Unit, longest: int = LONGEST_TEXT) -> str:
    """The unit's heading and text, cut where reading on costs more than it tells."""
    return f"{heading(unit)}\n{unit.text[:longest]}".strip()


def heading(unit: Unit) -> str:
    return (unit.heading or (unit.code_title if unit.whole_code else ""))[:LONGEST_TITLE]


def titles(unit: Unit) -> str:
    """What stands above an article; for a whole code, its chapters and its opening, which states its purpose."""
    above = " ".join(unit.chapters)[:LONGEST_TITLE]
    return f"{above}\n{(unit.text if unit.whole_code else unit.code_title)[:LONGEST_TITLE]}"


@dataclass(frozen=True)
class Batch:
    """Units with their vectors. Each row of each field has length one, or is empty."""

    units: Sequence[Unit]
    fields: dict[str, csr_array]

    def __len__(self) -> int:
        return len(self.units)

    def take(self, rows: Rows) -> "Batch":
        return Batch([self.units[row] for row in rows], {name: field[rows] for name, field in self.fields.items()})

    def followed_by(self, other: "Batch") -> "Batch":
        fields = {name: vstack([field, other.fields[name]], format="csr") for name, field in self.fields.items()}
        return Batch([*self.units, *other.units], fields)

    def joined(self, weights: Mapping[str, float]) -> csr_array:
        """These fields side by side, with length one. Several scorers ask for the same, so it is kept."""
        if (key := tuple(weights.items())) not in self._joined:
            weighted = [self.fields[name] * weight for name, weight in weights.items()]
            self._joined[key] = normalise_rows(hstack(weighted, format="csr"))
        return self._joined[key]

    @cached_property
    def _joined(self) -> dict[tuple, csr_array]:
        return {}

    @cached_property
    def vectors(self) -> csr_array:
        """The fields side by side; the product of two rows is their cosine."""
        return self.joined(FIELD_WEIGHTS)

    @cached_property
    def undecided(self) -> Rows:
        return np.flatnonzero([unit.topics is None for unit in self.units])

    @cached_property
    def codes(self) -> Rows:
        """A number for each unit's code."""
        return np.unique([unit.code for unit in self.units], return_inverse=True)[1]


@dataclass(frozen=True)
class TfIdf(Stored):
    """Like `TfidfTransformer`, but over hashed terms, stored as arrays, and usable without importing scikit-learn."""

    terms: NDArray[np.uint64]
    idf: NDArray[np.float32]
    sublinear_tf: bool

    @classmethod
    def fit(cls, counts: Counts, power: float) -> "TfIdf":
        texts = counts.matrix.shape[0]
        frequency = np.bincount(counts.matrix.indices, minlength=len(counts.terms))
        kept = frequency >= (2 if len(counts.terms) > MANY_TERMS else 1)
        idf = (np.log((1 + texts) / (1 + frequency[kept])) + 1) ** power
        return cls(counts.terms[kept], idf.astype(np.float32), sublinear_tf=True)

    def columns(self, terms: NDArray[np.uint64]) -> NDArray[np.int32]:
        """The column of each term, or -1."""
        at = np.searchsorted(self.terms, terms).astype(np.int32)
        found = at < len(self.terms)
        found[found] = self.terms[at[found]] == terms[found]
        return np.where(found, at, -1)

    def transform(self, counts: Counts) -> csr_array:
        ours = self.columns(counts.terms)
        known = counts.matrix[:, ours >= 0]
        columns = ours[ours >= 0][known.indices]
        weights = (1 + np.log(known.data) if self.sublinear_tf else known.data) * self.idf[columns]
        return normalise_rows(csr_array((weights, columns, known.indptr), shape=(known.shape[0], len(self.terms))))


@dataclass(frozen=True)
class Vocabulary(Stored):
    fields: dict[str, TfIdf]
    # Stands in for a unit that names no language, such as a pasted text or a topic's description.
    language: str

    @classmethod
    def fit(cls, units: Sequence[Unit]) -> tuple["Vocabulary", Batch]:
        languages = Counter(unit.language for unit in units if unit.language)
        language = max(languages, key=languages.__getitem__, default="")
        counts = _count(units, language)
        fields = {name: TfIdf.fit(field, 1 if name == "pairs" else IDF_POWER) for name, field in counts.items()}
        vocabulary = cls(fields, language)
        return vocabulary, vocabulary._transform(units, counts)

    def read(self, units: Sequence[Unit]) -> Batch:
        return self._transform(units, _count(units, self.language))

    def words(self, texts: Sequence[str], languages: Sequence[str]) -> csr_array:
        """Bare texts, as rows of the "words" field."""
        words = Words.read(texts, [language or self.language for language in languages])
        return self.fields["words"].transform(words.stems_and_pairs())

    def spellings(self, units: Sequence[Unit]) -> list[dict[int, str]]:
        """For each unit, how it spells the word in each column of the "words" field."""
        words = Words.read([wording(unit) for unit in units], [unit.language or self.language for unit in units])
        return words.spelled(self.fields["words"].columns(words.stems))

    def _transform(self, units: Sequence[Unit], counts: dict[str, Counts]) -> Batch:
        return Batch(units, {name: field.transform(counts[name]) for name, field in self.fields.items()})


def _count(units: Sequence[Unit], language: str) -> dict[str, Counts]:
    languages = [unit.language or language for unit in units]
    headings = Words.read([heading(unit) for unit in units], languages)
    texts = Words.read([wording(unit) for unit in units], languages)
    above = Words.read([titles(unit) for unit in units], languages)
    words, pairs = texts.stems_and_pairs().apart()
    return {
        "words": words,
        "pairs": pairs,
        "letters": texts.letter_runs(5),
        "heading-letters": headings.letter_runs(3, 4, 5),
        "heading": headings.stems_and_pairs(),
        "titles": above.stems_and_pairs(),
        "title-letters": above.letter_runs(5),
    }
