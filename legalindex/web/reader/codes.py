from collections import defaultdict

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from legalindex.accounts.models import Role
from legalindex.indexing.entries import entries_open_to
from legalindex.legislation.queries import placements_in
from legalindex.topics.access import codes_open_to
from legalindex.topics.models import Index
from legalindex.web.access import Request, for_anyone, for_index
from legalindex.web.paging import page_of


@for_anyone
def library(request: Request) -> HttpResponse:
    return render(
        request, "reader/codes.html", {"page": page_of(request, codes_open_to(request.user).order_by("title"))}
    )


@for_index(Role.VISITOR)
def index_codes(request: Request, index: Index) -> HttpResponse:
    codes = codes_open_to(request.user).filter(indexes=index).order_by("title")
    return render(request, "reader/codes.html", {"index": index, "page": page_of(request, codes)})


@for_anyone
def code(request: Request, key: str) -> HttpResponse:
    code = get_object_or_404(codes_open_to(request.user), key=key)
    entries = defaultdict(list)
    for entry in entries_open_to(request.user).filter(unit__code=code).select_related("unit", "topic__index"):
        entries[entry.unit.article_id].append(entry)
    articles = [(placement, entries[placement.article_id]) for placement in placements_in(code.edition_id)]
    context = {
        "code": code,
        "articles": articles,
        "entries": entries[None],
        "chapters": code.edition.chapters.order_by("position") if code.edition else [],
    }
    return render(request, "reader/code.html", context)


@for_anyone
def article(request: Request, key: str, article: str) -> HttpResponse:
    code = get_object_or_404(codes_open_to(request.user), key=key)
    placement = get_object_or_404(placements_in(code.edition_id), key=article)
    return redirect(f"{code.get_absolute_url()}#article-{placement.article_id}")
