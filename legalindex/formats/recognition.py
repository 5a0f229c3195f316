"""Reads pictures of pages with Tesseract."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from statistics import fmean, median

import icu
from lxml import html

from legalindex.formats import limits
from legalindex.formats.languages import guess_language
from legalindex.formats.markup import Element
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError
from legalindex.formats.pdf_layout import PrintedLine, Word, printed_lines
from legalindex.formats.pdf_right_to_left import mostly_right_to_left

# Tesseract gives each word a confidence up to 100. Print in a script that it knows averages about 90.
_READABLE, _CLEAR = 60, 80
# Its data is named by three-letter codes, with these exceptions.
_DATA_NAMES = {"zh": "chi_sim", "nb": "nor", "nn": "nor"}
# Each language that is tried makes a page slower.
_MOST_LANGUAGES_TRIED = 12
# A line's measured height varies by this factor with its letters alone.
_SAME_SIZE = 1.25


@dataclass
class Picture:
    # In a format that Tesseract reads.
    data: bytes
    dots_an_inch: int


@dataclass
class _Reading:
    lines: list[PrintedLine]
    confidence: float

    @property
    def language(self) -> str:
        return guess_language(" ".join(line.text for line in self.lines))


def is_installed() -> bool:
    return shutil.which("tesseract") is not None


def how_to_install() -> str:
    return gettext(
        "To read scans, have Tesseract installed on the computer that runs legalindex (tesseract-ocr.github.io, or "
        '"apt install tesseract-ocr").'
    )


class Recogniser:
    """For the pages of one document. Without a `language`, that of its first readable page is used."""

    def __init__(self, name: str, language: str) -> None:
        self.name, self.language = name, language
        listed = self._run(["--list-langs"], b"").decode(errors="replace").splitlines()[1:]
        self._installed = [each for each in listed if re.fullmatch("[a-z_]+", each) and each not in ("osd", "equ")]
        self._fallback = "eng" if "eng" in self._installed else "+".join(self._installed[:1])

    def read(self, picture: Picture) -> list[PrintedLine]:
        """No lines for a page whose print cannot be made out."""
        used = self._data() or self._fallback
        reading = self._read(picture, used)
        if not self.language and reading.lines:
            if reading.confidence < _CLEAR and len(self._installed) > 1:
                # It may be in another script.
                several = "+".join(self._installed[:_MOST_LANGUAGES_TRIED])
                reading = max(reading, self._read(picture, several), key=lambda each: each.confidence)
            self.language = reading.language if reading.confidence >= _READABLE else ""
            if self._data() not in ("", used):
                reading = self._read(picture, self._data())
        return reading.lines if reading.confidence >= _READABLE else []

    def warnings(self) -> list[str]:
        if not self.language or self._data():
            return []
        message = gettext(
            'Tesseract has no data for the language "{language}", so its own letters may be misread. Have the package '
            "tesseract-ocr-{data} installed, and import the file again.",
            language=self.language,
            data=_data_name(self.language).replace("_", "-"),
        )
        return [message]

    def _data(self) -> str:
        return name if self.language and (name := _data_name(self.language)) in self._installed else ""

    def _read(self, picture: Picture, data: str) -> _Reading:
        options = ["-l", data, "--dpi", str(picture.dots_an_inch), "-c", "tessedit_create_hocr=1"]
        page = html.fromstring(self._run(["stdin", "stdout", *options], picture.data)).find_class("ocr_page")[0]
        words = [word for word in page.find_class("ocrx_word") if word.text_content().strip()]
        if not words:
            return _Reading([], 100)
        points = 72 / picture.dots_an_inch
        width = _numbers(page, "bbox")[2] * points
        lines = printed_lines(list(_placed(words, page, points)), width)
        return _Reading(lines, fmean(_numbers(word, "x_wconf")[0] for word in words))

    def _run(self, arguments: list[str], given: bytes) -> bytes:
        try:
            return subprocess.run(
                ["tesseract", *arguments],
                input=given,
                capture_output=True,
                check=True,
                timeout=limits.MAX_RECOGNITION_SECONDS,
                # With several threads it is slower wherever cores are shared.
                env=os.environ | {"OMP_THREAD_LIMIT": "1"},
            ).stdout
        except subprocess.TimeoutExpired:
            cause = gettext("a page took more than {seconds} seconds", seconds=limits.MAX_RECOGNITION_SECONDS)
        except subprocess.CalledProcessError as failure:
            cause = " ".join(failure.stderr.decode(errors="replace").split())[:200]
        raise FormatError(gettext("{name}: text recognition failed ({cause}).", name=self.name, cause=cause))


def _data_name(language: str) -> str:
    return _DATA_NAMES.get(language) or icu.Locale(language).getISO3Language() or language


def _numbers(element: Element, name: str) -> list[float]:
    """hOCR gives an element's measures in its title: "bbox 36 92 580 122; x_size 30"."""
    found = re.search(rf"\b{name} ([-\d. e]+)", element.get("title", ""))
    return [float(number) for number in found[1].split()] if found else [0, 0, 0, 0]


def _placed(words: list[Element], page: Element, points: float) -> Iterator[Word]:
    """In points from the lower left corner, and mirrored if they run from right to left, as a PDF's words are."""
    _left, _top, width, height = _numbers(page, "bbox")
    usual = median(_numbers(word.getparent(), "x_size")[0] for word in words) or 1
    mirrored = mostly_right_to_left(page.text_content())
    for word in words:
        line = word.getparent()
        size = _numbers(line, "x_size")[0]
        size = size if size and not usual / _SAME_SIZE < size < usual * _SAME_SIZE else usual
        baseline = height - _numbers(line, "bbox")[3] - _numbers(line, "baseline")[1]
        left, _top, right, _bottom = _numbers(word, "bbox")
        left, right = (width - right, width - left) if mirrored else (left, right)
        yield Word(
            word.text_content().strip(), left * points, right * points, baseline * points, size * points, 0, True
        )
