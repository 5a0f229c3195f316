"""One change as a redline, and any two editions of an act or article side by side."""

from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from legalindex.legislation.changes import articles_in_doubt, changes_open_to, compare_editions, with_texts
from legalindex.legislation.models import Change, Edition, Placement
from legalindex.legislation.queries import placements_by_id
from legalindex.legislation.reading import Editions, read_article, versions_of
from legalindex.publishing.changes import report_changes, whole_text
from legalindex.web.access import Request, for_anyone
from legalindex.web.difference import difference, facing_lines
from legalindex.web.paging import page_of
from legalindex.web.reader.asked import code_asked, editions_asked, parameter
from legalindex.web.reader.days import reads_by_day
from legalindex.web.reader.wording import article_address

PAGE_SIZE = 25


@for_anyone
def change(request: Request, change_id: int) -> HttpResponse:
    found = get_object_or_404(with_texts(changes_open_to(request.user)), pk=change_id)
    (row,) = report_changes(request.user, [found])
    context = {"row": row, "redline": difference(*row.texts), "address": _address(found.placement)}
    return render(request, "changes/change.html", context)


@for_anyone
@reads_by_day
def code_editions(request: Request, key: str) -> HttpResponse:
    code = code_asked(request, key)
    editions = editions_asked(request, code)
    first, second = _chosen(request, editions, editions.all)
    page = page_of(request, compare_editions(first, second), PAGE_SIZE)
    placements = placements_by_id([pk for *_, before, after in page for pk in (before, after) if pk])
    doubted = articles_in_doubt(code)
    articles = [
        _facing(placements.get(before), placements.get(after))
        | {"kind": kind, "label": Change.label_of(kind, (article, kind) in doubted)}
        for article, kind, before, after in page
    ]
    context = {"code": code, "editions": editions, "first": first, "second": second, "page": page}
    return render(request, "changes/editions.html", context | {"articles": articles})


@for_anyone
def article_editions(request: Request, article_id: int) -> HttpResponse:
    if (reading := read_article(request.user, article_id)) is None:
        raise Http404
    editions = reading.editions
    versions = [version.edition for version in versions_of(editions.all, reading.placements)]
    first, second = _chosen(request, editions, versions)
    context = {"code": reading.placement.code, "editions": editions, "first": first, "second": second}
    facing = _facing(reading.placements.get(first.pk), reading.placements.get(second.pk))
    return render(request, "changes/editions.html", context | {"placement": reading.placement, "articles": [facing]})


def _chosen(request: Request, editions: Editions, usual: list[Edition]) -> tuple[Edition, Edition]:
    """The two asked for, the older first. Otherwise the last two of `usual` that have taken force."""
    begun = [edition for edition in usual if edition not in editions.coming]
    default = (begun[-2:] if len(begun) > 1 else usual[:2]) or [editions.current]
    by_id = {str(edition.pk): edition for edition in editions.all}
    asked = [parameter(request, "from") or str(default[0].pk), parameter(request, "to") or str(default[-1].pk)]
    if not by_id.keys() >= set(asked):
        raise Http404
    first, second = sorted((by_id[pk] for pk in asked), key=editions.all.index)
    return first, second


def _facing(before: Placement | None, after: Placement | None) -> dict[str, Any]:
    texts = (whole_text(placement.wording) if placement else "" for placement in (before, after))
    sides = [(placement, placement and _address(placement)) for placement in (before, after)]
    return {"sides": sides, "lines": facing_lines(*texts)}


def _address(placement: Placement) -> str:
    return article_address(placement.article_id, query="" if placement.current else f"?edition={placement.edition_id}")
