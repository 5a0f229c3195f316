"""PDF files that have text."""

import re
import threading
from itertools import pairwise

import pypdfium2
import pypdfium2.raw as pdfium

from legalindex.formats import limits
from legalindex.formats.lines import Line, tidy
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError, ParsedCode, Progress
from legalindex.formats.pdf_page import BROKEN_WORD, PrintedLine, read_page, usual_size, without_footnotes
from legalindex.formats.structure.finder import find_code
from legalindex.formats.structure.marks import is_sentence
from legalindex.formats.structure.pages import continues, running_heads

# PDFium must not be entered from two threads at once.
_PDFIUM = threading.Lock()
_BROKEN = re.compile(rf"(\w+)[{BROKEN_WORD}-]$")


def read_pdf(data: bytes, name: str, progress: Progress) -> ParsedCode:
    lines, blank = _read(data, name, progress)
    code = find_code(lines, name)
    if blank:
        listed = ", ".join(blank[:30]) + (
            gettext(" and {count} more", count=len(blank) - 30) if len(blank) > 30 else ""
        )
        code.warnings.append(
            gettext("Pages without text: {listed}. If they are scanned, what is on them is missing.", listed=listed)
        )
    return code


def plain_text(data: bytes, name: str) -> str:
    """For a document that is not a law."""
    return "\n".join(line.text for line in _read(data, name, lambda done, total: None)[0])


def _read(data: bytes, name: str, progress: Progress) -> tuple[list[Line], list[str]]:
    """The lines, and the numbers of the pages without text."""
    # PDFium would mend a file that is cut short, and give the pages that are left without a word.
    if b"%%EOF" not in data.rstrip(b"\x00")[-8192:]:
        raise FormatError(gettext("{name} is cut short: the PDF has no end. Download or save it again.", name=name))
    with _PDFIUM:
        pages = _pages(data, name, progress)
    blank = [str(number) for number, page in enumerate(pages, 1) if sum(len(line.text) for line in page) < 20]
    if len(blank) == len(pages):
        raise FormatError(
            gettext(
                "{name} has no text: its pages are scanned pictures. Run text recognition (OCR) on it first.", name=name
            )
        )
    _mark_running_heads(pages)
    # Footnotes can outweigh the law on a page, but not in the upper halves of all pages.
    size = usual_size([line for page in pages for line in page[: len(page) // 2 + 1]])
    pages = [[line for line in without_footnotes(page, size) if not line.running] for page in pages]
    return _lines(pages, size), blank


def _pages(data: bytes, name: str, progress: Progress) -> list[list[PrintedLine]]:
    pages = []
    try:
        with pypdfium2.PdfDocument(data) as document:
            limits.check_count(len(document), limits.MAX_PAGES, gettext_noop("pages"), name)
            for page in document:
                pages.append(read_page(page))
                page.close()
                progress(len(pages), len(document))
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
            raise FormatError(
                gettext("{name} is encrypted with a password. Save a copy without one, and import that.", name=name)
            ) from None
        raise FormatError(
            gettext("{name} is a damaged PDF, and cannot be opened. Download or save it again.", name=name)
        ) from None
    return pages


def _mark_running_heads(pages: list[list[PrintedLine]]) -> None:
    def place(line: PrintedLine) -> tuple[int, str]:
        return round(line.baseline / 3), line.text

    def edges(page: list[PrintedLine]) -> list[PrintedLine]:
        downwards = sorted(page, key=lambda line: -line.baseline)
        return downwards if len(page) <= 6 else downwards[:3] + downwards[-3:]

    running = running_heads([[place(line) for line in edges(page)] for page in pages])
    for page in pages:
        for line in page:
            line.running = place(line) in running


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
