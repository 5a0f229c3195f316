from rest_framework import authentication, exceptions

from legalindex.accounts.models import User
from legalindex.administration.accounts import use_token


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, str]:
        if user := use_token(key):
            return user, key
        raise exceptions.AuthenticationFailed("This token is unknown or was revoked.")
