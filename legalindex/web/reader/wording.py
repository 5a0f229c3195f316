"""A wording as HTML: its paragraphs and points, its links, and highlighted passages."""

import datetime
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from html import escape
from itertools import groupby
from urllib.parse import quote

from django.urls import reverse
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from legalindex.formats.lines import CELL_SEPARATOR
from legalindex.legislation.models import Placement
from legalindex.legislation.paragraphs import Paragraph, paragraphs_of
from legalindex.legislation.references.queries import DrawnLink

DEEPEST_INDENT = 4
Span = tuple[int, int]


def draw_wording(
    text: str,
    links: Sequence[DrawnLink] = (),
    marks: Iterable[Span] = (),
    *,
    paragraphs: Sequence[Paragraph] | None = None,
    anchors: bool = False,
    within: Placement | None = None,
    day: datetime.date | None = None,
) -> SafeString:
    """HTML to put in an element of class "law", on a page with reader.css and, for previews, reader.js.

    `paragraphs` draws only those. `anchors` gives each its address, so use it once a page. `within` is the placement
    being read, so that links inside an old or coming edition stay in that edition. With `day`, every link leads to
    the text of that day, in other acts too.
    """
    passages = _Passages(text, [(link.start, link.end, _opening_tag(link, within, day)) for link in links], marks)
    html = []
    lines = paragraphs_of(text) if paragraphs is None else paragraphs
    for has_cells, group in groupby(lines, lambda line: CELL_SEPARATOR in text[line.start : line.end]):
        run = list(group)
        if has_cells and len(run) > 1:
            rows = "".join(_row(text, line, passages, anchors) for line in run)
            html.append(f'<div class="scrolls" tabindex="0"><table>{rows}</table></div>')
        else:
            html += [_paragraph(text, line, passages, anchors) for line in run]
    return mark_safe("".join(html))


def highlight(text: str, marks: Iterable[Span]) -> SafeString:
    return mark_safe(_Passages(text, [], marks).draw(0, len(text)))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length].rsplit(" ", 1)[0] + " …"


def article_address(article_id: int, paragraph: str = "", query: str = "") -> str:
    """The permanent address. It uses the article's id, so it still works after the code is renumbered."""
    return reverse("article-page", args=[article_id]) + query + (f"#p{quote(paragraph)}" if paragraph else "")


def _paragraph(text: str, paragraph: Paragraph, passages: "_Passages", anchors: bool) -> str:
    marker = escape(text[paragraph.start : paragraph.body].rstrip())
    classes = f"depth-{min(paragraph.depth, DEEPEST_INDENT)}{' hangs' if marker else ''}"
    body = passages.draw(paragraph.body, paragraph.end)
    if not (anchors and paragraph.address):
        opening = f'<span class="marker">{marker}</span> ' if marker else ""
        return f'<p class="{classes}">{opening}{body}</p>'
    address = escape(paragraph.address)
    name = escape(_("Link to paragraph %(label)s") % {"label": paragraph.address})
    if marker:
        body = f'<a class="marker" title="{name}" href="#p{address}">{marker}</a> {body}'
    else:
        body += f' <a class="pilcrow" aria-label="{name}" href="#p{address}">¶</a>'
    return f'<p id="p{address}" class="{classes}">{body}</p>'


def _row(text: str, line: Paragraph, passages: "_Passages", anchors: bool) -> str:
    cells, start = [], line.start
    for cell in text[line.start : line.end].split(CELL_SEPARATOR):
        cells.append(f"<td>{passages.draw(start, start + len(cell))}</td>")
        start += len(cell) + len(CELL_SEPARATOR)
    anchor = f' id="p{escape(line.address)}"' if anchors and line.address else ""
    return f"<tr{anchor}>{''.join(cells)}</tr>"


def _opening_tag(link: DrawnLink, within: Placement | None, day: datetime.date | None) -> str:
    if not link.code_key:
        if not link.address.startswith(("https://", "http://")):
            return "<a>"
        title = escape(_("Official site"))
        return f'<a class="official" rel="noreferrer" href="{escape(link.address)}" title="{title}">'
    stays = within and not within.current and link.code_key == within.code.key
    query = f"?edition={within.edition_id}" if within and stays else ""
    if day:
        query = f"?on={day}"
    if link.article_id:
        address = article_address(link.article_id, link.anchor, query)
    else:
        address = reverse("code", args=[link.code_key]) + query
        # In an annex, "Part 2" may mean a part of the annex and not of the code.
        in_annex = within and within.kind in ("annex", "schedule") and link.code_key == within.code.key
        if link.division and not in_annex:
            address += f"{'&' if query else '?'}division={quote(link.division)}"
    return f'<a data-preview href="{escape(address)}">'


class _Passages:
    """Draws any stretch of a text with well-nested tags, wherever links and marks begin and end."""

    def __init__(self, text: str, links: list[tuple[int, int, str]], marks: Iterable[Span]) -> None:
        self._text, self._links = text, links
        self._marks: list[tuple[int, int, str]] = []
        for start, end in sorted(marks):
            if self._marks and start <= self._marks[-1][1]:
                start, earlier_end, _tag = self._marks.pop()
                end = max(end, earlier_end)
            self._marks.append((start, end, "<mark>"))

    def draw(self, start: int, end: int) -> str:
        return "".join(
            f"{tag}{self._marked(left, right)}</a>" if tag else self._marked(left, right)
            for left, right, tag in _cut(start, end, self._links)
        )

    def _marked(self, start: int, end: int) -> str:
        pieces = ((escape(self._text[left:right]), tag) for left, right, tag in _cut(start, end, self._marks))
        return "".join(f"{tag}{piece}</mark>" if tag else piece for piece, tag in pieces)


def _cut(start: int, end: int, spans: list[tuple[int, int, str]]) -> Iterable[tuple[int, int, str]]:
    """`start` to `end` in pieces, each with the tag of the span that covers it, or none. The spans are in order."""
    for at in range(bisect_right(spans, start, key=lambda span: span[1]), len(spans)):
        left, right, tag = spans[at]
        if left >= end:
            break
        if left > start:
            yield start, left, ""
            start = left
        if (right := min(right, end)) > start:
            yield start, right, tag
            start = right
    if start < end:
        yield start, end, ""
