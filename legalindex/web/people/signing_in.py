from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop
from rest_framework.throttling import BaseThrottle

from legalindex.accounts.models import OneTimeLink, User
from legalindex.accounts.queries import find_user, valid_links
from legalindex.accounts.throttle import count_attempt, forget_attempts
from legalindex.administration.accounts import create_first_admin, use_link
from legalindex.administration.invitations import choose_password, password_link, request_reset
from legalindex.audit.log import log_action
from legalindex.web.access import Request, for_anyone
from legalindex.web.forms import refusals_into
from legalindex.web.people.forms import AddressForm, FirstAdminForm, PasswordForm


def address_of(request: Any) -> str:
    """The client's network address, trusting only as many proxies as the settings name."""
    return BaseThrottle().get_ident(request) or ""


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user)
    request.session.pop("as_visitor", None)
    log_action(by=user, action=gettext_noop("signed in"), subject=address_of(request))


class SignInForm(AuthenticationForm):
    error_messages = {"invalid_login": gettext_lazy("The user name or the password is wrong.")}

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.fields["username"].label = _("User name")

    def clean_username(self) -> str:
        typed = self.cleaned_data["username"]
        user = find_user(typed)
        return user.username if user else typed

    def clean(self) -> dict[str, Any]:
        attempt = {"name": self.cleaned_data.get("username", ""), "address": address_of(self.request)}
        count_attempt(**attempt)
        try:
            cleaned = super().clean()
        except ValidationError:
            # An unknown name may be a password that was typed in the wrong field, so it is never written down.
            if find_user(attempt["name"]):
                subject = "{name} ({address})".format(**attempt)
                log_action(by=None, action=gettext_noop("refused a sign-in"), subject=subject)
            raise
        if self.user_cache:
            forget_attempts(**attempt)
        return cleaned


class SignIn(LoginView):
    template_name = "people/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(**context, oidc=bool(settings.OIDC_ISSUER))

    def form_valid(self, form: Any) -> HttpResponse:
        sign_in(self.request, form.get_user())
        return redirect(self.get_success_url())

    def form_invalid(self, form: Any) -> HttpResponse:
        response = super().form_invalid(form)
        if form.has_error("__all__", "throttled"):
            response.status_code = 429
        return response


@for_anyone
def sign_in_by_link(request: Request, secret: str) -> HttpResponse:
    try:
        if user := use_link(secret=secret, purpose=OneTimeLink.Purpose.SIGN_IN).user:
            sign_in(request, user)
    except ValidationError:
        if not request.user.is_authenticated:
            return _spent(request)
    return redirect("home")


@for_anyone
def first_admin(request: Request, secret: str) -> HttpResponse:
    if not valid_links(secret, OneTimeLink.Purpose.FIRST_ADMIN).exists():
        return _spent(request)
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        with refusals_into(form):
            name, password = form.cleaned_data["name"], form.cleaned_data["password"]
            sign_in(request, create_first_admin(secret=secret, name=name, password=password))
            return redirect("home")
    return render(request, "people/first_admin.html", {"form": form})


@for_anyone
def new_password(request: Request, secret: str) -> HttpResponse:
    if (link := password_link(secret)) is None:
        return _spent(request)
    form = PasswordForm(request.POST or None)
    if form.is_valid():
        with refusals_into(form):
            sign_in(request, choose_password(secret=secret, password=form.cleaned_data["password"]))
            return redirect("home")
    oidc = settings.OIDC_ISSUER and reverse("oidc-accept", args=[secret])
    return render(request, "people/password.html", {"form": form, "person": link.user, "oidc": oidc})


@for_anyone
def forgotten_password(request: Request) -> HttpResponse:
    if not settings.SENDS_MAIL:
        return render(request, "people/ask_an_admin.html")
    form = AddressForm(request.POST or None)
    if form.is_valid():
        with refusals_into(form):
            count_attempt(name=form.cleaned_data["email"], address=address_of(request))
            request_reset(email=form.cleaned_data["email"])
            messages.success(request, _("If that address belongs to someone here, a link is on its way to it."))
            return redirect("sign-in")
    return render(request, "people/forgotten.html", {"form": form})


def _spent(request: Request) -> HttpResponse:
    return render(request, "people/spent_link.html", status=410)
