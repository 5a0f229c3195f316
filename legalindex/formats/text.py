"""Plain text: typed, pasted, exported or copied out of a PDF."""

import re

from legalindex.formats.lines import Line, tidy
from legalindex.formats.parsed import ParsedCode
from legalindex.formats.structure.finder import find_code
from legalindex.formats.structure.pages import continues, running_heads

# Lines are not wrapped at more characters than this.
_WIDEST_PAGE = 140


def read_text(text: str, name: str) -> ParsedCode:
    rows = _without_running_heads([page.splitlines() for page in text.split("\f")])
    return find_code(unwrapped([(row, Line(tidy(row))) for row in rows]), name)


def preformatted(text: str, width: int | None = None) -> list[Line]:
    """The lines of typed text that stands inside markup."""
    return unwrapped([(row, Line(tidy(row))) for row in text.splitlines()], width)


def wrapping_width(rows: list[str]) -> int:
    """The number of characters at which these rows were wrapped, or 0 if they were not."""
    lengths = sorted(len(row.rstrip()) for row in rows)
    width = lengths[len(lengths) * 9 // 10] if lengths else 0
    cut_sentences = sum(len(row) > 0.7 * width and bool(re.search(r"[^\W\d],?\s*$", row[-9:])) for row in rows)
    return width if 30 < width <= _WIDEST_PAGE and cut_sentences > max(2, 0.15 * len(lengths)) else 0


def unwrapped(rows: list[tuple[str, Line]], width: int | None = None) -> list[Line]:
    """The lines that have text, marked where they continue the one above. Each comes with its row as typed."""
    if width is None:
        width = wrapping_width([row for row, line in rows if line.text])
    lines: list[Line] = []
    above, gap = "", False
    for row, line in rows:
        if not line.text:
            gap = True
            continue
        if lines and width:
            full = len(above.rstrip()) + 1 + len(line.text.split()[0]) > 0.9 * width
            ended = lines[-1].text.endswith((".", ";", ":", ")"))
            opens = ended and _indent(row) > 0 and _indent(row) >= _indent(above) and _indent(above) < 4
            if not (gap or opens) or (line.text[0].islower() and not ended):
                line.continues = continues(lines[-1], line, previous_is_full=full)
        lines.append(line)
        above, gap = row, False
    return lines


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip())


def _without_running_heads(pages: list[list[str]]) -> list[str]:
    edges = []
    for page in pages:
        filled = [at for at, row in enumerate(page) if row.strip()]
        edges.append({filled[place]: place for place in (0, 1, 2, -3, -2, -1) if len(filled) > 5})
    running = running_heads(
        [[(place, tidy(page[at])) for at, place in edge.items()] for page, edge in zip(pages, edges, strict=True)]
    )
    return [
        row
        for page, edge in zip(pages, edges, strict=True)
        for at, row in enumerate(page)
        if at not in edge or (edge[at], tidy(row)) not in running
    ]
