"""The cookie in which a browser keeps the keys of the selections that it may change."""

from contextlib import suppress
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse

COOKIE = "selections"
# More would not fit in a cookie.
MOST_KEYS = 100


def keys_of(request: HttpRequest) -> list[UUID]:
    keys = []
    for text in request.COOKIES.get(COOKIE, "").split(".")[:MOST_KEYS]:
        with suppress(ValueError):
            keys.append(UUID(text))
    return keys


def keeping(response: HttpResponse, keys: list[UUID]) -> HttpResponse:
    """Only the selections' own pages get the cookie, so the others can still be served from a shared cache."""
    path = reverse("selections")
    if keys:
        value = ".".join(key.hex for key in list(dict.fromkeys(keys))[-MOST_KEYS:])
        secure = settings.SESSION_COOKIE_SECURE
        response.set_cookie(COOKIE, value, timedelta(days=400), path=path, secure=secure, httponly=True, samesite="Lax")
    else:
        response.delete_cookie(COOKIE, path, samesite="Lax")
    return response
