"""Which user an OpenID Connect provider vouches for."""

from collections.abc import Mapping
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from legalindex.accounts.models import User


def user_for_claims(claims: Mapping[str, Any]) -> User:
    """Only invited people get in: by their verified address the first time, and by the provider's id after that."""
    user = User.objects.filter(oidc_subject=claims["sub"]).first() if claims["sub"] else None
    if user is None and claims.get("email") and claims.get("email_verified") is True:
        User.objects.filter(email__iexact=claims["email"], oidc_subject="").update(oidc_subject=claims["sub"])
        user = User.objects.filter(oidc_subject=claims["sub"], email__iexact=claims["email"]).first()
    if user is None or not user.is_active:
        raise ValidationError(
            _("Nobody here has the e-mail address that your organisation confirmed. Ask an admin to invite you.")
        )
    return user
