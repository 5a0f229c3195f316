from collections import defaultdict
from typing import Any

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import redirect, render

from legalindex.indexing.reading.entries import entries_on_placements
from legalindex.legislation.queries import codes_with_ids
from legalindex.search.filters import offer_filters, read_filters
from legalindex.search.names import codes_titled
from legalindex.search.queries import MAX_RESULTS, Search
from legalindex.web.access import Request, for_anyone
from legalindex.web.reader.asked import parameter
from legalindex.web.reader.wording import article_address, highlight

PAGE_SIZE = 20
NAMES_SHOWN = 5


@for_anyone
def search(request: Request) -> HttpResponse:
    asked = {name: parameter(request, name) for name in ("code", "jurisdiction", "index", "topic")}
    context: dict[str, Any] = {"query": parameter(request, "q").strip()}
    try:
        filters = read_filters(request.user, **asked)
    except ValidationError as refusal:
        return render(request, "reader/search.html", context | {"refusal": refusal.messages[0]}, status=404)
    search = Search(request.user, context["query"], filters)
    context |= {"filters": filters, "asked": {name: value for name, value in asked.items() if value}}
    if search.cited:
        placement, paragraph = search.cited
        return redirect(article_address(placement.article_id, paragraph))
    if search.phrases:
        context |= _results_context(request, search)
    return render(request, "reader/search.html", context)


def _results_context(request: Request, search: Search) -> dict[str, Any]:
    number = Paginator(range(MAX_RESULTS), PAGE_SIZE).get_page(parameter(request, "page")).number
    results = search.results((number - 1) * PAGE_SIZE, PAGE_SIZE)
    page = Paginator(range(len(results.matches) + results.more), PAGE_SIZE).get_page(number)
    if page.number != number:
        results = search.results((page.number - 1) * PAGE_SIZE, PAGE_SIZE)
    entries = defaultdict(list)
    for entry in entries_on_placements(request.user, [row.placement for row in results.rows]):
        entries[entry.unit.placement_id].append(entry)
    suggest_names = page.number == 1 and not search.filters.code and not search.filters.topic
    titled = codes_titled(search.codes.order_by("title"), search.typed, whole_words=True) if suggest_names else []
    return {
        "page": page,
        "single_words": [" ".join(phrase) for phrase in search.phrases] if len(search.phrases) > 1 else [],
        "count": len(results.matches),
        "more": results.more,
        "rows": [
            {
                "placement": row.placement,
                "address": article_address(row.placement.article_id),
                "heading": highlight(row.heading.text, row.heading.marks),
                "excerpt": highlight(row.excerpt.text, row.excerpt.marks),
                "entries": entries[row.placement.pk],
            }
            for row in results.rows
        ],
        "topics": search.topics[:NAMES_SHOWN] if suggest_names else [],
        "codes": codes_with_ids(titled[:NAMES_SHOWN]).order_by("title"),
        "more_codes": len(titled) > NAMES_SHOWN,
        "offer": offer_filters(request.user, results.matches, search.filters.index),
    }
