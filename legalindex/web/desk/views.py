import uuid

from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBadRequest
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role
from legalindex.indexing.decisions import record_decision, undo_decision
from legalindex.indexing.models import Decision, Unit
from legalindex.indexing.queue import next_unit, open_units
from legalindex.indexing.texts import text_of
from legalindex.indexing.units import units_of
from legalindex.learning.suggesting import shortlist_for
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index


@for_index(Role.EXPERT)
def desk(request: SignedInRequest, index: Index, unit_id: int | None = None) -> HttpResponse:
    return _show(
        request,
        index,
        get_object_or_404(units_of(index), pk=unit_id) if unit_id else next_unit(index, request.user, audits=False),
    )


@for_index(Role.EXPERT)
@require_POST
def decide(request: SignedInRequest, index: Index, unit_id: int) -> HttpResponse:
    unit = get_object_or_404(units_of(index), pk=unit_id)
    try:
        token = uuid.UUID(request.POST.get("token", ""))
        decision, _ = record_decision(
            unit=unit, expert=request.user, topics=request.POST.getlist("topics"), token=token
        )
    except ValueError:
        return HttpResponseBadRequest()
    except ValidationError as refusal:
        return HttpResponse(" ".join(refusal.messages), "text/plain; charset=utf-8", status=409)
    return _show(request, index, next_unit(index, request.user, audits=False), saved=decision)


@for_index(Role.EXPERT)
@require_POST
def undo(request: SignedInRequest, index: Index, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(request.user.decisions, pk=decision_id, unit__index=index, undoes=None)
    undo_decision(decision=decision, expert=request.user)
    return _show(request, index, units_of(index).get(pk=decision.unit_id))


@for_index(Role.EXPERT)
def find_topics(request: SignedInRequest, index: Index) -> HttpResponse:
    tree = tree_of(index)
    found = [topic for topic in tree.search(request.GET.get("q", "")) if tree.is_fileable(topic)]
    return render(request, "desk/_found.html", {"tree": tree, "topics": found[:10]})


def _show(request: SignedInRequest, index: Index, unit: Unit | None, saved: Decision | None = None) -> HttpResponse:
    context: dict = {"index": index, "unit": unit, "saved": saved, "left": open_units(index).count()}
    if unit:
        context |= {
            "tree": tree_of(index),
            "text": text_of(unit),
            "shortlist": shortlist_for(unit),
            "token": uuid.uuid4(),
        }
    return render(request, "desk/_unit.html" if request.htmx else "desk/desk.html", context)
