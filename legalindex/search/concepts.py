"""What a reader typed, as the things to look for in each language."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

from classifier.stop_words import is_stop_word
from classifier.words import UNSPACED, fold, words_of
from legalindex.search.terms import Phrase, term_of, terms_of
from legalindex.search.vocabulary import Vocabulary

MAX_QUERY_LENGTH = 300
# Each is a query of the database. Further ones that are not in quotes are left out.
MAX_PHRASES = 16
# What a compound counts for, where one of its parts was typed.
COMPOUND_WEIGHT = 0.5
# The shortest words that are corrected for one typo, and for two.
SHORTEST_WITH_TYPOS = (5, 9)
# A question has everyday words that no law has, and these are often a letter or two from another: "fired", "fixed".
QUESTION_WORDS, SHORTEST_WITH_TYPOS_IN_A_QUESTION = 4, (8,)
_QUOTES = re.compile('["“”„«»]')
_UNSPACED = re.compile(f"[{UNSPACED}]")
_RUNS = re.compile(f"[{UNSPACED}]+|[^{UNSPACED}]+")


class Piece(NamedTuple):
    """A word, or words that must stand in a row."""

    words: tuple[str, ...]
    quoted: bool = False


@dataclass(frozen=True)
class Concept:
    """One piece of a query in one language."""

    # The terms that count as the word, each with its weight. Empty for a phrase.
    terms: Mapping[str, float]
    phrase: Phrase = ()
    # For a compound: an article that has all its parts has it too.
    parts: tuple["Concept", ...] = ()
    required: bool = False
    # More than 1 where it was typed more than once.
    weight: float = 1

    def forms(self) -> Iterator[Phrase]:
        """Everything in a text that shows this concept or a part of it."""
        yield from [self.phrase] if self.phrase else [(term,) for term in self.terms]
        for part in self.parts:
            yield from part.forms()


@dataclass(frozen=True)
class Query:
    # By language.
    concepts: dict[str, list[Concept]]
    # By language, the share of the typed words that it has.
    familiarity: dict[str, float]
    # The word that was searched for, by the unknown word that was typed.
    corrections: dict[str, str]


def pieces_of(typed: str) -> list[Piece]:
    """Each run of words in quotes, and each other word. No sign has any other meaning."""
    pieces = []
    for at, part in enumerate(_QUOTES.split(typed[:MAX_QUERY_LENGTH])):
        if at % 2:
            pieces.append(Piece(tuple(words_of(part)), quoted=True))
        else:
            pieces += [Piece(words) for chunk in part.split() for run in _RUNS.findall(chunk) for words in _split(run)]
    pieces = [piece for piece in pieces if piece.words]
    surplus = [piece for piece in dict.fromkeys(pieces) if len(piece.words) > 1 and not piece.quoted][MAX_PHRASES:]
    return [piece for piece in pieces if piece not in surplus]


def interpret(pieces: list[Piece], vocabularies: Mapping[str, Vocabulary]) -> Query:
    loose = list(dict.fromkeys(piece.words[0] for piece in pieces if len(piece.words) == 1 and not piece.quoted))
    known = {language: {word for word in loose if _is_known(word, each)} for language, each in vocabularies.items()}
    corrections = {}
    shortest = SHORTEST_WITH_TYPOS if len(loose) < QUESTION_WORDS else SHORTEST_WITH_TYPOS_IN_A_QUESTION
    for word in loose:
        max_typos = sum(len(word) >= length for length in shortest) if word.isalpha() else 0
        is_known = any(word in words for words in known.values())
        if max_typos and not is_known and (meant := _correction(word, max_typos, vocabularies)):
            corrections[word] = meant
    corrected = [
        piece if piece.quoted else Piece(tuple(corrections.get(w, w) for w in piece.words)) for piece in pieces
    ]
    concepts, familiarity = {}, {}
    for language, vocabulary in vocabularies.items():
        telling = [piece for piece in corrected if not _is_stop_word(piece, language)] or corrected
        concept_of = {piece: _concept(piece, vocabulary) for piece in set(telling)}
        found = [concept_of[piece] for piece in telling]
        distinct = [concept for at, concept in enumerate(found) if concept not in found[:at]]
        concepts[language] = [replace(concept, weight=math.sqrt(found.count(concept))) for concept in distinct]
        familiar = len(known[language]) + sum(map(vocabulary.knows, corrections.values()))
        familiarity[language] = (1 + familiar) / (1 + len(loose))
    return Query(concepts, familiarity, corrections)


def _split(run: str) -> list[tuple[str, ...]]:
    words = words_of(run)
    if _UNSPACED.match(run) and len(words) > 1:
        # Nothing shows where the words end, so each pair of characters stands in for one.
        return list(pairwise(words))
    # "4.1.1" and "2-bis" are one thing, while "l'acqua" should also find "dell'acqua".
    if any(map(str.isdigit, run)):
        return [tuple(words)]
    return [(word,) for word in words if len(word) > 1 or len(words) == 1]


def _is_stop_word(piece: Piece, language: str) -> bool:
    return not piece.quoted and len(piece.words) == 1 and is_stop_word(piece.words[0], language)


def _is_known(word: str, vocabulary: Vocabulary) -> bool:
    if is_stop_word(word, vocabulary.language) or vocabulary.knows(word):
        return True
    return bool(vocabulary.parts_of(word) or vocabulary.compounds_with(word))


def _correction(word: str, max_typos: int, vocabularies: Mapping[str, Vocabulary]) -> str:
    nearest = [found for vocabulary in vocabularies.values() if (found := vocabulary.nearest(word, max_typos))]
    return min(nearest)[-1] if nearest else ""


def _concept(piece: Piece, vocabulary: Vocabulary) -> Concept:
    language = vocabulary.language
    if len(piece.words) > 1:
        return Concept({}, phrase=terms_of(map(vocabulary.spelling_of, piece.words), language), required=piece.quoted)
    (word,) = piece.words
    # A stemmer may cut "autorizacao" and "autorização" differently.
    terms = dict.fromkeys(terms_of([word, fold(word) or word, *vocabulary.accented_forms_of(word)], language), 1.0)
    if piece.quoted:
        return Concept(terms, required=True)
    compounds = dict.fromkeys(terms_of(vocabulary.compounds_with(word), language), COMPOUND_WEIGHT)
    parts = tuple(Concept({term_of(part, language): 1.0}) for part in vocabulary.parts_of(word))
    return Concept(compounds | terms, parts=parts)
