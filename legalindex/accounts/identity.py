"""Which user an OpenID Connect provider vouches for."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from legalindex.accounts.models import User


def is_known_subject(subject: str) -> bool:
    return User.objects.filter(oidc_subject=subject).exists()


def user_for_claims(claims: Mapping[str, Any]) -> User:
    """Invited people get in by their verified address or their link at first, and by the provider's id after that."""
    user = User.objects.filter(oidc_subject=claims["sub"]).first() if claims["sub"] else None
    if user is None and claims.get("email") and _is_verified(claims):
        User.objects.filter(email__iexact=claims["email"], oidc_subject="").update(oidc_subject=claims["sub"])
        user = User.objects.filter(oidc_subject=claims["sub"], email__iexact=claims["email"]).first()
    if user is None or not user.is_active:
        raise ValidationError(
            _("Your organisation's account is not known here. Open the link in your invitation, or ask for one.")
        )
    return user


def _is_verified(claims: Mapping[str, Any]) -> bool:
    # Some providers send the word rather than the boolean.
    return claims.get("email_verified") is True or claims.get("email_verified") == "true"
