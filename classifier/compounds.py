"""Splitting compounds, such as "milieuvergunning", into words that a vocabulary has."""

from collections.abc import Mapping
from functools import cache

from classifier.stop_words import is_stop_word
from classifier.words import base_language

SHORTEST_PART = 3
_SCANDINAVIAN = ("", "s", "e")
# For each language that writes compounds as one word, the letters that may stand between two parts.
_LINKS = {
    "nl": ("", "s", "e", "en"),
    "af": ("", "s", "e"),
    "de": ("", "s", "es", "e", "n", "en", "er"),
    **dict.fromkeys(["da", "nb", "nn", "no", "sv"], _SCANDINAVIAN),
}
# Prefixes and suffixes that also occur as words: a "vergunning" is not a kind of "gunning".
_AFFIXES = frozenset({"ver", "ont", "her", "ent", "zer", "ing", "ung", "gen", "ren", "len", "sen", "ten", "ter", "bar"})


def links_of(language: str) -> tuple[str, ...]:
    """What may join two parts of a compound. Empty for a language that writes them apart."""
    return _LINKS.get(base_language(language), ())


def split_compound(word: str, language: str, frequencies: Mapping[str, int]) -> list[str]:
    """The fewest known words that make up this one, or else the word alone. Of equal splits, the commoner words win."""
    links = links_of(language)

    def is_part(part: str) -> bool:
        return part != word and part in frequencies and part not in _AFFIXES and not is_stop_word(part, language)

    @cache
    def split(rest: str) -> tuple[str, ...]:
        if is_part(rest):
            return (rest,)
        splits = [
            (rest[:cut], *tail)
            for cut in range(SHORTEST_PART, len(rest) - SHORTEST_PART + 1)
            if is_part(rest[:cut])
            for link in links
            if rest.startswith(link, cut) and len(rest) - cut - len(link) >= SHORTEST_PART
            if (tail := split(rest[cut + len(link) :]))
        ]
        return min(splits, key=lambda parts: (len(parts), -min(frequencies[part] for part in parts)), default=())

    return list(split(word)) or [word]
