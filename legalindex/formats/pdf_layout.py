"""From the words on a printed page to its lines in reading order: columns, notes in the margin and footnotes."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from legalindex.formats.structure.marks import is_label

# PDFium gives U+FFFE or U+0002 for a hyphen that breaks a word at the end of a line.
BROKEN_WORD = "\ufffe"
# The narrowest gap that is a space, as a share of the type size.
SPACE = 0.08
_SUPERSCRIPT = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_FOOTNOTE_MARK = re.compile(r"\(?(\d{1,4}|\*+)\)?")
# The narrowest gap that may part two columns, or the text from a note in the margin.
_GUTTER = 0.8
# "12.", "Section 12" or "§ 12".
_NUMBERED = re.compile(r"\W*(?:[^\W\d]+\.? )?\d")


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
    # A note in the margin that names the article beside it.
    is_heading: bool = False
    # Where the column that it stands in ends.
    margin: float = 0

    @property
    def left(self) -> float:
        return self.words[0].left

    @property
    def right(self) -> float:
        return self.words[-1].right


def printed_lines(words: list[Word], width: float) -> list[PrintedLine]:
    """`words` come in the order of drawing, on a page of that `width`."""
    lines = _in_reading_order(_pieces(words), width) if words else []
    for line in lines:
        line.text = _text(line, set())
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


def _pieces(words: list[Word]) -> list[PrintedLine]:
    """Runs of words that were drawn one after another on one line."""
    runs: list[list[Word]] = []
    for word in words:
        last = runs[-1][-1] if runs else None
        size = max(word.size, last.size) if last else 0
        # A wide gap before or after other type leads to a note in the margin.
        widest = (3 if last and abs(word.size - last.size) < 0.05 * size else _GUTTER) * size
        if last and abs(word.baseline - last.baseline) < 0.6 * size and -size < word.left - last.right < widest:
            runs[-1].append(word)
        else:
            runs.append([word])
    return [_line(run) for run in runs]


def _line(words: list[Word]) -> PrintedLine:
    tallest = max(word.size for word in words)
    main = max(words, key=lambda word: (word.size > 0.85 * tallest, len(word.text)))
    return PrintedLine(words, main.baseline, main.size)


def _split(piece: PrintedLine, at: float | None = None) -> list[PrintedLine]:
    """At its wide gaps, or only at the one that covers the place `at`."""
    parts = [piece.words[:1]]
    for before, word in pairwise(piece.words):
        if word.left - before.right > _GUTTER * piece.size and (at is None or before.right <= at <= word.left):
            parts.append([])
        parts[-1].append(word)
    return [_line(words) for words in parts] if len(parts) > 1 else [piece]


def _gutter(pieces: list[PrintedLine], width: float) -> float:
    """The place near the middle of the page that the fewest lines cross. Margins differ, so it is seldom the middle."""
    steps = [0] * 201
    for part in (part for piece in pieces for part in _split(piece)):
        for edge, step in ((part.left, 1), (part.right, -1)):
            steps[min(max(int(edge / width * 200) + 1, 0), 200)] += step
    crossing = list(accumulate(steps))
    return min(range(76, 125), key=lambda at: (crossing[at], abs(at - 100))) * width / 200


def _in_reading_order(pieces: list[PrintedLine], width: float) -> list[PrintedLine]:
    gutter = _gutter(pieces, width or 1)
    parts = [part for piece in pieces for part in _split(piece, gutter)]
    # Wide spaces may line up by chance. Lines that were drawn whole are parted only where nearly all of them can be.
    if sum(part.left < gutter < part.right for part in parts) * 4 > len(parts) - len(pieces):
        parts = pieces
    if not (in_columns := _column_lines(parts, gutter, width)):
        return _column(pieces)
    bottom, top = _extent(in_columns, parts)

    def is_in_a_column(part: PrintedLine) -> bool:
        return bottom <= part.baseline <= top and not part.left < gutter - 5 < gutter + 5 < part.right

    # What spans both columns, such as a title, divides the page into bands that are read one by one.
    lines: list[PrintedLine] = []
    for divided, group in groupby(sorted(parts, key=lambda part: -part.baseline), is_in_a_column):
        band = list(group)
        lines += _column([part for part in band if not divided or part.left + part.right < 2 * gutter])
        lines += _column([part for part in band if divided and part.left + part.right >= 2 * gutter])
    return lines


def _column_lines(parts: list[PrintedLine], gutter: float, width: float) -> list[PrintedLine]:
    """The long lines of both columns, or none if the page has only one."""
    long = [part for part in parts if len(part.words) > 3 and part.right - part.left > 0.28 * width]
    left = [part for part in long if part.right < gutter + 5]
    right = [part for part in long if part.left > gutter - 5]
    if min(len(left), len(right)) >= max(4, len(long) // 5):
        return left + right
    # Where a text ends, the second column may have only a few lines, beside the first ones of the other.
    if right and len(left) >= max(8, 0.7 * len(long)):
        drop = max(part.baseline for part in left) - max(part.baseline for part in right)
        return left + right if drop < 6 * right[0].size else []
    return []


def _extent(long: list[PrintedLine], parts: list[PrintedLine]) -> tuple[float, float]:
    """The lowest and highest baseline in the columns, which run on up to the gap before a running head."""
    bottom, top = min(part.baseline for part in long), max(part.baseline for part in long)
    reach = 2.8 * usual_size(long)
    baselines = sorted(part.baseline for part in parts)
    for baseline in baselines:
        top = baseline if top < baseline < top + reach else top
    for baseline in reversed(baselines):
        bottom = baseline if bottom - reach < baseline < bottom else bottom
    return bottom, top


def _column(pieces: list[PrintedLine]) -> list[PrintedLine]:
    """Top to bottom, whatever the order of drawing: browsers draw all the labels of a list first."""
    if not pieces:
        return []
    size = usual_size(pieces)
    body = [piece for piece in pieces if len(piece.words) > 5 and piece.size > 0.95 * size] or pieces
    start, end = min(piece.left for piece in body), max(piece.right for piece in body)
    pieces = sorted(pieces, key=lambda piece: -piece.baseline)
    inside = [piece for piece in pieces if not (piece.right < start or piece.left > end)]
    notes = []
    for block in _blocks([piece for piece in pieces if piece.right < start or piece.left > end]):
        if note := _margin_note(block, pieces, size, beside_much_text=len(body) > 5):
            notes.append(note)
        else:
            inside += block
    rows: list[list[PrintedLine]] = []
    for piece in sorted(inside, key=lambda each: -each.baseline):
        if rows and rows[-1][0].baseline - piece.baseline < 0.55 * max(piece.size, rows[-1][0].size):
            rows[-1].append(piece)
        else:
            rows.append([piece])
    lines = [_line([word for piece in sorted(row, key=lambda each: each.left) for word in piece.words]) for row in rows]
    lines = sorted(lines + notes, key=lambda line: -line.baseline)
    for line in lines:
        line.margin = end
    return lines


def _blocks(beside: list[PrintedLine]) -> list[list[PrintedLine]]:
    """What stands in the margins, from the top down, with the lines of one note together. A label stands alone."""
    blocks: list[list[PrintedLine]] = []
    note: list[PrintedLine] = []
    for piece in beside:
        text = _text(piece, set())
        below = note and 0 < note[-1].baseline - piece.baseline < 1.5 * piece.size
        if below and piece.left < note[-1].right and note[-1].left < piece.right:
            note.append(piece)
        elif re.search(r"[^\W\d]{3}", text) and not is_label(text):
            blocks.append(note := [piece])
        else:
            blocks.append([piece])
    return blocks


def _margin_note(
    block: list[PrintedLine], page: list[PrintedLine], size: float, *, beside_much_text: bool
) -> PrintedLine | None:
    """One line, to go above the one that the note stands beside. None for a hanging label or a table's cell."""
    first, words = block[0], [word for piece in block for word in piece.words]
    text = " ".join(word.text for word in words)
    level = [each for each in page if abs(each.baseline - first.baseline) < 0.9 * size and each not in block]
    article = next((each for each in level if _NUMBERED.match(_text(each, set()))), None)
    has_words, is_small = re.search(r"[^\W\d]{4}", text), first.size < 0.95 * size
    # In the text's own type, only a number with its stop shows that this is an article and not a row of a table.
    heads = article and not _NUMBERED.match(text) and (is_small or re.match(r"\d+\w?\.(?!\d)", article.words[0].text))
    if not (has_words and (heads or (is_small and beside_much_text))):
        return None
    for above, below in pairwise(block):
        if above.words[-1].text.endswith(("-", BROKEN_WORD)):
            above.words[-1].text, below.words[0].spaced = above.words[-1].text[:-1], False
    return PrintedLine(words, (article or first).baseline + 0.6 * size, size, is_heading=bool(heads))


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
            word.spaced or gap > SPACE * line.size or (at == 1 and text.isdigit() and word.size > line.words[0].size)
        )
        text += (" | " if is_cell else " " if at and spaced else "") + word.text
    return text
