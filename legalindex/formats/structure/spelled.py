"""Numbers in words, by Unicode's rules for spelling them in each language."""

import unicodedata
from collections.abc import Iterable
from functools import cache

from unicode_rbnf import RbnfEngine
from unicode_rbnf.engine import RbnfError

_LARGEST = 1000


def spelled_value(words: str, languages: Iterable[str], *, up_to: int) -> int | None:
    """The number that a cardinal or an ordinal of any gender spells, such as 21 for "vigésimo primero"."""
    folded = _folded(words)
    for language in languages:
        for value in range(min(up_to, _LARGEST), 0, -1):
            if folded in _spellings(language, value):
                return value
    return None


@cache
def _spellings(language: str, value: int) -> frozenset[str]:
    if (engine := _engine(language)) is None:
        return frozenset()
    rules = [name for name in engine.rulesets if name.startswith("spellout")]
    try:
        return frozenset(map(_folded, engine.format_number(value, ruleset_names=rules).text_by_ruleset.values()))
    except RbnfError:
        return frozenset()


@cache
def _engine(language: str) -> RbnfEngine | None:
    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None


def _folded(words: str) -> str:
    return "".join(filter(str.isalpha, unicodedata.normalize("NFD", words.casefold())))
