"""The headings on one page of a code. Each chapter and section has one, with which to select its units."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count, groupby
from typing import Any

from django.core.paginator import Page

from legalindex.indexing.models import Unit


@dataclass(frozen=True)
class Heading:
    number: int
    path: list[str]
    starts_on_earlier_page: bool
    ends_on_later_page: bool


@dataclass(frozen=True)
class Section:
    """Consecutive rows that share the same headings."""

    # The headings that start at this section, and all the headings that contain it. Both list the outermost first.
    headings: list[Heading]
    under: list[Heading]
    rows: list[Any]


def sections_of(page: Page, rows: Sequence[Any]) -> list[Section]:
    """`rows` has one item for each unit of the page."""
    paths = [_path(unit) for unit in page]
    before = _path_at(page, page.start_index() - 2) if page.has_previous() else None
    after = _path_at(page, page.end_index()) if page.has_next() else None
    numbers, sections = count(), []
    under: list[Heading] = []
    for path, run in groupby(range(len(paths)), key=paths.__getitem__):
        places = list(run)
        under = [heading for heading in under if _lies_in(path, heading.path)]
        opened = [path[: depth + 1] for depth in range(len(under), len(path))] if path else [[]]
        new = [
            Heading(
                next(numbers),
                chapter,
                starts_on_earlier_page=places[0] == 0 and _lies_in(before, chapter),
                ends_on_later_page=all(_lies_in(later, chapter) for later in [after, *paths[places[0] :]]),
            )
            for chapter in opened
        ]
        under = [*under, *new]
        # Articles that follow a chapter's last section repeat the chapter's heading.
        sections.append(Section(new or under[-1:], under, [rows[at] for at in places]))
    return sections


def _lies_in(path: list[str] | None, chapter: list[str]) -> bool:
    """Articles outside every chapter have the empty path, which holds only them."""
    return path is not None and (path[: len(chapter)] if chapter else path) == chapter


def _path(unit: Unit) -> list[str]:
    return unit.placement.path if unit.placement else []


def _path_at(page: Page, position: int) -> list[str]:
    units: Any = page.paginator.object_list
    paths = units.values_list("placement__chapter__path", flat=True)[position : position + 1]
    return next(iter(paths), None) or []
