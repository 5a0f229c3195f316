from django import forms
from django.contrib.auth import login
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from legalindex.accounts.models import OneTimeLink
from legalindex.accounts.queries import valid_links
from legalindex.accounts.services import create_first_admin, use_link
from legalindex.web.access import Request, for_anyone
from legalindex.web.forms import refusals_into


class FirstAdminForm(forms.Form):
    name = forms.CharField(label=_("User name"), max_length=150)
    password = forms.CharField(
        label=_("Password"),
        help_text=_("At least 10 characters."),
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "new-password"}),
    )


@for_anyone
def sign_in_by_link(request: Request, secret: str) -> HttpResponse:
    try:
        login(request, use_link(secret=secret, purpose=OneTimeLink.Purpose.SIGN_IN).user)
    except ValidationError:
        if not request.user.is_authenticated:
            return render(request, "people/spent_link.html", status=410)
    return redirect("home")


@for_anyone
def first_admin(request: Request, secret: str) -> HttpResponse:
    if not valid_links(secret, OneTimeLink.Purpose.FIRST_ADMIN).exists():
        return render(request, "people/spent_link.html", status=410)
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        with refusals_into(form):
            login(request, create_first_admin(secret=secret, **form.cleaned_data))
            return redirect("home")
    return render(request, "people/first_admin.html", {"form": form})
