"""The printed lines of one PDF page, in reading order, without footnotes."""

import ctypes
import math
import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from legalindex.formats.structure.marks import is_label

# PDFium gives U+FFFE or U+0002 for a hyphen that breaks a word at the end of a line.
BROKEN_WORD = "\ufffe"
_WORD = re.compile(rf"[^\s{BROKEN_WORD}]+{BROKEN_WORD}?")
# The narrowest gap that is a space, as a share of the type size.
_SPACE = 0.08
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FOOTNOTE_MARK = re.compile(r"\(?(\d{1,4}|\*+)\)?")


@dataclass(slots=True)
class Word:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    # Its place among the page's characters.
    index: int
    spaced: bool


@dataclass(slots=True)
class PrintedLine:
    words: list[Word]
    baseline: float
    size: float
    text: str = ""
    bold: bool = False
    # A running head or page number.
    running: bool = False
    # Where the column that it stands in ends.
    margin: float = 0

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


def read_page(page: pypdfium2.PdfPage) -> list[PrintedLine]:
    characters = page.get_textpage()
    pieces = _pieces(_words(characters))
    lines = _in_reading_order(pieces, page.get_width()) if pieces else []
    for line in lines:
        line.text = _text(line, set())
        line.bold = all(_is_bold(characters, word.index) for word in (line.words[0], line.words[-1]))
    characters.close()
    return lines


def without_footnotes(lines: list[PrintedLine], body_size: float) -> list[PrintedLine]:
    """Small print at the foot of the page goes only if a raised mark in the text above points to it."""
    start = len(lines)
    while start and (lines[start - 1].size < 0.95 * body_size or lines[start - 1].running):
        start -= 1
    raised = {mark for line in lines[:start] for word in line.words[1:] if (mark := _mark(word, line))}
    openings = [_FOOTNOTE_MARK.match(line.text) for line in lines[start:]]
    noted = {opening[1] for opening in openings if opening} & raised
    if not noted:
        return lines
    first = next(at for at, opening in enumerate(openings) if opening and opening[1] in noted)
    # The end of the last page's note may stand above the first of this page, after a gap.
    apart = 0 < start < len(lines) and lines[start - 1].baseline - lines[start].baseline > 1.8 * body_size
    kept = lines[: start if apart and first < 4 else start + first]
    for line in kept:
        line.text = _text(line, noted)
    return [line for line in kept if line.text]


def usual_size(lines: list[PrintedLine]) -> float:
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[round(line.size, 1)] += len(line.words)
    return max(sizes, key=sizes.__getitem__, default=10)


def _words(characters: pypdfium2.PdfTextPage) -> list[Word]:
    count = characters.count_chars()
    text = characters.get_text_range() if count > 0 else ""
    if len(text) != count:
        text = "".join(chr(min(pdfium.FPDFText_GetUnicode(characters, at), 0x10FFFF)) for at in range(count))
    handle = characters.raw
    x, y, box, matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF(), pdfium.FS_MATRIX()

    def measure(at: int) -> tuple[float, float, float]:
        pdfium.FPDFText_GetCharOrigin(handle, at, x, y)
        pdfium.FPDFText_GetMatrix(handle, at, matrix)
        return x.value, y.value, abs(pdfium.FPDFText_GetFontSize(handle, at)) * math.hypot(matrix.c, matrix.d)

    words = []
    turned = 0
    for match in _WORD.finditer(text.replace("\x02", BROKEN_WORD)):
        first, end = match.span()
        boxes = []
        for at in range(first, end):
            pdfium.FPDFText_GetLooseCharBox(handle, at, box)
            boxes.append((box.left, box.right, box.bottom))
        left, baseline, size = measure(first)
        sideways = abs(matrix.b) > abs(matrix.a)
        turned += sideways
        for start, stop in pairwise([0, *(() if sideways else _seams(match[0], boxes, size)), len(boxes)]):
            if start:
                left, baseline, size = measure(first + start)
            right = max(boxes[stop - 1][1], left)
            words.append(Word(match[0][start:stop], left, right, baseline, size or 1, first + start, not start))
    if turned * 2 > len(words):
        return _upright(words, text)
    return words


def _seams(text: str, boxes: list[tuple[float, float, float]], size: float) -> list[int]:
    """Where a run of characters hides a raised mark, a jump to another line, or a space that was drawn as a gap."""
    pairs = list(enumerate(pairwise(boxes), 1))
    gaps = [at for at, (before, after) in pairs if after[0] - before[1] > _SPACE * size]
    # The letters of a ligature have no true boxes of their own.
    gaps = [at for at in gaps if not text.endswith(("fi", "fl", "ff"), 0, at)]
    steps = [at for at, (before, after) in pairs if abs(after[2] - before[2]) > 0.15 * size]
    # Gaps all along are letter spacing.
    return sorted({*steps, *(gaps if len(gaps) * 3 <= len(boxes) else ())})


def _upright(words: list[Word], text: str) -> list[Word]:
    """On a page printed sideways, go by PDFium's own line breaks."""
    row, column, position = 0, 0.0, 0
    for word in words:
        if "\n" in text[position : word.index]:
            row, column = row + 1, 0
        position, word.size = word.index, 10
        word.left, word.right, word.baseline = column, column + 5 * len(word.text), -12.0 * row
        column = word.right + 3
    return words


def _pieces(words: list[Word]) -> list[PrintedLine]:
    """Runs of words that were drawn one after another on one line."""
    runs: list[list[Word]] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        size = max(word.size, last.size) if last else 0
        if last and abs(word.baseline - last.baseline) < 0.6 * size and -size < word.left - last.right < 3 * size:
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_line(run) for run in runs]


def _line(words: list[Word]) -> PrintedLine:
    tallest = max(word.size for word in words)
    main = max(words, key=lambda word: (word.size > 0.85 * tallest, len(word.text)))
    return PrintedLine(words, main.baseline, main.size)


def _in_reading_order(pieces: list[PrintedLine], width: float) -> list[PrintedLine]:
    middle = width / 2
    long = [piece for piece in pieces if len(piece.words) > 3 and piece.right - piece.left > 0.28 * width]
    left = sum(piece.right < middle + 5 for piece in long)
    right = sum(piece.left > middle - 5 for piece in long)
    if min(left, right) < max(4, len(long) // 5):
        return _column(pieces)
    # Two columns: what spans both, such as a title, divides the page into bands that are read one by one.
    lines: list[PrintedLine] = []
    band: list[PrintedLine] = []
    top, bottom = max(piece.baseline for piece in long) + 30, min(piece.baseline for piece in long) - 30
    for piece in [*sorted(pieces, key=lambda each: -each.baseline), None]:
        if piece and bottom < piece.baseline < top and not piece.left < middle - 5 < middle + 5 < piece.right:
            band.append(piece)
            continue
        lines += _column([each for each in band if each.left <= middle - 5])
        lines += _column([each for each in band if each.left > middle - 5])
        lines += _column([piece] if piece else [])
        band = []
    return lines


def _column(pieces: list[PrintedLine]) -> list[PrintedLine]:
    """Top to bottom, whatever the order of drawing: browsers draw all the labels of a list first."""
    if not pieces:
        return []
    size = usual_size(pieces)
    body = [piece for piece in pieces if len(piece.words) > 5 and piece.size > 0.95 * size] or pieces
    start, end = min(piece.left for piece in body), max(piece.right for piece in body)
    rows: list[list[PrintedLine]] = []
    notes: list[PrintedLine] = []
    for piece in sorted(pieces, key=lambda each: -each.baseline):
        beside = piece.right < start or piece.left > end
        if beside and piece.size < 0.95 * size and len(body) > 5 and re.search(r"[^\W\d]{4}", _text(piece, set())):
            # A note in the margin is a heading, and goes above the line that it stands beside.
            if notes and 0 < notes[-1].margin - piece.baseline < 1.5 * piece.size:
                notes[-1].words += piece.words
            else:
                notes.append(piece)
            notes[-1].margin = piece.baseline
        elif rows and rows[-1][0].baseline - piece.baseline < 0.55 * max(piece.size, rows[-1][0].size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    lines = [_line([word for piece in sorted(row, key=lambda each: each.left) for word in piece.words]) for row in rows]
    for note in notes:
        note.baseline, note.size = note.baseline + 0.6 * size, size
    lines = sorted(lines + notes, key=lambda line: -line.baseline)
    for line in lines:
        line.margin = end
    return lines


def _is_raised(word: Word, line: PrintedLine) -> bool:
    return word.size < 0.9 * line.size and word.baseline > line.baseline + 0.12 * line.size


def _mark(word: Word, line: PrintedLine) -> str:
    mark = _FOOTNOTE_MARK.fullmatch(word.text.rstrip(",")) if _is_raised(word, line) else None
    return mark[1] if mark else ""


def _text(line: PrintedLine, footnotes: set[str]) -> str:
    text = ""
    for at, word in enumerate(line.words):
        if at and (mark := _mark(word, line)):
            # What is not a footnote's mark, as in m², stays raised so that it cannot join a number.
            text += "" if mark in footnotes else word.text.translate(_SUPERSCRIPT)
            continue
        gap = word.left - line.words[at - 1].right if at else 0
        is_cell = gap > 3 * line.size and at > 2 and not is_label(text)
        spaced = (
            word.spaced or gap > _SPACE * line.size or (at == 1 and text.isdigit() and word.size > line.words[0].size)
        )
        text += (" | " if is_cell else " " if at and spaced else "") + word.text
    return text


def _is_bold(characters: pypdfium2.PdfTextPage, index: int) -> bool:
    font = ctypes.create_string_buffer(200)
    pdfium.FPDFText_GetFontInfo(characters.raw, index, font, len(font), None)
    return bool(re.search(rb"(?i)bold|black|demi", font.value))
