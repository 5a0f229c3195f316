"""Answers to a preview's question of which article a provision continues."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from legalindex.importing import drafts
from legalindex.importing.models import Draft
from legalindex.web.access import SignedInRequest
from legalindex.web.forms import refusals_as_messages
from legalindex.web.imports.drafts import for_draft


@for_draft
@require_POST
def answer(request: SignedInRequest, draft: Draft) -> HttpResponse:
    key = request.POST.get("provision", "")
    with refusals_as_messages(request):
        drafts.correct_match(draft=draft, key=key, continues=request.POST.get("continues", ""))
        messages.success(request, _("Your answer is saved."))
    return (
        redirect("draft", draft.upload_id, draft.position) if "from-outline" in request.POST else redirect(draft.upload)
    )
