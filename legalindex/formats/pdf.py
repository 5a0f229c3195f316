"""PDF files, with text or with scanned pages."""

import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from legalindex.formats import limits, recognition
from legalindex.formats.languages import guess_language
from legalindex.formats.lines import Line, tidy
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError, ParsedCode, Progress
from legalindex.formats.pdf_layout import BROKEN_WORD, PrintedLine, usual_size, without_footnotes
from legalindex.formats.pdf_page import is_scanned, picture_of, read_page
from legalindex.formats.structure.finder import find_code
from legalindex.formats.structure.marks import is_sentence
from legalindex.formats.structure.pages import continues, running_heads

# PDFium must not be entered from two threads at once.
_PDFIUM = threading.Lock()
_BROKEN = re.compile(rf"(\w+)[{BROKEN_WORD}-]$")


@dataclass
class _Pages:
    lines: list[list[PrintedLine]] = field(default_factory=list)
    # Positions, counted from 0: the pages that are pictures, and those of them that could not be read.
    scanned: list[int] = field(default_factory=list)
    unread: list[int] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    @property
    def recognised(self) -> bool:
        return len(self.scanned) > len(self.unread)


def read_pdf(data: bytes, name: str, progress: Progress, language: str = "") -> ParsedCode:
    """`language` is that of its scanned pages, where it is known."""
    pages = _read(data, name, progress, language)
    code = find_code(_text_lines(pages), name)
    code.recognised = pages.recognised
    if pages.recognised:
        code.warnings.append(gettext("Text was recognised from scanned pages. Check its numbers against the original."))
    code.warnings += pages.warnings
    return code


def plain_text(data: bytes, name: str) -> str:
    """For a document that is not a law."""
    return "\n".join(line.text for line in _text_lines(_read(data, name, lambda done, total: None, "")))


def _read(data: bytes, name: str, progress: Progress, language: str) -> _Pages:
    # PDFium would mend a file that is cut short, and give the pages that are left without a word.
    if b"%%EOF" not in data.rstrip(b"\x00")[-8192:]:
        raise FormatError(gettext("{name} is cut short: the PDF has no end. Download or save it again.", name=name))
    pages = _Pages()
    with _opened(data, name) as document:
        limits.check_count(len(document), limits.MAX_PAGES, gettext_noop("pages"), name)
        count = len(document)
        for at, page in enumerate(document):
            pages.lines.append(read_page(page))
            pages.scanned += [at] * is_scanned(page, pages.lines[at])
            page.close()
            progress(at + 1 - len(pages.scanned), count)
    if pages.scanned and recognition.is_installed():
        for done in _recognise(pages, data, name, language):
            progress(count - len(pages.scanned) + done, count)
        remedy = gettext(
            "If they have text, choose its language, have Tesseract's data for that installed, or scan them again."
        )
    else:
        pages.unread, remedy = pages.scanned, recognition.how_to_install()
    if pages.unread:
        listed = ", ".join(str(at + 1) for at in pages.unread[:30]) + ", …" * (len(pages.unread) > 30)
        missing = gettext(
            "Pages that are pictures could not be read: {listed}. What is on them is missing.", listed=listed
        )
        pages.warnings.insert(0, f"{missing} {remedy}")
    if not any(lines for at, lines in enumerate(pages.lines) if at not in pages.unread):
        raise FormatError(" ".join([gettext("{name} has no text.", name=name), *pages.warnings]))
    return pages


def _recognise(pages: _Pages, data: bytes, name: str, language: str) -> Iterator[int]:
    """Yields the number of pages done. PDFium is free for others while Tesseract works."""
    typed = [line.text for at, lines in enumerate(pages.lines[:20]) if at not in pages.scanned for line in lines]
    recogniser = recognition.Recogniser(name, language or guess_language(" ".join(typed)))
    # Among pages of text, a picture with only a few words on it is a map or a drawing.
    fewest_letters = 60 if len(pages.scanned) * 2 < len(pages.lines) else 10
    for done, at in enumerate(pages.scanned, 1):
        with _opened(data, name) as document:
            picture = picture_of(document[at])
        lines = recogniser.read(picture)
        # The page's stamp or running head is in its picture too.
        if sum(len(line.text) for line in lines) < sum(len(line.text) for line in pages.lines[at]) + fewest_letters:
            pages.unread.append(at)
        else:
            pages.lines[at] = lines
        yield done
    pages.warnings += recogniser.warnings()


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with _PDFIUM, pypdfium2.PdfDocument(data) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise FormatError(
                gettext("{name} is encrypted with a password. Save a copy without one, and import that.", name=name)
            ) from None
        raise FormatError(
            gettext("{name} is a damaged PDF, and cannot be opened. Download or save it again.", name=name)
        ) from None


def _text_lines(pages: _Pages) -> list[Line]:
    _mark_running_heads(pages.lines, by_rank=pages.recognised)
    # Footnotes can outweigh the law on a page, but not in the upper halves of all pages.
    size = usual_size([line for page in pages.lines for line in page[: len(page) // 2 + 1]])
    return _lines([[line for line in without_footnotes(page, size) if not line.running] for page in pages.lines], size)


def _mark_running_heads(pages: list[list[PrintedLine]], *, by_rank: bool) -> None:
    """They stand at one height on every page. Scanned pages shift, so there a line's rank from the edge counts."""

    def edges(page: list[PrintedLine]) -> list[tuple[int, PrintedLine]]:
        downwards = sorted(page, key=lambda line: -line.baseline)
        ranks = {rank % len(page): rank for rank in (-3, -2, 2, 1, 0, -1) if -len(page) <= rank < len(page)}
        return [(rank if by_rank else round(downwards[at].baseline / 3), downwards[at]) for at, rank in ranks.items()]

    running = running_heads([[(place, line.text) for place, line in edges(page)] for page in pages])
    for page in pages:
        for place, line in edges(page) if by_rank else ((round(line.baseline / 3), line) for line in page):
            line.running = (place, line.text) in running and not line.is_heading


def _lines(pages: list[list[PrintedLine]], size: float) -> list[Line]:
    steps = sorted(
        step for page in pages for above, line in pairwise(page) if (step := above.baseline - line.baseline) > size / 2
    )
    leading = steps[len(steps) // 4] if steps else 1.2 * size
    hyphens = _Hyphens([line.text for page in pages for line in page])
    lines: list[Line] = []
    above: PrintedLine | None = None
    for printed in (line for page in pages for line in page):
        line = Line(tidy(printed.text), prominent=printed.bold or printed.size > 1.12 * size)
        if not line.text:
            continue
        if printed.is_heading:
            lines.append(Line(line.text.removesuffix("."), role="heading", prominent=True))
            above = None
            continue
        if above and (broken := _BROKEN.search(above.text[-40:])):
            lines[-1].text = lines[-1].text.removesuffix("-") + hyphens.joint(broken[1], line.text) + line.text
        else:
            alike = above and line.prominent == lines[-1].prominent and abs(above.size - printed.size) < 0.1 * size
            if above and (
                alike or ((line.text[0].islower() or lines[-1].continues) and not is_sentence(lines[-1].text))
            ):
                line.continues = _goes_on(above, printed, lines[-1], line, leading * printed.size / size)
            lines.append(line)
        above = printed
    return lines


class _Hyphens:
    """Whether a hyphen at the end of a line belongs to the word shows from how the rest of the text spells it."""

    def __init__(self, texts: list[str]) -> None:
        self.words = set(re.findall(r"\w+(?:-\w+)?", " ".join(texts).lower()))
        self.breaks_words = sum(bool(_BROKEN.search(text[-40:])) for text in texts) > len(texts) / 100

    def joint(self, start: str, rest: str) -> str:
        end = re.split(r"\W", rest, maxsplit=1)[0]
        if end in ("en", "of", "und", "oder", "and", "or") and f"{start}{end}".lower() not in self.words:
            return "- "
        if not end.islower() or f"{start}-{end}".lower() in self.words:
            return "" if start.isupper() and end.isupper() and self.breaks_words else "-"
        return "" if self.breaks_words or f"{start}{end}".lower() in self.words else "-"


def _goes_on(above: PrintedLine, printed: PrintedLine, previous: Line, line: Line, leading: float) -> bool:
    ended = previous.text.endswith((".", ";", ":", ")"))
    step = above.baseline - printed.baseline
    if step > 1.22 * leading and (ended or not line.text[0].islower()):
        return False
    if (
        ended
        and step > 0
        and 0.5 * printed.size < printed.left - above.left
        and not re.match(r"\W*\w{1,4}\W", previous.text)
    ):
        return False
    first = printed.words[0]
    full = above.right + (first.right - first.left) + printed.size > above.margin
    return continues(previous, line, previous_is_full=full)
