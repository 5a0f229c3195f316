"""Arabic and Hebrew in PDFs, which draw letters from left to right. The reading order comes from where each stands."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from legalindex.formats.pdf_layout import Word

RIGHT_TO_LEFT = re.compile("[\u05d0-\u05f2\u0620-\u064a\u066e-\u06d3\u0710-\u07b1\ufb1d-\ufdff\ufe70-\ufefc]")
# As shares of the type size: the narrowest gap that is a space, and one that may part two columns or cells.
_SPACE, _WIDE_GAP = 0.2, 1
# One letter for each kind of character: Right-to-left, Left-to-right, Digit, or a Separator within a number.
_KINDS = {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D", "CS": "S"}
_BRACKETS = {bracket: pair for pair in ("()", "[]", "{}", "«»") for bracket in pair}
_ALEFS = "اأإآ"


@dataclass(slots=True)
class Glyph:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    index: int

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def mostly_right_to_left(text: str) -> bool:
    return len(RIGHT_TO_LEFT.findall(text)) * 2 > sum(map(str.isalpha, text))


def words_in_reading_order(glyphs: list[Glyph], width: float) -> list[Word]:
    """A page that runs from right to left is mirrored, so that its columns and indents can be read like any other's."""
    mirrored = mostly_right_to_left("".join(glyph.text for glyph in glyphs))
    words: list[Word] = []
    for row in _rows(glyphs):
        stretches = list(_stretches(row))
        for stretch in reversed(stretches) if mirrored else stretches:
            start = width - stretch[-1].right if mirrored else stretch[0].left
            words += _words(_logical(stretch, page_is_right_to_left=mirrored), start)
    return words


def _rows(glyphs: list[Glyph]) -> list[list[Glyph]]:
    """Each from left to right, with vowel marks and the letters of a ligature joined to their glyph."""
    marks = [glyph for glyph in glyphs if unicodedata.combining(glyph.text[0])]
    rows: list[list[Glyph]] = []
    for glyph in sorted(glyphs, key=lambda each: -each.baseline):
        if unicodedata.combining(glyph.text[0]):
            continue
        if not rows or rows[-1][0].baseline - glyph.baseline > 0.6 * max(glyph.size, rows[-1][0].size):
            rows.append([])
        rows[-1].append(glyph)
    rows = [_with_ligatures(sorted(row, key=lambda each: each.middle)) for row in rows]
    for mark in marks if rows else ():
        row = min(rows, key=lambda each: abs(each[0].baseline - mark.baseline))
        min(row, key=lambda each: (each.text.isspace(), abs(each.middle - mark.middle))).text += mark.text
    return rows


def _with_ligatures(row: list[Glyph]) -> list[Glyph]:
    joined = []
    for _box, same in groupby(row, lambda glyph: (glyph.left, glyph.right)):
        first, *others = same
        text = first.text + "".join(glyph.text for glyph in others)
        # Lam and alef in one glyph can only be read in that order.
        joined.append(replace(first, text=text[::-1] if text[1:] == "ل" and text[0] in _ALEFS else text))
    return joined


def _stretches(row: list[Glyph]) -> Iterator[list[Glyph]]:
    """The parts of a row between wide gaps, with a space in each narrow one."""
    stretch = row[:1]
    for before, glyph in pairwise(row):
        gap = (glyph.left - before.right) / glyph.size
        if gap > _WIDE_GAP:
            yield stretch
            stretch = []
        elif gap > _SPACE:
            stretch.append(replace(glyph, text=" ", left=before.right, right=glyph.left))
        stretch.append(glyph)
    yield stretch


def _logical(stretch: list[Glyph], *, page_is_right_to_left: bool) -> list[Glyph]:
    kinds = _kinds(stretch)
    if "R" not in kinds and ("L" in kinds or not page_is_right_to_left):
        return stretch
    if page_is_right_to_left or kinds.count("R") > kinds.count("L"):
        return _from_the_right(stretch)
    for quoted in re.finditer("R(?:[^L]*R)?", kinds):
        stretch[quoted.start() : quoted.end()] = _from_the_right(stretch[quoted.start() : quoted.end()])
    return stretch


def _from_the_right(stretch: list[Glyph]) -> list[Glyph]:
    """Numbers and Latin phrases in it still run from left to right."""
    glyphs = stretch[::-1]
    kinds = _kinds(glyphs)
    for run in re.finditer("[LD](?:[^R]*[LD])?", kinds):
        for part in [run] if "L" in run[0] else re.compile("D(?:S?D)*").finditer(kinds, *run.span()):
            glyphs[part.start() : part.end()] = glyphs[part.start() : part.end()][::-1]
    # Programs disagree on whether a mirrored bracket is stored as it looks or as it reads. Its neighbours tell.
    texts = [" ", *(glyph.text for glyph in glyphs), " "]
    for before, glyph, after in zip(texts, glyphs, texts[2:], strict=False):
        if glyph.text in _BRACKETS and (before.isspace() or not after[0].isalnum()):
            glyph.text = _BRACKETS[glyph.text][0 if before.isspace() and not after.isspace() else 1]
    return glyphs


def _kinds(glyphs: list[Glyph]) -> str:
    return "".join(_KINDS.get(unicodedata.bidirectional(glyph.text[0]), " ") for glyph in glyphs)


def _words(glyphs: list[Glyph], left: float) -> Iterator[Word]:
    """Laid out one after another from `left`."""
    for is_space, group in groupby(glyphs, lambda glyph: glyph.text.isspace()):
        letters = list(group)
        right = left + max(glyph.right for glyph in letters) - min(glyph.left for glyph in letters)
        if not is_space:
            # A letter may be stored as the shape that it takes in its word.
            text = "".join(
                unicodedata.normalize("NFKC" if each.text >= "\ufb1d" else "NFC", each.text) for each in letters
            )
            yield Word(text, left, right, letters[0].baseline, letters[0].size, letters[0].index, spaced=True)
        left = right
