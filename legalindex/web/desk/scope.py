"""The part of the queue that an address asks for. Invalid parameters are ignored, so old bookmarks still open."""

import re
from dataclasses import dataclass
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from legalindex.indexing.models import Unit
from legalindex.indexing.queue.next_unit import MOST_UNITS, Order, Scope
from legalindex.legislation.models import Code
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

# The lists that a unit can be opened from. The desk then links back to that list.
LISTS = ("inbox", "my-decisions", "double-review", "doubts")
KEPT_PARAMETERS = ("order", "code", "topic", "recheck", "units", "back")


@dataclass(frozen=True)
class Asked:
    scope: Scope
    code: Code | None
    # The query string, including its "?", that the desk's links and forms keep.
    query: str
    back: str


def asked_in(request: HttpRequest, index: Index) -> Asked:
    given = {name: value for name, value in request.GET.dict().items() if value}
    code = index.codes.filter(key=given["code"]).first() if "code" in given else None
    unit_ids = None
    if "units" in given:
        unit_ids = [int(pk) for pk in re.findall(r"[0-9]{1,15}", given["units"])[:MOST_UNITS]]
    scope = Scope(
        order=given["order"] if given.get("order") in Order.values else Order.INFORMATIVE,
        code_id=code.pk if code else None,
        topic=tree_of(index).standing_for(given.get("topic", "")),
        recheck=given["recheck"] if given.get("recheck") in Unit.Recheck.values else "",
        unit_ids=unit_ids,
    )
    kept = {name: value for name, value in given.items() if name in KEPT_PARAMETERS}
    back = reverse(given["back"], args=[index.slug]) if given.get("back") in LISTS else ""
    return Asked(scope, code, f"?{urlencode(kept)}" if kept else "", back)
