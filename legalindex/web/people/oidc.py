"""Signing in through an organisation's OpenID Connect provider. Authlib checks the state, nonce and signature."""

import logging
from collections.abc import Mapping
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from legalindex.accounts.identity import is_known_subject, user_for_claims
from legalindex.administration.invitations import bind_provider_account
from legalindex.web.access import Request, for_anyone
from legalindex.web.people.signing_in import sign_in

logger = logging.getLogger(__name__)
INVITATION = "oidc_invitation"


@for_anyone
def start(request: Request, secret: str = "") -> HttpResponse:
    """With the secret of an invitation, whichever account signs in at the provider becomes the invited person's."""
    provider = _provider()
    request.session[INVITATION] = secret
    try:
        return provider.authorize_redirect(request, request.build_absolute_uri(reverse("oidc-finish")))
    except OSError as fault:
        return _failed(request, fault)


@for_anyone
def finish(request: Request) -> HttpResponse:
    provider = _provider()
    try:
        token = provider.authorize_access_token(request)
        claims = token["userinfo"]
        invitation = request.session.pop(INVITATION, "")
        if not (invitation or is_known_subject(claims["sub"])):
            claims = _with_address(provider, token)
    # Authlib and its JOSE library share no base class for a bad state, token or answer.
    except Exception as fault:
        return _failed(request, fault)
    try:
        user = (
            bind_provider_account(secret=invitation, subject=claims["sub"]) if invitation else user_for_claims(claims)
        )
        sign_in(request, user)
    except ValidationError as refusal:
        messages.error(request, refusal.message)
        return redirect("sign-in")
    return redirect("home")


def _with_address(provider: Any, token: Any) -> Mapping[str, Any]:
    """OpenID Connect Core 5.4 lets a provider give the address at its UserInfo endpoint, and not in the ID token."""
    claims = token["userinfo"]
    if {"email", "email_verified"} <= claims.keys() or not provider.load_server_metadata().get("userinfo_endpoint"):
        return claims
    answer = provider.userinfo(token=token)
    # Core 5.3.2: an answer about another subject must not be used.
    return answer if answer.get("sub") == claims["sub"] else claims


def _provider() -> Any:
    if not settings.OIDC_ISSUER:
        raise Http404
    # Installed only with the optional `server` dependencies.
    from authlib.integrations.django_client import OAuth

    return OAuth().register(
        "organisation",
        client_id=settings.OIDC_CLIENT_ID,
        client_secret=settings.OIDC_CLIENT_SECRET,
        server_metadata_url=f"{settings.OIDC_ISSUER}/.well-known/openid-configuration",
        client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "default_timeout": 10},
    )


def _failed(request: Request, fault: Exception) -> HttpResponse:
    logger.warning("Signing in through OpenID Connect failed: %r", fault)
    messages.error(request, _("Signing in through your organisation did not work. Try again."))
    return redirect("sign-in")
