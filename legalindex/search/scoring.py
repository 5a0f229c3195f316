"""Scoring articles by their words: BM25, closeness, and feedback from the best matches.

The constants were fitted on the training constitutions; `benchmarks/search` measures them on the others.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from django.db.models.functions import Left

from classifier.stop_words import stop_words_of
from legalindex.hints import listed
from legalindex.search.concepts import Concept, Query
from legalindex.search.matching import wordings_with
from legalindex.search.matrix import Library, Mask, Postings, Rows, Scores, best_rows
from legalindex.search.models import SearchText
from legalindex.search.terms import GAP, terms_of

K1, B, IDF_POWER = 0.8, 0.75, 1.2
# What the parts of a typed compound count for, and two typed words that stand side by side.
PART_WEIGHT, PAIR_WEIGHT = 0.4, 0.3
CHECKED_FOR_PAIRS = 60
FEEDBACK_ARTICLES, FEEDBACK_CANDIDATES, FEEDBACK_TERMS = 15, 70, 25
FEEDBACK_K1, FEEDBACK_B = 1.2, 0.5
# An article's say in the feedback is its score to this power.
FEEDBACK_POWER = 3
READ_CHARACTERS = 20_000


@dataclass(frozen=True)
class WordScores:
    """A value for each row of the library."""

    # 0 where an article has none of the words, and at most 1.
    scores: Scores
    has_all: Mask
    has_quoted: Mask


class Text(NamedTuple):
    language: str
    # In order, without stop words.
    terms: list[str]


class TextReader:
    """Reads the terms of the few articles that are looked at closely, each only once."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._read: dict[int, Text] = {}

    def read(self, rows: Rows) -> list[Text]:
        wordings = self._library.wordings[rows].tolist()
        unread = SearchText.objects.filter(pk__in=listed(set(wordings) - self._read.keys()))
        for pk, language, terms in unread.values_list("pk", "language", Left("terms", READ_CHARACTERS)):
            stop_terms = _stop_terms(language)
            self._read[pk] = Text(language, [term for term in terms.split() if term not in stop_terms])
        # An import may have been reversed meanwhile.
        return [self._read.get(pk, Text("", [])) for pk in wordings]


def score_words(library: Library, query: Query, reader: TextReader) -> WordScores:
    scores = np.zeros(library.size)
    has_all, has_quoted = np.zeros(library.size, bool), np.zeros(library.size, bool)
    pairs: dict[tuple[str, str], float] = {}
    for language in library.totals.keys() & query.concepts.keys():
        concepts = query.concepts[language]
        found, quoted = np.zeros(library.size, np.int16), np.zeros(library.size, np.int16)
        # Or an English question would find the odd "the" in Dutch acts, where that word is rare.
        trust = query.familiarity[language] ** 2
        weights = []
        for concept in concepts:
            rows, weight = _add_concept(scores, library, concept, language, trust * concept.weight)
            weights.append(weight)
            found[rows] += 1
            quoted[rows] += concept.required
        has_all |= found == len(concepts)
        has_quoted |= quoted == sum(concept.required for concept in concepts)
        for (first, second), both in zip(pairwise(concepts), pairwise(weights), strict=True):
            pairs |= {(one, other): min(both) for one in _own_terms(first) for other in _own_terms(second)}
    if pairs:
        best = best_rows(scores, CHECKED_FOR_PAIRS)
        for row, text in zip(best, reader.read(best), strict=True):
            counts = Counter(filter(pairs.__contains__, pairwise(text.terms)))
            scores[row] += PAIR_WEIGHT * sum(pairs[pair] * n / (n + K1) for pair, n in counts.items())
    return WordScores(scaled(scores) * max(query.familiarity.values()) ** 2, has_all, has_quoted)


def typical_terms(library: Library, texts: Sequence[Text], weights: Iterable[float]) -> dict[str, float]:
    """The terms that these texts share and that are rare elsewhere, each with a weight."""
    shared = defaultdict[str, float](float)
    language_of = {}
    for text, weight in zip(texts, weights, strict=True):
        # Stop words are about half of a text.
        damping = FEEDBACK_K1 * (1 - FEEDBACK_B + FEEDBACK_B * 2 * len(text.terms) / library.mean_length)
        for term, count in Counter(text.terms).items():
            shared[term] += weight * count / (count + damping)
            language_of[term] = text.language
    candidates = _heaviest(shared, FEEDBACK_CANDIDATES)
    weighted = {term: share * library.term_idf(term, language_of[term]) for term, share in candidates.items()}
    return _heaviest(weighted, FEEDBACK_TERMS)


def feedback_terms(library: Library, scores: Scores, reader: TextReader) -> dict[str, float]:
    """The words in which the best matches speak of the subject, which a question seldom has all of."""
    best = best_rows(scores, FEEDBACK_ARTICLES)
    return typical_terms(library, reader.read(best), (scores[best] ** FEEDBACK_POWER).tolist())


def score_terms(library: Library, terms: Mapping[str, float]) -> Scores:
    scores = np.zeros(library.size)
    for term, weight in terms.items():
        postings = library.postings(term)
        scores[postings.rows] += weight * _saturated(library, postings, FEEDBACK_K1, FEEDBACK_B)
    return scaled(scores)


def scaled(scores: Scores) -> Scores:
    return scores / (scores.max(initial=0) or 1)


def _add_concept(scores: Scores, library: Library, concept: Concept, language: str, trust: float) -> tuple[Rows, float]:
    """Returns the rows that have the concept, and the weight that it was given."""
    postings = _postings(library, concept)
    rows = postings.rows
    weight = trust * library.idf(len(rows), language) ** IDF_POWER
    scores[rows] += weight * _saturated(library, postings, K1, B)
    if concept.parts:
        parts = [_add_concept(scores, library, part, language, trust * PART_WEIGHT)[0] for part in concept.parts]
        rows = np.union1d(rows, np.flatnonzero(np.bincount(np.concatenate(parts)) == len(parts)))
    return rows, weight


def _postings(library: Library, concept: Concept) -> Postings:
    if concept.phrase:
        # A phrase is taken to occur as often as its rarest word.
        (rows, counts), *others = sorted(map(library.postings, concept.phrase), key=lambda each: len(each.rows))
        candidates = rows
        for other in others:
            candidates = candidates[np.isin(candidates, other.rows)]
        kept = np.isin(library.wordings[rows], wordings_with(concept.phrase, library.wordings[candidates].tolist()))
        return Postings(rows[kept], counts[kept])
    each = [(library.postings(term), weight) for term, weight in concept.terms.items()]
    if len(each) == 1:
        return each[0][0]
    weighted = np.concatenate([postings.counts * weight for postings, weight in each])
    totals = np.bincount(np.concatenate([postings.rows for postings, _weight in each]), weighted)
    rows = np.flatnonzero(totals)
    return Postings(rows, totals[rows].astype(np.float64, copy=False))


def _saturated(library: Library, postings: Postings, k1: float, b: float) -> Scores:
    """BM25's term frequency: repeats and long texts count for less."""
    rows, counts = postings
    return counts / (counts + k1 * (1 - b) + k1 * b / library.mean_length * library.lengths[rows])


def _own_terms(concept: Concept) -> list[str]:
    return [term for term, weight in concept.terms.items() if weight == 1]


def _heaviest(weights: Mapping[str, float], count: int) -> dict[str, float]:
    return {term: weights[term] for term in nlargest(count, weights, key=weights.__getitem__)}


@lru_cache
def _stop_terms(language: str) -> frozenset[str]:
    return frozenset([GAP, *terms_of(stop_words_of(language), language)])
