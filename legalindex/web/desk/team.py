"""Double review, assignments and the settings of review."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from legalindex.accounts.models import Role
from legalindex.indexing.filing.blindness import disputed_answers
from legalindex.indexing.filing.decisions import barred_from_ruling
from legalindex.indexing.models import ReviewSettings
from legalindex.indexing.quality.agreement import agreement, awaiting_second, disputes, waive_second_answers
from legalindex.indexing.quality.provisional import fewest_audits, machine_entries, threshold_for
from legalindex.indexing.quality.settings import (
    AUDIT_PERCENT,
    DOUBLE_PERCENT,
    PROVISIONAL_PERCENT,
    change_settings,
    withdraw_provisional,
)
from legalindex.indexing.quality.spot_checks import live_accuracy
from legalindex.indexing.queue.assignments import assign, experts_of
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.desk.views import desk_action
from legalindex.web.forms import refusals_into
from legalindex.web.paging import page_of

TOPICS_SHOWN = 100


def _percent(bounds: tuple[int, int], label: object, help_text: object, required: bool = True) -> forms.IntegerField:
    options: dict = {"label": label, "help_text": help_text, "required": required}
    return forms.IntegerField(min_value=bounds[0], max_value=bounds[1], **options)


class ReviewSettingsForm(forms.Form):
    audit_percent = _percent(
        AUDIT_PERCENT,
        _("Spot checks, in per cent"),
        _("This share of the desk's queue is drawn at random and decided without suggestions, to measure accuracy."),
    )
    double_percent = _percent(
        DOUBLE_PERCENT,
        _("Double review, in per cent"),
        _("This share is decided by two experts who cannot see each other's answer, before it enters the index."),
    )
    provisional_percent = _percent(
        PROVISIONAL_PERCENT,
        _("Provisional filing: how many in a hundred must be right"),
        _(
            "Leave this empty to keep it off. With 95, say, the machine files its surest suggestions at once, "
            "marked as its own, for as long as the spot checks show that 95 in 100 are right. "
            "Those stay in the queue for an expert."
        ),
        required=False,
    )


@for_index(Role.EXPERT)
def double_review(request: SignedInRequest, index: Index) -> HttpResponse:
    found, page = agreement(index), page_of(request, disputes(index), 20)
    barred = barred_from_ruling(index, page, request.user)
    context = {
        "index": index,
        "tree": tree_of(index),
        "page": page,
        "rows": [(unit, disputed_answers(unit), unit not in barred) for unit in page],
        "awaiting": awaiting_second(index).count(),
        "agreement": found,
        "topics": found.topics[:10],
        "settings": ReviewSettings.of(index),
    }
    return render(request, "desk/double_review.html", context)


@for_index(Role.EXPERT)
def agreement_by_topic(request: SignedInRequest, index: Index) -> HttpResponse:
    context = {"index": index, "tree": tree_of(index), "page": page_of(request, agreement(index).topics, TOPICS_SHOWN)}
    return render(request, "desk/agreement.html", context)


@for_index(Role.ADMIN)
@desk_action
def waive(request: SignedInRequest, index: Index) -> HttpResponse:
    count = waive_second_answers(index=index, by=request.user)
    messages.success(request, ngettext("%d answer entered the index.", "%d answers entered the index.", count) % count)
    return redirect("double-review", index.slug)


@for_index(Role.ADMIN)
def assign_code(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    code = get_object_or_404(index.codes, key=key)
    assigned = list(index.assignments.filter(code=code).values_list("expert", flat=True))
    form = forms.Form(request.POST if request.method == "POST" else None, initial={"experts": assigned})
    form.fields["experts"] = forms.ModelMultipleChoiceField(
        experts_of(index), label=_("Experts"), widget=forms.CheckboxSelectMultiple, required=False
    )
    if form.is_valid():
        with refusals_into(form):
            assign(index=index, code=code, experts=list(form.cleaned_data["experts"]))
            messages.success(request, _("The assignment is saved."))
            return redirect("progress", index.slug)
    return render(request, "desk/assign.html", {"index": index, "code": code, "form": form})


@for_index(Role.ADMIN)
def review_settings(request: SignedInRequest, index: Index) -> HttpResponse:
    settings = ReviewSettings.of(index)
    form = ReviewSettingsForm(request.POST or None, initial=vars(settings))
    if form.is_valid():
        change_settings(index=index, by=request.user, **form.cleaned_data)
        messages.success(request, _("The settings are saved."))
        return redirect("review-settings", index.slug)
    context = {
        "index": index,
        "form": form,
        "settings": settings,
        "threshold": threshold_for(index, settings.provisional_percent) if settings.provisional_percent else None,
        "fewest": fewest_audits(settings.provisional_percent or 0),
        "audits": live_accuracy(index).exact.total,
        "entries": machine_entries(index).count(),
        "withheld": index.codes.filter(pk__in=settings.withheld_codes),
    }
    return render(request, "desk/settings.html", context)


@for_index(Role.ADMIN)
@desk_action
def withdraw(request: SignedInRequest, index: Index) -> HttpResponse:
    code = get_object_or_404(index.codes, key=request.POST["code"]) if "code" in request.POST else None
    count = withdraw_provisional(index=index, by=request.user, code=code)
    message = ngettext("%d provisional entry was withdrawn.", "%d provisional entries were withdrawn.", count)
    messages.success(request, message % count)
    return redirect("progress" if code else "review-settings", index.slug)
