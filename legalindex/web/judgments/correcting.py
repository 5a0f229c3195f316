from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from legalindex.importing.judgments import correct_judgment
from legalindex.judgments.models import CourtDecision, Judgment
from legalindex.judgments.queries import judgments_open_to, may_correct
from legalindex.judgments.services import Correction
from legalindex.web.access import SignedInRequest, for_signed_in
from legalindex.web.forms import LinesField, refusals_into
from legalindex.web.judgments.reading import described


class RevisionForm(forms.Form):
    revision = forms.IntegerField(widget=forms.HiddenInput)


class RulingForm(RevisionForm):
    ruling = forms.CharField(label=_("The ruling"), max_length=200_000, widget=forms.Textarea({"class": "tall"}))


class DecisionForm(forms.Form):
    type = forms.ChoiceField(
        label=_("Outcome"), required=False, choices=[("", _("Not a decision")), *CourtDecision.Type.choices]
    )
    objects = LinesField(label=_("Rules on"), required=False)
    parameters = LinesField(label=_("Tested against"), required=False)


@for_signed_in
def correct(request: SignedInRequest, key: str) -> HttpResponse:
    judgment = _correctable(request, key)
    form = RevisionForm(request.POST or None, initial={"revision": judgment.revision})
    rows = [*described(request, judgment), {"decision": None}]
    for row in rows:
        decision = row["decision"]
        cited = {
            f"{role}s": "\n".join(str(found) for found, _link in row.get(role, ())) for role in ("object", "parameter")
        }
        initial = cited | {"type": decision.type if decision else ""}
        row["form"] = DecisionForm(request.POST or None, initial=initial, prefix=f"d{decision.pk if decision else ''}")
    if form.is_valid() and all(row["form"].is_valid() for row in rows):
        corrections = [Correction(row["decision"] and row["decision"].pk, **row["form"].cleaned_data) for row in rows]
        with refusals_into(form):
            correct_judgment(judgment=judgment, corrections=corrections, by=request.user, **form.cleaned_data)
            messages.success(request, _("Saved, and marked as checked."))
            return redirect(judgment)
    return render(request, "judgments/correct.html", {"judgment": judgment, "form": form, "rows": rows})


@for_signed_in
def choose_ruling(request: SignedInRequest, key: str) -> HttpResponse:
    judgment = _correctable(request, key)
    form = RulingForm(request.POST or None, initial={"revision": judgment.revision, "ruling": judgment.ruling})
    if form.is_valid():
        with refusals_into(form):
            ruling = form.cleaned_data["ruling"].replace("\r\n", "\n")
            correct_judgment(judgment=judgment, ruling=ruling, revision=form.cleaned_data["revision"], by=request.user)
            return redirect(judgment)
    return render(request, "judgments/ruling.html", {"judgment": judgment, "form": form})


def _correctable(request: SignedInRequest, key: str) -> Judgment:
    judgment = get_object_or_404(judgments_open_to(request.user), key=key)
    if not may_correct(request.user, judgment):
        raise PermissionDenied
    return judgment
