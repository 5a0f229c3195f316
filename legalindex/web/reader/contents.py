"""A code in pages, and its contents pane, which opens only the chapters of the page being read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from typing import NamedTuple

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.utils.safestring import SafeString, mark_safe

from legalindex.legislation.models import Placement
from legalindex.legislation.naming import is_division
from legalindex.legislation.queries import chapters_in, placements_in
from legalindex.legislation.reading import Editions
from legalindex.web.reader.wording import shorten

PAGE_SIZE = 40
# A last page this short joins the one before, so that most small acts are on one page.
ORPHANS = 25
LABEL_LENGTH = 110


class Row(NamedTuple):
    position: int
    chapter: int | None
    article: int
    kind: str
    number: str


@dataclass
class _Branch:
    pk: int | None
    parent: int | None
    title: str
    first: int = 0
    last: int = 0
    # Its subchapters, and the places of its own articles, in reading order.
    parts: list["_Branch | int"] = field(default_factory=list)


class Contents:
    """The outline of an edition. Throughout, `at` is the position of an article in `rows`."""

    def __init__(self, editions: Editions, code_address: str, *, whole: bool = False) -> None:
        self._placements = placements_in(editions.shown.pk)
        columns = self._placements.values_list("position", "chapter", "article", "kind", "number")
        self.rows = list(map(Row._make, columns))
        self._pages = Paginator(range(len(self.rows)), len(self.rows) + 1 if whole else PAGE_SIZE, ORPHANS)
        self._address = code_address + editions.query
        self._kinds = {kind: str(label) for kind, label in Placement.Kind.choices}
        chapters = chapters_in(editions.shown.pk).values_list("pk", "parent", "path")
        self._branches: dict[int | None, _Branch] = {pk: _Branch(pk, up, path[-1]) for pk, up, path in chapters}
        self._branches[None] = _Branch(None, None, "")
        for at, row in enumerate(self.rows):
            self._add(at, row.chapter)

    def page(self, number: str | int | None) -> Page:
        return self._pages.get_page(number)

    def page_with(self, at: int) -> Page:
        return self._pages.page(self._page_number(at))

    def place_of(self, article_id: int) -> int:
        return next(at for at, row in enumerate(self.rows) if row.article == article_id)

    def placements_on(self, page: Page) -> QuerySet[Placement]:
        if not page.object_list:
            return self._placements.none()
        first, last = self.rows[page.object_list[0]], self.rows[page.object_list[-1]]
        return self._placements.filter(position__range=(first.position, last.position))

    def label(self, at: int) -> str:
        return f"{self._kinds[self.rows[at].kind]} {self.rows[at].number}".strip()

    def address(self, at: int, anchor: str = "") -> str:
        """The address of the code's page that holds this article."""
        number = self._page_number(at)
        page = f"{'&' if '?' in self._address else '?'}page={number}" if number > 1 else ""
        return f"{self._address}{page}#{anchor or f'article-{self.rows[at].article}'}"

    def chapters_of(self, at: int) -> list[tuple[int, str, str, bool]]:
        """Outermost first: each chapter's id, title and address, and whether this article is its first."""
        found, branch = [], self._branches[self.rows[at].chapter]
        while branch.pk:
            found.append((branch.pk, branch.title, self._chapter_address(branch), branch.first == at))
            branch = self._branches[branch.parent]
        return found[::-1]

    def chapter_cited(self, division: str) -> tuple[str, str] | None:
        """The title and address of the chapter with this name. None if the code has no such chapter, or several."""
        found = [branch for branch in self._branches.values() if branch.parts and is_division(branch.title, division)]
        return (found[0].title, self._chapter_address(found[0])) if len(found) == 1 else None

    def draw(self, page: Page, article_address: Callable[[int], str] | None = None, current: int = -1) -> SafeString:
        """The contents pane. Articles link to their anchor on `page`, or to `article_address(id)` if that is given."""
        headings = dict(self.placements_on(page).values_list("article", "wording__heading"))
        shown = page.object_list

        def article(at: int) -> str:
            pk = self.rows[at].article
            address = article_address(pk) if article_address else f"#article-{pk}"
            here = ' aria-current="page"' if at == current else ""
            heading = shorten(headings.get(pk, ""), LABEL_LENGTH)
            number = self.rows[at].number if heading and self.rows[at].kind == "article" else self.label(at)
            return f'<li><a href="{escape(address)}"{here}><b>{escape(number)}</b> {escape(heading)}</a></li>'

        def branch(chapter: _Branch) -> str:
            is_open = chapter.first <= shown[-1] and chapter.last >= shown[0]
            begins_here = chapter.first in shown and not article_address
            address = f"#chapter-{chapter.pk}" if begins_here else self._chapter_address(chapter)
            inside = outline(chapter) if is_open else ""
            title = shorten(chapter.title, LABEL_LENGTH)
            return f'<li><a class="chapter" href="{escape(address)}">{escape(title)}</a>{inside}</li>'

        def outline(chapter: _Branch) -> str:
            items = []
            for number, run in groupby(chapter.parts, lambda part: isinstance(part, int) and self._page_number(part)):
                parts = list(run)
                items += [branch(part) for part in parts if isinstance(part, _Branch)]
                places = [part for part in parts if isinstance(part, int)]
                if number == page.number:
                    items += map(article, places)
                elif places:
                    span = self.label(places[0]) + (f" – {self.label(places[-1])}" if len(places) > 1 else "")
                    items.append(f'<li><a href="{escape(self.address(places[0]))}">{escape(span)}</a></li>')
            return f"<ul>{''.join(items)}</ul>"

        return mark_safe(outline(self._branches[None]) if shown else "")

    def _add(self, at: int, chapter: int | None) -> None:
        """Add the article to its chapter. A chapter joins its parent when it gets its first article."""
        branch = self._branches[chapter]
        new: _Branch | int | None = at
        while True:
            was_empty = not branch.parts
            if new is not None:
                branch.parts.append(new)
            if was_empty:
                branch.first = at
            branch.last = at
            if branch.pk is None:
                return
            new = branch if was_empty else None
            branch = self._branches[branch.parent]

    def _page_number(self, at: int) -> int:
        return min(at // self._pages.per_page + 1, self._pages.num_pages)

    def _chapter_address(self, chapter: _Branch) -> str:
        return self.address(chapter.first, f"chapter-{chapter.pk}")
