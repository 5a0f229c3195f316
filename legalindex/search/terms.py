"""Text as search terms. Folding and stemming happen here alone, so that both databases find the same."""

import re
import threading
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

from legalindex.folding import fold

# Scripts written without spaces are read a character at a time, and searched for as phrases.
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"(?:[^\W_{_UNSPACED}]|[\u0300-\u036f\xad]){{1,60}}|[{_UNSPACED}]")
_ASCII_WORD = re.compile("[a-z0-9]{1,60}")
_QUOTES = re.compile('["“”„«»]')
# Sets a heading's terms apart, so that one index can also answer for headings alone.
IN_HEADING = "_"
# A tsvector holds a megabyte of different terms. The same limit on SQLite keeps the two alike.
_MAX_TERM_BYTES = 900_000
MAX_QUERY_LENGTH = 300
_stemmers = threading.local()

Phrase = tuple[str, ...]


def words_of(text: str) -> list[str]:
    if text.isascii():
        return _ASCII_WORD.findall(text.lower())
    return WORD.findall(fold(text.replace("\xad", "")).lower())


@lru_cache(maxsize=100_000)
def term_of(word: str, language: str) -> str:
    """Such as "en_permit". The language is in the term, so that a stem of one never matches a word of another."""
    # A stemmer holds state, so threads cannot share one.
    known = _stemmers.__dict__
    if language not in known:
        try:
            known[language] = Stemmer.Stemmer(language, 0).stemWord
        except (KeyError, UnicodeError):
            known[language] = str
    return f"{_prefix(language)}_{known[language](word)}"


def terms_of(words: Iterable[str], language: str) -> Phrase:
    return tuple([term_of(word, language) for word in words])


def searchable(heading: str, text: str, language: str) -> str:
    """Terms between single spaces. A term that no query has keeps a phrase from running from heading into text."""
    head = terms_of(words_of(heading), language)
    terms = [*(IN_HEADING + term for term in head), *head, "0", *terms_of(words_of(text), language)]
    if len(text) > _MAX_TERM_BYTES // 20:
        terms = _within_limit(terms)
    return f" {' '.join(terms)} "


def phrases_of(query: str) -> list[Phrase]:
    """What must all be found: each run of words in quotes, and each other word. No sign has any other meaning."""
    found: list[Phrase] = []
    for at, part in enumerate(_QUOTES.split(query[:MAX_QUERY_LENGTH])):
        for piece in [part] if at % 2 else part.split():
            words = words_of(piece)
            # "4.1.1" and "2-bis" are one thing, while "l'acqua" should also find "dell'acqua".
            if at % 2 or re.search(rf"[\d{_UNSPACED}]", piece):
                found.append(tuple(words))
            else:
                found += [(word,) for word in words if len(word) > 1 or len(words) == 1]
    return list(dict.fromkeys(filter(None, found)))


def _prefix(language: str) -> str:
    return re.sub("[^a-z]", "", language.lower()) or "x"


def _within_limit(terms: list[str]) -> list[str]:
    kept, size = set(), 0
    for term in dict.fromkeys(terms):
        if (size := size + len(term.encode())) > _MAX_TERM_BYTES:
            break
        kept.add(term)
    return [term if term in kept else "0" for term in terms]
