"""Abbreviations of acts, which look alike in every language. One that nobody has defined still names another act."""

import re

from legalindex.citations.cited import Act
from legalindex.citations.titles import title_words

# "CC", "LStrI", "VwVG" and "UE-IVDR" have a second capital. "II" is a numeral, and "AHV-Beiträge" is a word.
_CAPITALS = r"[A-ZÄÖÜÉ][a-zäöüé]{0,8}[A-ZÄÖÜÉ][A-Za-zÄÖÜäöüé]{0,8}"
ABBREVIATION = rf"(?![IVX]+\b)(?:{_CAPITALS}(?:-{_CAPITALS}){{0,2}}(?!-?\w)|(?:[A-Z]\.){{2,6}}(?:[A-Z]\b)?(?!\w))"
# Swiss acts of one family are told apart by a digit: "OLL 5".
NUMBERED_ABBREVIATION = rf"{ABBREVIATION}(?: [1-9]\b(?![.,]\d|[°)]))?"


def read_abbreviation(pattern: re.Pattern[str], text: str, start: int) -> tuple[Act, int] | None:
    match = pattern.match(text, start)
    return (Act(title=title_words(match[0].replace(".", "")), label=match[0]), match.end()) if match else None
