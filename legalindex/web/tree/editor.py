"""The editor's frame: the tree on one side, and a pane about one topic on the other."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRefresh, push_url, replace_url

from legalindex.accounts.models import Role
from legalindex.indexing.filing.units import sent_back_by_tree_edits
from legalindex.indexing.queue.inbox import waiting_proposals
from legalindex.indexing.reading.counts import Filings, Tally
from legalindex.jobs.models import Job
from legalindex.topics.log import edits_of
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree, tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.converters import KeyConverter
from legalindex.web.paging import page_of
from legalindex.web.reader.asked import number_in, topic_or_404

# A branch shows this many subtopics at a time.
WINDOW = 400
FOUND = 20


@dataclass
class Row:
    topic: Topic
    url: str
    label: str
    is_branch: bool = False
    # The row is a "show more" link for this topic and the siblings after it.
    more: bool = False
    children: "list[Row] | None" = None
    count: Tally | None = None


@for_index(Role.ADMIN)
def show(request: SignedInRequest, index: Index, key: str | None = None) -> HttpResponse:
    tree = tree_of(index)
    if key is None:
        return editor_page(request, "tree/start.html", None, {"topic_count": sum(1 for _ in tree.below())})
    topic = topic_or_404(tree, key)
    siblings = tree.children(tree.parent(topic))
    filed = Filings(request.user, tree).count(topic)
    context = {
        "filed": filed.total,
        "provisional": filed.provisional,
        "subtopics": len(tree.children(topic)),
        "fileable": tree.is_fileable(topic),
        "successor": tree.successor(topic),
        "translations": sorted(topic.labels.items()),
        "see_also": tree.linked(topic, topic.see_also),
        "other_parents": tree.linked(topic, topic.other_parents),
        "is_first": siblings[:1] == [topic],
        "is_last": siblings[-1:] == [topic],
        "history": edits_of(index).filter(topic_key=key).defer("changes")[:5],
    }
    return editor_page(request, "tree/topic.html", topic, context)


@for_index(Role.ADMIN)
def branch(request: SignedInRequest, index: Index) -> HttpResponse:
    """The rows under the topic `of`, or the window of rows that holds the topic `with`."""
    tree = tree_of(index)
    if "of" in request.GET:
        rows = _rows(tree, topic_or_404(tree, request.GET["of"]), [])
    else:
        topic = topic_or_404(tree, request.GET.get("with", ""))
        rows = _rows(tree, tree.parent(topic), [topic], opened=False)
    return render(request, "tree/_rows.html", {"rows": _with_counts(request, rows)})


@for_index(Role.ADMIN)
def search(request: SignedInRequest, index: Index) -> HttpResponse:
    query = request.GET.get("q", "")[:200]
    context = {"query": query, "page": page_of(request, tree_of(index).search(query), FOUND)}
    return editor_page(request, "tree/search.html", None, context)


def editor_page(request: SignedInRequest, template: str, topic: Topic | None, context: dict[str, Any]) -> HttpResponse:
    """htmx replaces only the pane, so that open branches stay open, and then the tree is not drawn."""
    index, tree = request.index, tree_of(request.index)
    context = {"index": index, "tree": tree, "topic": topic, "tab": "topics"} | context
    if request.htmx and not request.htmx.history_restore_request:
        # Each letter typed in a search box must not become a step for the Back button.
        remember = replace_url if request.htmx.trigger_name == "q" else push_url
        response = remember(render(request, template, context), request.get_full_path())
    else:
        path = [*tree.ancestors(topic), topic] if topic else []
        done = edits_of(index).filter(pk=number_in(request, "done")).defer("changes").first()
        rows = _with_counts(request, _rows(tree, None, path))
        response = render(request, template, context | tabs(index) | {"rows": rows, "done": done})
    response["Vary"] = "HX-Request"
    return response


def tabs(index: Index) -> dict[str, Any]:
    return {
        "index": index,
        "proposed": waiting_proposals(index).count(),
        "to_refile": sent_back_by_tree_edits(index).count(),
    }


def poll_answer(request: SignedInRequest, job: Job | None) -> HttpResponse:
    """Answer htmx's poll with the job's progress, or reload the page once the job has ended."""
    return render(request, "tree/_waiting.html", {"job": job}) if job and job.is_open else HttpResponseClientRefresh()


def _rows(tree: Tree, parent: Topic | None, path: Sequence[Topic], *, opened: bool = True) -> list[Row]:
    """The children of `parent`, opened along `path`."""
    children, wanted = tree.children(parent), path[0] if path else None
    start = children.index(wanted) // WINDOW * WINDOW if wanted and wanted in children else 0
    # One `reverse` for each of hundreds of rows would be most of the page's time.
    base, segment = reverse("tree", args=[tree.index.slug]), KeyConverter().to_url

    def row(topic: Topic, **fields: Any) -> Row:
        return Row(topic, f"{base}topics/{segment(topic.key)}/", str(topic), **fields)

    rows = [row(child, is_branch=bool(tree.children(child))) for child in children[start : start + WINDOW]]
    for each in rows:
        if opened and each.is_branch and each.topic == wanted:
            each.children = _rows(tree, each.topic, path[1:])
    earlier = [row(children[start - WINDOW], more=True)] if start else []
    later = [row(topic, more=True) for topic in children[start + WINDOW : start + WINDOW + 1]]
    return [*earlier, *rows, *later]


def _with_counts(request: SignedInRequest, rows: list[Row]) -> list[Row]:
    filings = Filings(request.user, tree_of(request.index))
    for row in _flattened(rows):
        row.count = filings.own_count(row.topic)
    return rows


def _flattened(rows: list[Row]) -> Iterator[Row]:
    for row in rows:
        yield row
        yield from _flattened(row.children or [])
