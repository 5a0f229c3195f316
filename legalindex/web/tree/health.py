"""The health page. A report may be older than the tree, so findings that an edit has outdated are left out."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from legalindex.accounts.models import Role
from legalindex.collation import Alphabetical, language_of
from legalindex.indexing.filing.units import units_of
from legalindex.jobs.queries import latest_job
from legalindex.learning.tree_health import (
    CHECK_HEALTH,
    THIN_BELOW,
    confusion,
    request_check,
    sparse_topics,
    unit_ids_in,
    with_examples,
)
from legalindex.topics.changes import DEEPEST
from legalindex.topics.models import Index, Topic
from legalindex.topics.queries import health_report_of
from legalindex.topics.tree import Tree, tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.paging import page_of
from legalindex.web.reader.asked import number_in, topic_or_404
from legalindex.web.tree.editor import poll_answer, tabs

# Further findings of a kind are folded away.
FINDINGS_SHOWN = 3
MAP_SIZE = 15
# A cell is one shade darker for each of these shares of its row that it exceeds.
SHADES = (0.02, 0.05, 0.15, 0.4)


@for_index(Role.ADMIN)
def findings(request: SignedInRequest, index: Index) -> HttpResponse:
    if request.method == "POST":
        request_check(index=index, by=request.user)
        return redirect("tree-health", index.slug)
    job = latest_job(CHECK_HEALTH, index.pk)
    if request.htmx:
        return poll_answer(request, job)
    tree, report = tree_of(index), health_report_of(index)
    context = {"tab": "health", "tree": tree, "report": report, "job": job}
    context |= {"sparse": sparse_topics(tree), "thin_below": THIN_BELOW}
    if report:
        context |= _current_findings(tree, report.findings) | _heat_map(tree, 1, None)
    return render(request, "tree/health.html", tabs(index) | context)


@for_index(Role.ADMIN)
def heat_map(request: SignedInRequest, index: Index) -> HttpResponse:
    tree = tree_of(index)
    under = topic_or_404(tree, request.GET["under"]) if request.GET.get("under") else None
    above = len(tree.ancestors(under)) + 1 if under else 0
    depth = min(max(number_in(request, "depth"), above + 1), DEEPEST)
    return render(request, "tree/confusion.html", tabs(index) | {"tab": "health"} | _heat_map(tree, depth, under))


@for_index(Role.ADMIN)
def cell(request: SignedInRequest, index: Index) -> HttpResponse:
    tree, depth = tree_of(index), number_in(request, "depth") or 1
    filed, suggested = (topic_or_404(tree, request.GET.get(name, "")) for name in ("filed", "suggested"))
    ids = confusion(tree, depth).get((filed.id, suggested.id), [])
    page = page_of(
        request,
        units_of(index)
        .filter(pk__in=ids)
        .order_by(Alphabetical("code__title", language_of(index.codes.all())), "code", "position"),
        25,
    )
    context = {"tab": "health", "depth": depth, "filed": filed, "suggested": suggested, "page": page}
    return render(request, "tree/cell.html", tabs(index) | context)


@for_index(Role.ADMIN)
def sparse(request: SignedInRequest, index: Index) -> HttpResponse:
    tree, kind = tree_of(index), request.GET.get("kind", "empty")
    if kind not in ("empty", "thin", "undescribed"):
        raise Http404
    found = sparse_topics(tree)
    page = page_of(request, getattr(found, kind))
    rows = [(topic, found.counts.get(topic.id, 0)) for topic in page]
    context = {"tab": "health", "tree": tree, "kind": kind, "page": page, "rows": rows}
    return render(request, "tree/sparse.html", tabs(index) | context)


def _namer(tree: Tree) -> Callable[[Topic], str]:
    """Names a topic by its label, or by its whole path where another topic has the same label."""
    uses = Counter(str(topic).casefold() for topic in tree.below())
    return lambda topic: tree.path(topic) if uses[str(topic).casefold()] > 1 else str(topic)


def _current_findings(tree: Tree, found: dict[str, Any]) -> dict[str, Any]:
    """The findings with their topics and units in the place of keys and ids. Each kind is (first few, the rest)."""
    name = _namer(tree)
    units = units_of(tree.index).in_bulk(unit_ids_in(found))
    for holder in with_examples(found):
        holder["examples"] = [units[pk] for pk in holder["examples"] if pk in units]
        if (words := holder.get("words")) is not None:
            holder["label"], holder["note"] = " ".join(words[:2]).capitalize(), ", ".join(words)

    def live(kind: str, *names: str) -> Iterator[dict[str, Any]]:
        for finding in found[kind]:
            topics = {name: tree.by_key.get(finding[name]) for name in names}
            if all(topic and topic.is_live for topic in topics.values()):
                yield finding | topics

    def catch_all(finding: dict[str, Any]) -> dict[str, Any]:
        gain = 100 * (finding["accuracy_without"] - finding["accuracy_by_chance"])
        return finding | {
            "gain": gain,
            "is_loss": round(gain, 1) <= 0,
            "is_branch": bool(tree.children(finding["topic"])),
        }

    kinds = {
        "catch_alls": [catch_all(finding) for finding in live("catch_alls", "topic")],
        **{
            kind: [
                pair | {"names": [name(pair["topic"]), name(pair["other"])]} for pair in live(kind, "topic", "other")
            ]
            for kind in ("confused", "overlapping", "disputed")
        },
        "misplaced": [
            f | {"like": [name(tree.by_key[key]) for key in f["like"]], "parent_name": name(f["parent"])}
            for f in live("misplaced", "topic", "parent", "better")
            if tree.parent(f["topic"]) == f["parent"]
        ],
        "splits": [
            f | {"parts": "\n".join(f"{group['label']}: {group['note']}" for group in f["groups"])}
            for f in live("splits", "topic")
            if not tree.children(f["topic"])
        ],
        "homeless": found["homeless"],
    }
    too_long = [(units[pk], words) for pk, words in found["too_long"] if pk in units and not units[pk].divided]
    return (
        found
        | {"too_long": too_long}
        | {kind: (each[:FINDINGS_SHOWN], each[FINDINGS_SHOWN:]) for kind, each in kinds.items()}
    )


def _heat_map(tree: Tree, depth: int, under: Topic | None) -> dict[str, Any]:
    """The confusion matrix. If there are too many topics to draw, it keeps those that are confused most often."""
    name = _namer(tree)
    inside = [topic.id for topic in tree.below(under)]
    cells = {pair: len(units) for pair, units in confusion(tree, depth).items()}
    totals: Counter[int] = Counter()
    for (filed, _), count in cells.items():
        totals[filed] += count
    present = set(inside) & {pk for pair in cells for pk in pair}
    mistakes = sorted(cells, key=lambda pair: (pair[0] == pair[1], -cells[pair]))
    involved = dict.fromkeys(pk for pair in mistakes if present.issuperset(pair) for pk in pair)
    chosen = set(list(involved | dict.fromkeys(sorted(present)))[:MAP_SIZE])
    topics = [tree.by_id[pk] for pk in inside if pk in chosen]

    def drawn(filed: Topic, suggested: Topic) -> tuple[Topic, int, str]:
        count = cells.get((filed.id, suggested.id), 0)
        shade = sum(count > share * totals[filed.id] for share in SHADES)
        return suggested, count, "right" if filed == suggested else f"heat-{shade}"

    level, deepest = tree.children(), 0
    while level:
        level = [child for topic in level for child in tree.children(topic)]
        deepest += 1
    return {
        "depth": depth,
        "depths": range(len(tree.ancestors(under)) + 2 if under else 1, deepest + 1),
        "under": under,
        "map_topics": [name(topic) for topic in topics],
        "map_rows": [(t, name(t), bool(tree.children(t)), [drawn(t, other) for other in topics]) for t in topics],
        "left_off": len(present) - len(topics),
    }
