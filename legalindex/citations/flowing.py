"""A ruling on one line, without the titles and quoted words that cite provisions it does not rule on."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from legalindex.citations.titles import plain

_SPACE = re.compile(r"(?:\s|&#13;){2,}|&#13;|[^\S ]")
# The power under which the Court strikes down further provisions.
_COURTS_POWER = re.compile(
    r"art(?:icolo|\.)\s{0,9}27,?\s[^;]{0,90}?(?:1953,?\s{1,9}n\.\s{0,9}87|87\s{1,9}del\s{1,9}1953)"
)
_MARKS = re.compile(r"[«»“”()\[\]]")
# Scanned rulings have the letter l for the digit.
_MISREAD_ONE = re.compile(r"(?:(?<=rt\. )|(?<=tt\. )|(?<=comm[ai] ))l\b(?![')])")


class Flowing:
    """Its `text`, and the way back to the offsets of the original."""

    def __init__(self, text: str, offset: int) -> None:
        pieces: list[str] = []
        self._starts, self._origins = [0], [offset]
        blanked = plain(text)
        for unwanted in (_COURTS_POWER, _SPACE):
            blanked = unwanted.sub(lambda match: " ".ljust(len(match[0]), "\0"), blanked)
        for start, end in _without_asides(blanked):
            pieces.append(blanked[start:end])
            self._starts.append(self._starts[-1] + end - start)
            self._origins[-1:] = [offset + start, offset + end]
        self.text = _MISREAD_ONE.sub("1", "".join(pieces))

    def origin(self, start: int, end: int) -> tuple[int, int]:
        first, last = (bisect_right(self._starts, at) - 1 for at in (start, max(start, end - 1)))
        return self._origins[first] + start - self._starts[first], self._origins[last] + end - self._starts[last]


def _without_asides(text: str) -> Iterator[tuple[int, int]]:
    """The spans that are left of a text without its brackets, its quotations and its NUL characters."""
    asides: list[tuple[int, int]] = []
    opened: dict[str, list[int]] = {")": [], "]": [], "»": [], "”": []}
    for mark in _MARKS.finditer(text):
        at = mark.start()
        if mark[0] not in opened:
            opened[{"(": ")", "[": "]", "«": "»", "“": "”"}[mark[0]]].append(at)
        elif opened[mark[0]]:
            # The bracket of "lettera a)" closes nothing, unless the aside ends with it.
            is_label = mark[0] == ")" and re.search(r"(?:^|[ ,])[a-z]$", text[max(0, at - 2) : at])
            if is_label and text.find(")", at + 1, at + 600) < (text.find("(", at, at + 600) % (len(text) + 1)):
                continue
            start = opened[mark[0]].pop()
            if at - start > 8:
                while asides and asides[-1][0] >= start - 1:
                    asides.pop()
                asides.append((start - (text[start - 1 : start] == " "), at + 1))
    position = 0
    for start, end in [*asides, (len(text), len(text))]:
        yield from (piece.span() for piece in re.compile("[^\0]+").finditer(text, position, max(position, start)))
        position = end
