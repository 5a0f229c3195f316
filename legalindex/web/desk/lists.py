"""The inbox, an expert's own decisions, the doubted ones, and a unit's history."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role
from legalindex.indexing.filing.blindness import awaits_second_answer
from legalindex.indexing.filing.undoing import undo_obstacles
from legalindex.indexing.filing.units import other_units_of_article
from legalindex.indexing.models import Decision, Referral
from legalindex.indexing.quality.doubts import most_doubted
from legalindex.indexing.queue.inbox import LONGEST_COMMENT, answers_to, inbox_of, mark_seen, resolve
from legalindex.indexing.queue.shortlists import offers
from legalindex.indexing.reading.history import decisions_in_batches, decisions_open_to, history_of
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.paging import page_of

NEW_ANSWERS_SHOWN = 10
PARTS_LINKED = 60


@for_index(Role.EXPERT)
def inbox(request: SignedInRequest, index: Index) -> HttpResponse:
    answers = answers_to(request.user).filter(unit__index=index)
    context = {"index": index, "kinds": Referral.Kind, "only_answers": "answers" in request.GET}
    if context["only_answers"]:
        page = page_of(request, answers)
        shown = list(page)
    else:
        kind = request.GET.get("kind") if request.GET.get("kind") in Referral.Kind.values else None
        context["kind"] = kind
        page = page_of(request, inbox_of(index, kind))
        shown = list(answers.filter(answer_seen_at=None)[:NEW_ANSWERS_SHOWN])
    response = render(request, "desk/inbox.html", context | {"page": page, "answers": shown})
    mark_seen(shown)
    return response


@for_index(Role.EXPERT)
@require_POST
def resolve_referral(request: SignedInRequest, index: Index, referral_id: int) -> HttpResponse:
    referral = get_object_or_404(Referral, pk=referral_id, unit__index=index)
    answer = request.POST.get("answer", "").strip()[:LONGEST_COMMENT]
    try:
        resolve(referral=referral, by=request.user, answer=answer)
    except ValidationError as refusal:
        theirs = [_("The saved answer is: “%s”") % referral.answer] if referral.answer else []
        yours = [_("You wrote: “%s”") % answer] if answer else []
        messages.error(request, " ".join([*refusal.messages, *theirs, *yours]))
    else:
        referral.refresh_from_db()
        if referral.resolved_by != request.user:
            messages.info(request, _("%s had already answered this.") % (referral.resolved_by or _("A colleague")))
        unit = index.units.get(pk=referral.unit_id)
        stays = _("Answered. It stays in the inbox, because another question about it is open: %s")
        messages.success(request, (stays if unit.in_inbox else _("Out of the inbox: %s")) % unit)
    query = request.GET.urlencode()
    return redirect(reverse("inbox", args=[index.slug]) + (f"?{query}" if query else ""))


@for_index(Role.EXPERT)
def my_decisions(request: SignedInRequest, index: Index) -> HttpResponse:
    page = page_of(request, decisions_open_to(request.user, index).filter(expert=request.user, undoes=None))
    in_effect = [decision for decision in page if not hasattr(decision, "undone_by")]
    obstacles = undo_obstacles(in_effect)
    undoable = [decision for decision in in_effect if decision.pk not in obstacles]
    context = {
        "index": index,
        "tree": tree_of(index),
        "page": page,
        "undoable": undoable,
        "undoable_steps": _undoable_steps(undoable),
    }
    return render(request, "desk/my_decisions.html", context)


def _undoable_steps(undoable: list[Decision]) -> list[Decision]:
    """One decision for each batch that can be undone as a whole, counting its decisions on other pages too."""
    first_of = {decision.batch: decision for decision in reversed(undoable) if decision.batch}
    members = decisions_in_batches(first_of)
    obstacles = undo_obstacles(members)
    blocked = {member.batch for member in members if member.pk in obstacles}
    return [decision for batch, decision in first_of.items() if batch not in blocked]


@for_index(Role.EXPERT)
def doubts(request: SignedInRequest, index: Index) -> HttpResponse:
    tree = tree_of(index)
    page = page_of(request, most_doubted(index), 25)
    rows = [(doubt.decision, offers(tree, doubt.suggestions)[:2]) for doubt in page]
    return render(request, "desk/doubts.html", {"index": index, "tree": tree, "page": page, "rows": rows})


@for_index(Role.EXPERT)
def unit_history(request: SignedInRequest, index: Index, unit_id: int) -> HttpResponse:
    unit = get_object_or_404(index.units, pk=unit_id)
    context = {
        "index": index,
        "tree": tree_of(index),
        "unit": unit,
        "page": page_of(request, [(event._meta.model_name, event) for event in history_of(unit, request.user)]),
        "family": other_units_of_article(unit)[:PARTS_LINKED],
        "awaits_second": awaits_second_answer(unit),
        # Provisional entries would give away the shortlist that an audit hides.
        "entries": [] if unit.leased_for_audit else unit.entries.select_related("topic"),
    }
    return render(request, "desk/history.html", context)
