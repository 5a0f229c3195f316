from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache

from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from legalindex.accounts.models import Role
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.models import Unit
from legalindex.indexing.reading.counts import Filings, Tally, subtree_ids
from legalindex.indexing.reading.entries import has_unfiled_units
from legalindex.indexing.reading.visibility import entries_open_to
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree, tree_of
from legalindex.web.access import Request, for_index
from legalindex.web.paging import page_of
from legalindex.web.reader.asked import parameter, topic_or_404
from legalindex.web.reader.passages import DrawnPassage, draw_passage
from legalindex.web.reader.wording import article_address, shorten

# How many topics a page draws at once. Deeper levels load when they are opened.
TOPICS_DRAWN = 150
UNITS_A_PAGE = 40
CODES_LISTED = 100
OPENING_LENGTH = 220


@dataclass
class Branch:
    topic: Topic
    count: Tally
    divides: bool
    # Empty while it is closed.
    children: list["Branch"] = field(default_factory=list)


@for_index(Role.VISITOR)
def index_page(request: Request, index: Index) -> HttpResponse:
    tree = tree_of(index)
    filings = Filings(request.user, tree)
    typed = parameter(request, "find").strip()
    context = {"index": index, "tree": tree, "typed": typed}
    if typed:
        page = page_of(request, tree.search(typed))
        context |= {"page": page, "found": [(topic, filings.count(topic)) for topic in page]}
    else:
        page = page_of(request, tree.children(), TOPICS_DRAWN)
        context |= {"page": page, "branches": _branches(filings, page)}
    return render(request, "reader/index.html", context)


@for_index(Role.VISITOR)
def subtopics(request: Request, index: Index, key: str) -> HttpResponse:
    """A branch of the tree, for the page that has the tree open or as a page of its own."""
    tree = tree_of(index)
    if (topic := tree.by_key.get(key)) is None or not topic.is_live:
        raise Http404
    page = page_of(request, tree.children(topic), TOPICS_DRAWN)
    context = {"index": index, "tree": tree, "topic": topic, "page": page}
    context["branches"] = _branches(Filings(request.user, tree), page, deeper=not request.htmx)
    return render(request, "reader/_subtopics.html" if request.htmx else "reader/index.html", context)


@for_index(Role.VISITOR)
def topic(request: Request, index: Index, key: str) -> HttpResponse:
    tree = tree_of(index)
    topic = topic_or_404(tree, key)
    if (successor := tree.successor(topic)) and successor != topic:
        # Not permanent, since a merge can be undone.
        return redirect(successor)
    filings = Filings(request.user, tree)
    listing = filings.listing(topic)
    page = page_of(request, listing, UNITS_A_PAGE)
    below = set(subtree_ids(tree, topic))
    entries = defaultdict(list)
    for entry in entries_open_to(request.user).filter(unit__in=list(page)).select_related("unit").order_by("topic"):
        if entry.topic_id in below:
            entry.topic = tree.by_id[entry.topic_id]
            entries[entry.unit_id].append(entry)
    passages = _passages(request, {unit: [entry.topic for entry in entries[unit.pk]] for unit in page})
    children = tree.children(topic)
    other_children, related = _incoming_links(tree)
    context = {
        "index": index,
        "tree": tree,
        "topic": topic,
        "ancestors": tree.ancestors(topic),
        "broader": tree.parent(topic),
        "children": [(child, filings.count(child)) for child in children[:TOPICS_DRAWN]],
        "more_children": len(children) > TOPICS_DRAWN,
        "guests": other_children.get(topic.id, []),
        "other_parents": tree.linked(topic, topic.other_parents),
        "related": list(dict.fromkeys([*tree.linked(topic, topic.see_also), *related.get(topic.id, [])])),
        "page": page,
        # A reader must not take a topic's list for all the rules on its subject.
        "incomplete": has_unfiled_units(request.user, index),
        "provisional": listing.tally.provisional,
        "code_count": len(listing.titles),
        "rows": [(unit, unit_address(unit), passages.get(unit.pk), entries[unit.pk]) for unit in page],
        "codes": [
            (shorten(listing.titles[pk], 90), listing.count_in(pk), f"?page={at // UNITS_A_PAGE + 1}#code-{pk}")
            for pk, at in list(listing.starts().items())[:CODES_LISTED]
        ],
    }
    return render(request, "reader/topic.html", context)


def unit_address(unit: Unit) -> str:
    if (placement := unit.placement) is None:
        return unit.code.get_absolute_url()
    query = "" if placement.current else f"?edition={placement.edition_id}"
    return article_address(placement.article_id, unit.paragraph, query)


def opening_of(unit: Unit) -> str:
    return shorten(text_of(unit), OPENING_LENGTH) if unit.placement else ""


def _passages(request: Request, filed: dict[Unit, list[Topic]]) -> dict[int, DrawnPassage]:
    # Imported here because NumPy and SciPy take a while to load.
    from legalindex.search.subjects import passages_under

    found = passages_under(request.user, filed)
    return {unit.pk: draw_passage(text_of(unit), found[unit.pk]) for unit in filed if unit.pk in found}


def _branches(filings: Filings, topics: Sequence[Topic], *, deeper: bool = True) -> list[Branch]:
    """These topics, and as many whole levels below them as fit on a page."""
    tree = filings.tree

    def branch(topic: Topic) -> Branch:
        return Branch(topic, filings.count(topic), bool(tree.children(topic)))

    top = list(map(branch, topics))
    level, drawn = top, len(top)
    while deeper and level:
        drawn += sum(len(tree.children(parent.topic)) for parent in level)
        if drawn > TOPICS_DRAWN:
            break
        for parent in level:
            parent.children = list(map(branch, tree.children(parent.topic)))
        level = [child for parent in level for child in parent.children]
    return top


@lru_cache(maxsize=8)
def _incoming_links(tree: Tree) -> tuple[dict[int, list[Topic]], dict[int, list[Topic]]]:
    """By topic id: the topics that name it as another parent, and those that name it as related."""
    other_children, related = defaultdict(list), defaultdict(list)
    for topic in tree.below():
        for parent in tree.linked(topic, topic.other_parents):
            other_children[parent.id].append(topic)
        for other in tree.linked(topic, topic.see_also):
            related[other.id].append(topic)
    return other_children, related
