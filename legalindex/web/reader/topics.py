from collections import defaultdict

from django.http import Http404, HttpResponse
from django.shortcuts import render

from legalindex.accounts.models import Role
from legalindex.indexing.entries import entries_open_to
from legalindex.indexing.units import units_of
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of
from legalindex.web.access import Request, for_index
from legalindex.web.paging import page_of


@for_index(Role.VISITOR)
def index_page(request: Request, index: Index) -> HttpResponse:
    tree = tree_of(index)
    units = defaultdict(set)
    for topic_id, unit_id in entries_open_to(request.user).filter(unit__index=index).values_list("topic", "unit"):
        for topic in [*tree.ancestors(tree.by_id[topic_id]), tree.by_id[topic_id]]:
            units[topic.pk].add(unit_id)

    def branches(parent: Topic | None) -> list[tuple[Topic, int, list]]:
        return [(topic, len(units[topic.pk]), branches(topic)) for topic in tree.children(parent)]

    return render(request, "reader/index.html", {"index": index, "branches": branches(None)})


@for_index(Role.VISITOR)
def topic(request: Request, index: Index, key: str) -> HttpResponse:
    tree = tree_of(index)
    if key not in tree.by_key:
        raise Http404
    topic = tree.by_key[key]
    entries = entries_open_to(request.user).filter(topic__in=[topic, *tree.below(topic)])
    units = units_of(index).filter(pk__in=entries.values("unit")).order_by("code__title", "code", "placement__position")
    context = {
        "index": index,
        "topic": topic,
        "ancestors": tree.ancestors(topic),
        "children": tree.children(topic),
        "page": page_of(request, units),
    }
    return render(request, "reader/topic.html", context)
