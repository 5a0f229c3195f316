from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role
from legalindex.importing.fetching.queries import fetched_codes
from legalindex.importing.fetching.services import request_check, request_fetch, set_watched
from legalindex.topics.models import Index
from legalindex.web.access import SignedInRequest, for_index, for_site
from legalindex.web.forms import DayField, LinesField, refusals_into
from legalindex.web.paging import page_of

LANGUAGES = [("en", "English"), ("nl", "Nederlands"), ("it", "Italiano"), ("fr", "Français"), ("de", "Deutsch")]


class FetchForm(forms.Form):
    asked = LinesField(
        label=_("Acts, one a line"),
        help_text=_("An address, an identifier or a citation: BWBR0003245, Regulation (EU) 2016/679, legge 241/1990."),
    )
    on = DayField(
        label=_("As in force on"),
        help_text=_("Leave it empty for the day in the address, or else today."),
        required=False,
    )
    language = forms.ChoiceField(label=_("Language of EU acts"), choices=LANGUAGES)


@for_site(Role.ADMIN)
def fetch_to_library(request: SignedInRequest) -> HttpResponse:
    return _fetch(request, None)


@for_index(Role.ADMIN)
def fetch_to_index(request: SignedInRequest, index: Index) -> HttpResponse:
    return _fetch(request, index)


@for_site(Role.ADMIN)
@require_POST
def watch(request: SignedInRequest, key: str) -> HttpResponse:
    code = get_object_or_404(fetched_codes(), key=key)
    set_watched(code=code, watched="watch" in request.POST, by=request.user)
    return redirect("fetch")


@for_site(Role.ADMIN)
@require_POST
def check(request: SignedInRequest) -> HttpResponse:
    return redirect("job", request_check(by=request.user).pk)


def _fetch(request: SignedInRequest, index: Index | None) -> HttpResponse:
    form = FetchForm(request.POST or None, initial={"language": request.LANGUAGE_CODE, "asked": request.GET.get("act")})
    if form.is_valid():
        with refusals_into(form):
            return redirect("job", request_fetch(index=index, by=request.user, **form.cleaned_data).pk)
    page = page_of(request, fetched_codes(index))
    return render(request, "fetching/fetch.html", {"form": form, "page": page})
