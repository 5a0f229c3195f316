"""Answers to what a preview asks: which article a provision continues, and from which day the text applies."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from legalindex.importing import drafts
from legalindex.web.access import SignedInRequest, for_signed_in
from legalindex.web.forms import DayField, refusals_as_messages
from legalindex.web.imports.drafts import draft_asked


class DayForm(forms.Form):
    date = DayField()


@for_signed_in
@require_POST
def answer(request: SignedInRequest, upload_id: int, position: int) -> HttpResponse:
    draft, form = draft_asked(request, upload_id, position), DayForm(request.POST)
    with refusals_as_messages(request):
        if key := request.POST.get("provision"):
            drafts.correct_match(draft=draft, key=key, continues=request.POST.get("continues", ""))
        elif form.is_valid():
            drafts.correct_details(draft=draft, date=form.cleaned_data["date"])
        else:
            raise forms.ValidationError(_("Give a day, with its month and year."))
        messages.success(request, _("Your answer is saved."))
    return redirect("draft", upload_id, position) if "from-outline" in request.POST else redirect(draft.upload)
