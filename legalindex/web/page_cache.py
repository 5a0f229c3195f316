"""Each process's copy of the answers that it gave to visitors, good until anything public changes."""

import gzip
import hashlib
from collections.abc import Hashable
from dataclasses import dataclass
from threading import Lock

from cachetools import TTLCache
from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import re_accepts_gzip
from django.utils import timezone
from django.utils.cache import get_conditional_response, patch_vary_headers
from django.utils.translation import get_language

from legalindex.publishing.version import public_version

BYTES_KEPT = 32_000_000
# For what depends on the clock and not on the data.
SECONDS_KEPT = 300
# An answer that says that it varies by anything else is not kept.
_KEYED_HEADERS = {"accept", "accept-language", "authorization", "cookie", "hx-request"}


@dataclass(frozen=True)
class Page:
    headers: dict[str, str]
    compressed: bytes
    # About the memory that it takes with its key, which a visitor can make long.
    size: int

    def answer(self, request: HttpRequest) -> HttpResponseBase:
        """304 if the visitor has it already."""
        if re_accepts_gzip.search(request.headers.get("Accept-Encoding", "")):
            response = HttpResponse(self.compressed, headers=self.headers | {"Content-Encoding": "gzip"})
        else:
            response = HttpResponse(gzip.decompress(self.compressed), headers=self.headers)
        patch_vary_headers(response, ["Accept-Encoding"])
        return get_conditional_response(request, etag=response["ETag"], response=response) or response


class PageCache:
    def __init__(self) -> None:
        self._pages: TTLCache[Hashable, Page] = TTLCache(BYTES_KEPT, SECONDS_KEPT, getsizeof=lambda page: page.size)
        self._lock = Lock()

    def get(self, key: Hashable) -> Page | None:
        with self._lock:
            return self._pages.get(key)

    def keep(self, key: Hashable, request: HttpRequest, response: HttpResponseBase) -> Page | None:
        """None if the answer may be this visitor's own."""
        if not (key and isinstance(response, HttpResponse) and _is_shareable(request, response)):
            return None
        # Of the content and not the version, so that it outlasts changes elsewhere and tells nothing of private work.
        tag = f'W/"{hashlib.sha256(response.content).hexdigest()[:32]}"'
        headers = {name: value for name, value in response.items() if name != "Content-Length"}
        compressed = gzip.compress(response.content, compresslevel=5)
        page = Page({"ETag": tag} | headers, compressed, len(compressed) + len(str(key)) + 2000)
        if page.size < BYTES_KEPT // 8:
            with self._lock:
                self._pages[key] = page
        return page


def key_of(request: HttpRequest) -> Hashable:
    """All that a visitor's answer can depend on. None for a request that must reach its view."""
    if request.method not in ("GET", "HEAD"):
        return None
    if "Authorization" in request.headers or settings.SESSION_COOKIE_NAME in request.COOKIES:
        return None
    return (
        public_version(),
        timezone.localdate(),
        request.build_absolute_uri(),
        get_language(),
        tuple(sorted(item for item in request.headers.items() if item[0] == "Accept" or item[0].startswith("Hx-"))),
        tuple(sorted(item for item in request.COOKIES.items() if item[0] != settings.CSRF_COOKIE_NAME)),
    )


def _is_shareable(request: HttpRequest, response: HttpResponse) -> bool:
    """A view opts out with `Cache-Control: private` or `no-store`."""
    control = response.get("Cache-Control", "")
    varies_by = set(response.get("Vary", "").lower().replace(",", " ").split())
    # Django sets this when a page uses the CSRF token.
    has_token = request.META.get("CSRF_COOKIE_NEEDS_UPDATE")
    return (
        response.status_code == 200
        and not (has_token or response.cookies or request.session.modified)
        and not ("private" in control or "no-store" in control or response.has_header("Content-Encoding"))
        and varies_by <= _KEYED_HEADERS
    )
