"""Every request from someone who is not signed in passes the rate limit, the page cache and the limit on threads."""

import weakref
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.utils.translation import gettext as _
from rest_framework.exceptions import AuthenticationFailed

from legalindex.api.callers import network_of
from legalindex.api.tokens import TokenAuthentication
from legalindex.web.limits import Busy, Caller, RateLimit, Threads
from legalindex.web.middleware import FOR_PROGRAMS, Handler, plain_answer, unavailable
from legalindex.web.page_cache import PageCache, key_of

SIGNING_IN = ("/sign-in/", "/password/", "/first-admin/")
API_CALLS_A_SECOND = 100
BYTES_A_TURN = 250_000


class Visitors:
    def __init__(self, handle: Handler) -> None:
        self.handle = handle
        self.rates, self.threads, self.cache = RateLimit(), Threads(settings.WEB_THREADS), PageCache()

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # A load balancer must not take a flood for a failure.
        if request.path == "/health/":
            return self.handle(request)
        try:
            if not _is_signed_in(request):
                return self.for_visitor(request)
        except Busy:
            return _come_back(request, 503, "busy", _("The site is very busy. Try again in a few seconds."))
        except (OperationalError, InterfaceError) as fault:
            return unavailable(request, fault)
        with self.threads.with_priority():
            return self.handle(request)

    def for_visitor(self, request: HttpRequest) -> HttpResponseBase:
        is_api = request.path.startswith(FOR_PROGRAMS)
        fills_form = request.path.startswith(SIGNING_IN) or (request.method == "POST" and not is_api)
        caller = Caller(network_of(request), fills_form)
        rate = max(settings.VISITOR_RATE, API_CALLS_A_SECOND) if is_api else settings.VISITOR_RATE
        if not self.rates.allows((caller, is_api), rate):
            message = _("Too many requests have come from your address. Try again in a few seconds.")
            return _come_back(request, 429, "throttled", message)
        # A page that is ready waits for nothing, so it is given however many others are being made.
        if page := self.cache.get(key_of(request)):
            return page.answer(request)
        with ExitStack() as held:
            self.threads.hold(caller)
            held.callback(self.threads.release, caller)
            with self.threads.turn(caller):
                # While this request waited, the data may have changed, or another may have made the page.
                key = key_of(request)
                if page := self.cache.get(key):
                    return page.answer(request)
                response = self.handle(request)
                if page := self.cache.keep(key, request, response):
                    return page.answer(request)
            if isinstance(response, StreamingHttpResponse):
                response.streaming_content = _Download(response, self.threads, caller, held.pop_all())
            return response


class _Download:
    """A download is made while it is sent. It works in turns, and holds its thread until the server closes it."""

    def __init__(self, response: Any, threads: Threads, caller: Caller, held: ExitStack) -> None:
        self._pieces, self._threads, self._caller = response.streaming_content, threads, caller
        # The server never sees, and so never closes, a response that a later fault replaces.
        self.close = weakref.finalize(self, held.close)

    def __iter__(self) -> Iterator[bytes]:
        while batch := self._next_batch():
            yield batch

    def _next_batch(self) -> bytes:
        batch = bytearray()
        with self._threads.turn(self._caller, patient=True):
            for piece in self._pieces:
                batch += piece
                if len(batch) >= BYTES_A_TURN:
                    break
        return bytes(batch)


def _is_signed_in(request: HttpRequest) -> bool:
    """The session or token is checked, since anyone can send a made-up one."""
    try:
        return request.user.is_authenticated or bool(TokenAuthentication().authenticate(request))
    except AuthenticationFailed:
        return False


def _come_back(request: HttpRequest, status: int, code: str, message: str) -> HttpResponseBase:
    response = plain_answer(request, status, code, message)
    response["Retry-After"] = "5"
    # Django would log each of a flood's refusals as an error.
    response._has_been_logged = True  # type: ignore[attr-defined]
    return response
