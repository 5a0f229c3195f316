from typing import Any

from rest_framework import authentication, exceptions

from legalindex.accounts.models import User
from legalindex.administration.accounts import use_token


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate(self, request: Any) -> tuple[User, str] | None:
        """The limit on visitors asks too, before the view, so the answer is kept with Django's request."""
        kept = getattr(request, "_request", request).__dict__
        if "by_token" not in kept:
            kept["by_token"] = super().authenticate(request)
        return kept["by_token"]

    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        if user := use_token(key):
            return user, key
        raise exceptions.AuthenticationFailed("This token is unknown or was revoked.")
