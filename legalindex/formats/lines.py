"""Lines of text with their links and looks: what every reader makes of a file before it becomes provisions."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from legalindex.formats.parsed import Line as Line
from legalindex.formats.parsed import Link, Provision, moved

CELL_SEPARATOR = " | "

# While a line is being written, a link stands in it as \x01address\x02words\x03.
_LINK = re.compile("\x01([^\x01-\x03]*)\x02([^\x01-\x03]*)\x03?|[\x01-\x03]")
_RAISED = str.maketrans("0123456789-−–+", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁻⁻⁺")
# Old files give quotation marks and dashes by their numbers in Windows-1252. Word and browsers show them as such.
_MISCODED = re.compile("[\x80-\x84\x86-\x9f]")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff\ufffe\ud800-\udfff]")


def tidy(text: str) -> str:
    return " ".join(_visible(text).split())


def raised(figures: str) -> str:
    return figures.translate(_RAISED)


class LineWriter:
    """Turns marked-up text into lines: a paragraph or list item a line, beginning with its label; a row a line."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        # While a label waits for its text, the line does not end.
        self.label_waits = False
        self._parts: list[str] = []
        self._open_rows = 0

    def write(self, text: str | None) -> None:
        if text:
            self._parts.append(_visible(text))
            self.label_waits = self.label_waits and text.isspace()

    def write_label(self, label: str) -> None:
        if label:
            self.write(f"{label} ")
            self.label_waits = True

    @contextmanager
    def link(self, address: str) -> Iterator[None]:
        self._parts.append(f"\x01{tidy(address)}\x02")
        yield
        self._parts.append("\x03")

    @contextmanager
    def raised(self) -> Iterator[None]:
        """Superscript. A raised number stays raised after a digit, or ten to the sixth would read as 106."""
        start = len(self._parts)
        yield
        # Latvia prints an inserted article as "12.¹", and Hungary a footnote's mark right after "§".
        after_digit = start and re.search(r"[0-9¹²³⁰-⁻§]$|^[0-9]+\.$", self._parts[start - 1])
        if after_digit and re.fullmatch(r"[-−–+]?[0-9]* ?", text := "".join(self._parts[start:])):
            self._parts[start:] = [raised(text)]

    @contextmanager
    def row(self) -> Iterator[None]:
        self.end_line()
        self._open_rows += 1
        yield
        self._open_rows -= 1
        self.label_waits = False
        self.end_line()

    def end_line(self) -> None:
        if self._open_rows or self.label_waits:
            self._parts.append(" ")
        elif self._parts:
            line = _with_links(" ".join("".join(self._parts).split()))
            self._parts.clear()
            if self.lines and line.text in (".", ";", ","):
                # What closes the sentence around a quoted passage.
                self.lines[-1].text += line.text
            elif line.text.strip("| "):
                self.lines.append(line)

    def finish(self) -> list[Line]:
        self.label_waits = False
        self.end_line()
        return self.lines


def joined(lines: Iterable[Line]) -> Line:
    """One text, with a line break before each line that does not continue the last."""
    parts: list[str] = []
    links: list[Link] = []
    length = 0
    for line in lines:
        if parts:
            joint = "\n" if not line.continues else "" if _ends_mid_word(parts[-1], line.text) else " "
            parts.append(joint)
            length += len(joint)
        links += moved(line.links, length)
        parts.append(line.text)
        length += len(line.text)
    return Line("".join(parts), tuple(links))


def provision_of(
    lines: Iterable[Line], *, kind: str, number: str = "", heading: str = "", path: tuple[str, ...] = ()
) -> Provision:
    whole = joined(lines)
    return Provision("", number, heading, whole.text, path, kind, links=whole.links)


def cut(provision: Provision, spans: Sequence[tuple[int, int]]) -> None:
    """Take spans, given in order, out of a provision's text. Its links stay on their words."""
    edges = [0, *(edge for span in spans for edge in span), len(provision.text)]
    kept = list(zip(edges[::2], edges[1::2], strict=True))
    links: list[Link] = []
    waiting = list(reversed(provision.links))
    length = 0
    for start, end in kept:
        while waiting and waiting[-1].start < end:
            link = waiting.pop()
            if link.end > start:
                shift = length - start
                links.append(Link(max(link.start, start) + shift, min(link.end, end) + shift, link.address))
        length += end - start
    provision.text = "".join(provision.text[start:end] for start, end in kept)
    provision.links = tuple(link for link in links if link.start < link.end)


def _visible(text: str) -> str:
    text = _MISCODED.sub(lambda found: found[0].encode("latin-1").decode("cp1252", "ignore"), text)
    # Some programs save "è" as two characters.
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text))


def _ends_mid_word(text: str, rest: str) -> bool:
    # "in- en uitvoer" keeps its space.
    return text[-1:] == "-" and text[-2:-1].isalnum() and not re.match("(?:en|of|und|oder|and|or) ", rest)


def _with_links(marked: str) -> Line:
    text, links, position = "", [], 0
    for match in _LINK.finditer(marked):
        text = _extended(text, marked[position : match.start()])
        text = _extended(text, match[2] or "")
        if words := (match[2] or "").strip():
            end = len(text.rstrip())
            links.append(Link(end - len(words), end, match[1]))
        position = match.end()
    return Line(_extended(text, marked[position:]).rstrip(), tuple(links))


def _extended(text: str, more: str) -> str:
    return text + (more.lstrip() if text[-1:] in ("", " ") else more)
