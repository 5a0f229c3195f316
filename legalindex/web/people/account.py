"""What people set for themselves."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role, Token
from legalindex.accounts.queries import has_token
from legalindex.accounts.sent_forms import is_first_sending, secret_for
from legalindex.administration.accounts import change_password, issue_token, revoke_token, set_password
from legalindex.web.access import SignedInRequest, for_signed_in
from legalindex.web.forms import refusals_into
from legalindex.web.people.forms import ChangePasswordForm, PasswordForm, TokenForm
from legalindex.web.people.signing_in import address_of


@for_signed_in
def password(request: SignedInRequest) -> HttpResponse:
    user = request.user
    form = (ChangePasswordForm if user.has_usable_password() else PasswordForm)(request.POST or None)
    if form.is_valid():
        with refusals_into(form):
            chosen = form.cleaned_data["password"]
            if user.has_usable_password():
                change_password(
                    user=user, current=form.cleaned_data["current"], password=chosen, address=address_of(request)
                )
            else:
                set_password(user=user, password=chosen)
            update_session_auth_hash(request, user)
            messages.success(request, _("Your password is changed, and you are signed out everywhere else."))
            return redirect("home")
    return render(request, "people/password.html", {"form": form, "person": user})


@for_signed_in
def tokens(request: SignedInRequest) -> HttpResponse:
    form, key = TokenForm(request.POST or None), None
    if form.is_valid():
        key = secret_for(request.user, form.cleaned_data["token"], form.cleaned_data["name"])
        with transaction.atomic():
            if is_first_sending(key):
                issue_token(user=request.user, name=form.cleaned_data["name"], key=key)
        form, key = TokenForm(), key if has_token(request.user, key) else None
    return render(
        request, "people/tokens.html", {"form": form, "key": key, "tokens": request.user.tokens.order_by("pk")}
    )


@for_signed_in
@require_POST
def revoke(request: SignedInRequest, token_id: int) -> HttpResponse:
    token = get_object_or_404(Token if request.user.role == Role.ADMIN else request.user.tokens, pk=token_id)
    revoke_token(token=token, by=request.user)
    messages.success(request, _("The token is revoked."))
    return redirect("tokens") if token.user == request.user else redirect("person", token.user_id)
