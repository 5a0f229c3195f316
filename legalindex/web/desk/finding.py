"""Finding a topic to file under, and choosing what the queue gives."""

from collections import Counter

from django.http import HttpResponse
from django.shortcuts import render

from legalindex.accounts.models import Role
from legalindex.indexing.quality.progress import codes_by_urgency
from legalindex.indexing.queue.next_unit import Order
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.desk.scope import asked_in

MATCHES_SHOWN = 12
SUBTOPICS_SHOWN = 300
LONGEST_QUERY = 200
MOST_OPTIONS = 500


@for_index(Role.EXPERT)
def find_topics(request: SignedInRequest, index: Index) -> HttpResponse:
    """Search results or, with nothing typed, the topics under a branch."""
    tree, query = tree_of(index), request.GET.get("q", "")
    branch = None if query.strip() else tree.by_key.get(request.GET.get("under", ""))
    if query.strip():
        # Branches last, so that Enter takes a topic that can be filed under.
        matches = sorted(tree.search(query[:LONGEST_QUERY]), key=lambda topic: not tree.is_fileable(topic))
        shown = matches[:MATCHES_SHOWN]
    else:
        matches = [branch, *tree.children(branch)] if branch and tree.is_fileable(branch) else tree.children(branch)
        shown = matches[:SUBTOPICS_SHOWN]
    paths = Counter(map(tree.path, shown))
    rows = [
        {
            "topic": topic,
            "opens": not tree.is_fileable(topic) or (not query.strip() and topic != branch and tree.children(topic)),
            "twin": paths[tree.path(topic)] > 1,
        }
        for topic in shown
    ]
    context = {"tree": tree, "rows": rows, "query": query, "branch": branch, "more": len(matches) - len(shown)}
    return render(request, "desk/_found.html", context | {"above": tree.parent(branch) if branch else None})


@for_index(Role.EXPERT)
def choose_queue(request: SignedInRequest, index: Index) -> HttpResponse:
    asked, tree = asked_in(request, index), tree_of(index)
    codes = list(codes_by_urgency(index)[:MOST_OPTIONS])
    topics = list(tree.below())
    if len(topics) > 2 * MOST_OPTIONS:
        topics = [topic for topic in topics if tree.children(topic) or topic == asked.scope.topic]
    context = {
        "index": index,
        "asked": asked,
        "orders": Order,
        "codes": codes if asked.code in (None, *codes) else [asked.code, *codes],
        "topics": [(topic, "\u2003" * len(tree.ancestors(topic))) for topic in topics],
    }
    return render(request, "desk/_queue_form.html" if request.htmx else "desk/queue.html", context)
