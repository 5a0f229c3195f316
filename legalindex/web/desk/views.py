"""The desk: one unit at a time."""

import uuid
from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from legalindex.accounts.models import Role
from legalindex.indexing.filing.blindness import Outcome, outcome_of
from legalindex.indexing.filing.decisions import Stale, may_rule, record_decision
from legalindex.indexing.filing.parts import join_article, parts_of, split_article
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.filing.undoing import is_final, undo_decision
from legalindex.indexing.models import Decision, Referral, Unit
from legalindex.indexing.queue.inbox import LONGEST_COMMENT, refer, take_back
from legalindex.indexing.queue.next_unit import holds_spot_check, next_unit, release, take, unit_to_show
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.desk.receipts import read_receipt
from legalindex.web.desk.scope import Asked, asked_in
from legalindex.web.desk.screen import Status, draw


def desk_action(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """A POST that may be refused.

    For htmx the refusal is plain text, which site.js shows while everything on screen stays as it is. An ordinary
    form leads back to its page, with the refusal as a message.
    """

    @wraps(view)
    def refusing(request: SignedInRequest, **arguments: object) -> HttpResponse:
        try:
            return view(request, **arguments)
        except ValidationError as refusal:
            if request.htmx:
                return HttpResponse(" ".join(refusal.messages), "text/plain; charset=utf-8", status=409)
            messages.error(request, " ".join(refusal.messages))
            return redirect(_page_of_form(request, arguments))

    return require_POST(refusing)


def _page_of_form(request: SignedInRequest, arguments: dict[str, object]) -> str:
    slug, asked = request.index.slug, asked_in(request, request.index)
    if "unit_id" in arguments:
        return reverse("desk-unit", args=[slug, arguments["unit_id"]]) + asked.query
    if asked.back:
        return asked.back
    if "key" in arguments:
        return f"{reverse('desk-code', args=[slug, arguments['key']])}?{request.GET.urlencode()}"
    return reverse("desk", args=[slug]) + asked.query


def token_in(request: SignedInRequest) -> uuid.UUID:
    try:
        return uuid.UUID(request.POST.get("token", ""))
    except ValueError as fault:
        raise BadRequest from fault


@for_index(Role.EXPERT)
def desk(request: SignedInRequest, index: Index) -> HttpResponse:
    asked = asked_in(request, index)
    if "afresh" in request.GET:
        # Changing the order starts again from the first unit, unless the expert is in the middle of a spot check.
        if not holds_spot_check(index, request.user):
            release(index, request.user)
        return redirect(request.path + asked.query)
    return draw(request, asked, next_unit(index, request.user, asked.scope))


@for_index(Role.EXPERT)
def desk_unit(request: SignedInRequest, index: Index, unit_id: int) -> HttpResponse:
    unit = _unit(index, unit_id)
    if not unit.live:
        return redirect("unit-history", index.slug, unit.pk)
    if unit.stage == Unit.Stage.OUT:
        unit = _unit(index, parts_of(unit).values_list("pk", flat=True).first() or unit.pk)
    if may_rule(index, unit, request.user):
        take(unit, request.user)
    return draw(request, asked_in(request, index), unit, at_its_address=True)


@for_index(Role.EXPERT)
@desk_action
def decide(request: SignedInRequest, index: Index, unit_id: int) -> HttpResponse:
    unit, asked = _unit(index, unit_id), asked_in(request, index)
    receipt = read_receipt(unit, request.POST.get("receipt", ""))
    no_topic = "none" in request.POST
    keys = [] if no_topic else request.POST.getlist("topics")
    if not keys and not no_topic:
        raise ValidationError(_('Tick at least one topic, or choose "No topic". Nothing was saved.'))
    try:
        decision, created = record_decision(
            unit=unit,
            expert=request.user,
            topics=keys,
            token=token_in(request),
            mode=Decision.Mode.DESK if receipt.shown else Decision.Mode.AUDIT,
            seen=receipt.revision,
            shown=receipt.shown,
        )
    except Stale:
        refusal = _(
            "This was decided or amended after you opened it, so your answer was not saved. "
            "Your ticks are still here. Read it as it stands now, then accept again or go on to the next."
        )
        return draw(request, asked, _unit(index, unit_id), refusal=refusal, ticks=keys, at_its_address=True)
    if not created and hasattr(decision, "undone_by"):
        refusal = _("This answer was saved and then undone in another tab. Accept again if you want it to stand.")
        return draw(request, asked, unit, refusal=refusal, ticks=keys, at_its_address=True)
    detail = "; ".join(map(str, current_topics(tree_of(index), decision.topics))) or _("No topic")
    message = {
        Outcome.FILED: _("Saved: %s"),
        Outcome.AWAITS_RULING: _("Saved, but a colleague answered otherwise, so it waits for a ruling: %s"),
        Outcome.AWAITS_SECOND: _("Saved, and waiting for a colleague's second answer: %s"),
    }[outcome_of(decision)]
    undo_url = "" if is_final(decision) else reverse("undo", args=[index.slug, decision.pk])
    status = Status(message % unit, undo_url, detail)
    if unit.paragraph and decision.mode != Decision.Mode.AUDIT and (following := _next_paragraph(request, unit)):
        return draw(request, asked, following, status=status, at_its_address=True)
    return _go_on(request, asked, status)


@for_index(Role.EXPERT)
@desk_action
def undo(request: SignedInRequest, index: Index, decision_id: int) -> HttpResponse:
    decision = get_object_or_404(request.user.decisions, pk=decision_id, unit__index=index, undoes=None)
    asked = asked_in(request, index)
    if hasattr(decision, "undone_by"):
        return _go_on(request, asked, Status(_("This was undone already, so nothing changed: %s") % decision.unit))
    undo_decision(decision=decision, expert=request.user)
    unit = _unit(index, decision.unit_id)
    status = Status(_("Undone: %s") % unit)
    if asked.back or not unit.live:
        return _go_on(request, asked, status)
    take(unit, request.user, audit=decision.mode == Decision.Mode.AUDIT and unit.stage == Unit.Stage.UNDECIDED)
    keys = [topic.key for topic in current_topics(tree_of(index), decision.topics)]
    ticks = None if unit.stage == Unit.Stage.SETTLED else keys
    return draw(request, asked, unit, status=status, ticks=ticks, at_its_address=True)


@for_index(Role.EXPERT)
@desk_action
def set_aside(request: SignedInRequest, index: Index, unit_id: int) -> HttpResponse:
    unit, asked = _unit(index, unit_id), asked_in(request, index)
    kind, comment, label = (request.POST.get(name, "") for name in ("kind", "comment", "label"))
    if kind not in Referral.Kind.values or max(len(comment), len(label)) > LONGEST_COMMENT:
        raise BadRequest
    if kind == Referral.Kind.SKIPPED and unit.stage in (Unit.Stage.SETTLED, Unit.Stage.INBOX):
        return _go_on(request, asked, Status(_("Left as it is: %s") % unit))
    parent = tree_of(index).by_key.get(request.POST.get("parent", ""))
    referral = refer(
        unit=unit, expert=request.user, kind=kind, token=token_in(request), comment=comment, label=label, parent=parent
    )
    referral.refresh_from_db()
    if not referral.is_open:
        raise ValidationError(
            _("This was sent to the inbox before, and has left it. Reload the page to send it again.")
        )
    undo_url = reverse("undo-referral", args=[index.slug, referral.pk])
    return _go_on(request, asked, Status(_("Sent to the inbox: %s") % unit, undo_url, referral.get_kind_display()))


@for_index(Role.EXPERT)
@desk_action
def undo_referral(request: SignedInRequest, index: Index, referral_id: int) -> HttpResponse:
    referral = get_object_or_404(Referral, pk=referral_id, made_by=request.user, unit__index=index)
    message = _("Undone: %s") if take_back(referral=referral) else _("This was undone already, so nothing changed: %s")
    return _open(request, referral.unit_id, message)


@for_index(Role.EXPERT)
@desk_action
def split(request: SignedInRequest, index: Index, unit_id: int) -> HttpResponse:
    article = _unit(index, unit_id)
    parts = split_article(article)
    undo_url = reverse("join-article", args=[index.slug, unit_id])
    return _open(request, parts[0].pk, _("Split into paragraphs. First: %s"), undo_url)


@for_index(Role.EXPERT)
@desk_action
def join(request: SignedInRequest, index: Index, unit_id: int) -> HttpResponse:
    """Join a split article again. The address may name the article or any of its paragraphs."""
    article = get_object_or_404(index.units, article=_unit(index, unit_id).article_id or 0, paragraph="", as_of=None)
    message = _("Joined again: %s") if join_article(article) else _("This is not split, so nothing changed: %s")
    return _open(request, article.pk, message)


def _unit(index: Index, unit_id: int) -> Unit:
    if (unit := unit_to_show(index, unit_id)) is None:
        raise Http404
    return unit


def _next_paragraph(request: SignedInRequest, part: Unit) -> Unit | None:
    """The expert has just read this article, so the rest of it comes before any other."""
    later = parts_of(part).filter(stage=Unit.Stage.UNDECIDED, start__gt=part.start or 0)
    for pk in later.values_list("pk", flat=True):
        if take(unit := _unit(request.index, pk), request.user):
            return unit
    return None


def _open(request: SignedInRequest, unit_id: int, message: str, undo_url: str = "") -> HttpResponse:
    unit = _unit(request.index, unit_id)
    asked, status = asked_in(request, request.index), Status(message % unit, undo_url)
    if unit.stage == Unit.Stage.OUT:
        return _go_on(request, asked, status)
    take(unit, request.user)
    return draw(request, asked, unit, status=status, at_its_address=True)


def _go_on(request: SignedInRequest, asked: Asked, status: Status) -> HttpResponse:
    if not asked.back:
        return draw(request, asked, next_unit(request.index, request.user, asked.scope), status=status)
    messages.success(request, status.message)
    return HttpResponseClientRedirect(asked.back) if request.htmx else redirect(asked.back)
