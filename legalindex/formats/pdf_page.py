"""What PDFium knows of one page: its words and where they stand, or its picture."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from legalindex.formats.pdf_layout import BROKEN_WORD, SPACE, PrintedLine, Word, printed_lines
from legalindex.formats.pdf_right_to_left import RIGHT_TO_LEFT, Glyph, words_in_reading_order
from legalindex.formats.recognition import Picture

# Tesseract reads best at this resolution. Very large pages get a lower one.
_DOTS_AN_INCH, _MOST_DOTS = 300, 5000
_WORD = re.compile(rf"[^\s{BROKEN_WORD}]+{BROKEN_WORD}?")


def read_page(page: pypdfium2.PdfPage) -> list[PrintedLine]:
    characters = page.get_textpage()
    count = characters.count_chars()
    text = characters.get_text_range() if count > 0 else ""
    if len(text) != count:
        text = "".join(chr(min(pdfium.FPDFText_GetUnicode(characters, at), 0x10FFFF)) for at in range(count))
    if RIGHT_TO_LEFT.search(text):
        words = words_in_reading_order(list(_glyphs(characters, text)), page.get_width())
    else:
        words = _words(characters, text)
    lines = printed_lines(words, page.get_width())
    for line in lines:
        line.bold = all(_is_bold(characters, word.index) for word in (line.words[0], line.words[-1]))
    characters.close()
    return lines


def is_scanned(page: pypdfium2.PdfPage, lines: list[PrintedLine]) -> bool:
    """It shows something but has no text, or is a picture with no more text than a stamp or a running head."""
    letters = sum(len(line.text) for line in lines)
    if letters >= 200:
        return False
    shapes = [each for each in page.get_objects() if each.type in (pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_PATH)]
    pictures = [each.get_bounds() for each in shapes if each.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in pictures)
    # Letters that were turned into outlines are many shapes, and a rule or a frame only a few.
    return covered > math.prod(page.get_size()) / 2 or (letters < 20 and (bool(pictures) or len(shapes) > 20))


def picture_of(page: pypdfium2.PdfPage) -> Picture:
    dots_an_inch = min(_DOTS_AN_INCH, _MOST_DOTS * 72 / max(page.get_size()))
    bitmap = page.render(scale=dots_an_inch / 72, grayscale=True)
    # The simplest format there is (PGM): a header, and a byte for each dot.
    header = b"P5 %d %d 255\n" % (bitmap.width, bitmap.height)
    return Picture(header + bitmap.to_numpy().tobytes(), max(round(dots_an_inch), 1))


def _glyphs(characters: pypdfium2.PdfTextPage, text: str) -> Iterator[Glyph]:
    """The characters that were really drawn. PDFium adds spaces and line breaks of its own, without width."""
    x, y, box, matrix = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF(), pdfium.FS_MATRIX()
    for at, character in enumerate(text):
        pdfium.FPDFText_GetLooseCharBox(characters, at, box)
        if not character.isspace() or box.right > box.left:
            pdfium.FPDFText_GetCharOrigin(characters, at, x, y)
            pdfium.FPDFText_GetMatrix(characters, at, matrix)
            size = abs(pdfium.FPDFText_GetFontSize(characters, at)) * math.hypot(matrix.c, matrix.d)
            yield Glyph(character, box.left, box.right, y.value, size or 1, at)


def _words(characters: pypdfium2.PdfTextPage, text: str) -> list[Word]:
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
    gaps = [at for at, (before, after) in pairs if after[0] - before[1] > SPACE * size]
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


def _is_bold(characters: pypdfium2.PdfTextPage, index: int) -> bool:
    font = ctypes.create_string_buffer(200)
    pdfium.FPDFText_GetFontInfo(characters.raw, index, font, len(font), None)
    return bool(re.search(rb"(?i)bold|black|demi", font.value))
