from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import render

from legalindex.accounts.models import Role
from legalindex.exporting.extracts import Passage, passages_of_units
from legalindex.indexing.reading.comparison_columns import Column, SideBySide
from legalindex.indexing.reading.order import in_reading_order
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import Request, for_index
from legalindex.web.paging import page_of
from legalindex.web.reader.asked import number_in, parameter
from legalindex.web.reader.passages import DrawnPassage, draw_passage
from legalindex.web.reader.wording import draw_wording

COLUMNS_A_PAGE = 4
# In one of several columns, and on a page with a column of its own.
PROVISIONS_A_COLUMN, PROVISIONS_A_PAGE = 10, 50
# Characters. Of a longer provision, a column shows the passage that is about the topic.
LONGEST_IN_FULL = 700
# Larger trees are searched instead, and of more acts only those that have something under the topic are offered.
MOST_OFFERED = 600


@for_index(Role.VISITOR)
def side_by_side(request: Request, index: Index) -> HttpResponse:
    tree, key, typed = tree_of(index), parameter(request, "topic"), parameter(request, "find").strip()
    if not key:
        topics = tree.search(typed) if typed else list(tree.below())
        topics = topics if typed or len(topics) <= MOST_OFFERED else tree.children()
        context = {"index": index, "tree": tree, "typed": typed, "page": page_of(request, topics, 100)}
        return render(request, "compare/choose_topic.html", context)
    if (topic := tree.standing_for(key)) is None:
        raise Http404
    years = {name: min(number_in(request, name), 9999) or None for name in ("since", "until")}
    sides = SideBySide(request.user, tree, topic, **years)
    places, codes = request.GET.getlist("jurisdiction"), request.GET.getlist("code")
    columns = sides.columns(places, codes)
    shown = columns if places or codes else [column for column in columns if column.unit_ids]
    acts = sides.acts()
    context = {
        "index": index,
        "topic": topic,
        "years": years,
        "chosen": bool(places or codes),
        "jurisdictions": [(name, sides.count_in(ids), name in places) for name, ids in sides.jurisdictions.items()],
        "acts": [(*act, act[0] in codes) for act in acts if len(acts) <= MOST_OFFERED or act[2] or act[0] in codes],
        "empty": [] if places or codes else [column for column in columns if not column.unit_ids],
    }
    if len(shown) == 1:
        page = page_of(request, in_reading_order(shown[0].unit_ids), PROVISIONS_A_PAGE)
        drawn = [_drawn(request, sides, [(shown[0], list(page))])[0] | {"more": 0}]
    else:
        page = page_of(request, shown, COLUMNS_A_PAGE)
        openings = [(column, in_reading_order(column.unit_ids)[:PROVISIONS_A_COLUMN]) for column in page]
        drawn = _drawn(request, sides, openings)
    return render(request, "compare/side_by_side.html", context | {"page": page, "columns": drawn})


def _drawn(request: Request, sides: SideBySide, columns: list[tuple[Column, list[int]]]) -> list[dict[str, Any]]:
    """Each column comes with the ids of the units to show."""
    # Imported here because NumPy and SciPy take a while to load.
    from legalindex.search.subjects import passages_under

    loaded = [(column, passages_of_units(unit_ids)) for column, unit_ids in columns]
    units = [passage.unit for _column, passages in loaded for passage in passages if passage.unit]
    about = passages_under(request.user, sides.topics_of(units))

    def draw(passage: Passage) -> tuple[Passage, str, DrawnPassage | None]:
        found = about.get(passage.unit.pk) if passage.unit else None
        if found and found.marks and len(passage.text) > LONGEST_IN_FULL:
            return passage, "", draw_passage(passage.text, found)
        return passage, draw_wording(passage.text, marks=found.all_marks if found else ()), None

    return [
        {"column": column, "passages": list(map(draw, passages)), "more": len(column.unit_ids) - len(passages)}
        for column, passages in loaded
    ]
