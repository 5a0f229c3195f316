"""Talking to one source: its own hosts only, politely, and within limits of time and size."""

import math
import os
import threading
import time
from collections.abc import Callable
from concurrent import futures
from dataclasses import dataclass
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.parse import urljoin

import httpx

from legalindex.formats.messages import gettext

TIMEOUT_SECONDS = 65
MOST_SECONDS = 300
MOST_BYTES = 100_000_000
MOST_REDIRECTS = 5
# The waits before the second and the third try.
RETRY_SECONDS = (2, 8)
# A source that asks for a longer wait than this is left alone, and the fetch fails.
LONGEST_WAIT_SECONDS = 120
# How often a fetch that is waiting looks whether it has been stopped.
CHECK_SECONDS = 0.2
# Normattiva's firewall answers 409, and passes the same request a moment later.
PASSING = {408, 409, 429, 500, 502, 503, 504}
REDIRECTS = {301, 302, 303, 307, 308}

# By server, on the monotonic clock: when it was last asked, and until when its Retry-After holds.
_last_request: dict[str, float] = {}
_closed_until: dict[str, float] = {}


class SourceError(Exception):
    """A fetch that failed. The message says why, in a lawyer's words."""


@dataclass(frozen=True)
class Server:
    key: str
    name: str
    # The only hosts that its client talks to, redirects included.
    hosts: tuple[str, ...]
    # Seconds between two requests.
    pause: float


@dataclass(frozen=True)
class Answer:
    status: int
    content: bytes
    headers: httpx.Headers


class Connection:
    """Keeps its cookies for one fetch. `check` is called again and again while it waits, and stops it by raising."""

    def __init__(self, source: Server, check: Callable[[], None]) -> None:
        self.source, self._check = source, check
        # What the person who asked must be told besides, such as that an earlier text was taken.
        self.notes: list[str] = []
        # A server that stands in for all the sources, and tells them apart by the Host header.
        self._stand_in = os.environ.get("LEGALINDEX_SOURCES_STAND_IN")
        self._server = f"{self._stand_in or ''} {source.key}"
        self._client = httpx.Client(
            timeout=httpx.Timeout(TIMEOUT_SECONDS, connect=10),
            headers={"User-Agent": "legalindex"},
            transport=_StandIn(self._stand_in) if self._stand_in else None,
        )

    def close(self) -> None:
        self._client.close()

    def get(self, address: str, **options: Any) -> Answer:
        return self.ask("GET", address, **options)

    def ask(self, method: str, address: str, *, accept: tuple[int, ...] = (200,), **options: Any) -> Answer:
        """Any status outside `accept` is an error."""
        for _ in range(MOST_REDIRECTS + 1):
            url = self._own(address)
            answer = self._with_retries(method, url, options)
            if answer.status in accept:
                return answer
            if answer.status not in REDIRECTS or "Location" not in answer.headers:
                raise SourceError(
                    gettext(
                        "{source} did not give the act (it answered {status}).",
                        source=self.source.name,
                        status=answer.status,
                    )
                )
            method, options = "GET", {"headers": options.get("headers")}
            address = urljoin(str(url), answer.headers["Location"])
        raise SourceError(
            gettext("{source} keeps redirecting, as it does for a text that it has withdrawn.", source=self.source.name)
        )

    def wait(self, seconds: float) -> None:
        # Politeness is for the real sources.
        self._sleep(0 if self._stand_in else seconds)

    def _sleep(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self._check()
            time.sleep(min(left, CHECK_SECONDS))

    def _own(self, address: str) -> httpx.URL:
        try:
            url = httpx.URL(address)
        except httpx.InvalidURL:
            url = httpx.URL()
        if url.host not in self.source.hosts or url.port or url.userinfo:
            raise SourceError(
                gettext(
                    "{source} pointed to an address outside its own site, which was not followed.",
                    source=self.source.name,
                )
            )
        # Cellar redirects to http, even when it is asked over https.
        return url.copy_with(scheme="https")

    def _with_retries(self, method: str, url: httpx.URL, options: dict[str, Any]) -> Answer:
        for wait in (0, *RETRY_SECONDS):
            self._wait_for_turn(wait)
            try:
                answer = self._once(method, url, options)
            except httpx.HTTPError as fault:
                cut = isinstance(fault, httpx.RemoteProtocolError | httpx.DecodingError)
                cause = gettext("its answer was cut short") if cut else gettext("it did not answer")
            else:
                if answer.status not in PASSING:
                    return answer
                _closed_until[self._server] = time.monotonic() + _seconds_asked(answer.headers.get("Retry-After", ""))
                cause = gettext("it answered {status}", status=answer.status)
        raise SourceError(
            gettext(
                "{source} cannot be reached at the moment ({cause}). Try again later.",
                source=self.source.name,
                cause=cause,
            )
        )

    def _wait_for_turn(self, at_least: float) -> None:
        asked = _closed_until.get(self._server, 0) - time.monotonic()
        if asked > LONGEST_WAIT_SECONDS:
            raise SourceError(
                gettext(
                    "{source} is busy, and asks to be left alone for {minutes} minutes. Try again after that.",
                    source=self.source.name,
                    minutes=math.ceil(asked / 60),
                )
            )
        self._sleep(asked)
        due = _last_request.get(self._server, 0) + self.source.pause
        self.wait(max(at_least - max(asked, 0), due - time.monotonic()))
        _last_request[self._server] = time.monotonic()

    def _once(self, method: str, url: httpx.URL, options: dict[str, Any]) -> Answer:
        """A read that hangs cannot be interrupted, so it has a thread of its own, which a stopped fetch leaves."""
        coming: futures.Future[Answer] = futures.Future()

        def read() -> None:
            try:
                coming.set_result(self._read(method, url, options))
            except Exception as fault:
                coming.set_exception(fault)

        self._check()
        threading.Thread(target=read, daemon=True).start()
        while futures.wait([coming], CHECK_SECONDS).not_done:
            self._check()
        if len((answer := coming.result()).content) > MOST_BYTES:
            raise SourceError(
                gettext(
                    "{source} sent more than {megabytes} MB, which is the limit.",
                    source=self.source.name,
                    megabytes=MOST_BYTES // 10**6,
                )
            )
        return answer

    def _read(self, method: str, url: httpx.URL, options: dict[str, Any]) -> Answer:
        content, deadline = bytearray(), time.monotonic() + MOST_SECONDS
        with self._client.stream(method, url, **options) as response:
            for chunk in response.iter_bytes():
                content += chunk
                if len(content) > MOST_BYTES:
                    break
                if time.monotonic() > deadline:
                    raise httpx.ReadTimeout("too slow")
        return Answer(response.status_code, bytes(content), response.headers)


def _seconds_asked(retry_after: str) -> float:
    """The header gives either seconds or a date."""
    if retry_after.isdecimal():
        return int(retry_after[:9])
    date = parsedate_tz(retry_after)
    return mktime_tz(date) - time.time() if date else 0


class _StandIn(httpx.HTTPTransport):
    def __init__(self, address: str) -> None:
        super().__init__()
        self._address = httpx.URL(address)

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        url = self._address.copy_with(raw_path=request.url.raw_path)
        sent = httpx.Request(
            request.method, url, headers=request.headers, content=request.read(), extensions=request.extensions
        )
        return super().handle_request(sent)
