import logging
import time
from collections.abc import Callable

from django.conf import settings
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.cache import patch_vary_headers
from django.utils.translation import gettext as _

from legalindex.disk import DISK_FULL, has_room, is_disk_full
from legalindex.legislation.arriving import ImportUnderWay

logger = logging.getLogger(__name__)
Handler = Callable[[HttpRequest], HttpResponse]

FOR_PROGRAMS = ("/api/", "/v1/", "/health/")
CONTENT_POLICY = "default-src 'self'; object-src 'none'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"


def safe_headers(handle: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        start = time.perf_counter()
        response = handle(request)
        response.setdefault("Content-Security-Policy", CONTENT_POLICY)
        # Private pages must stay out of shared caches, and Back must not show an htmx fragment as a whole page.
        response.setdefault("Cache-Control", "private, no-cache")
        patch_vary_headers(response, ["HX-Request"])
        # Log the URL pattern and not the path, which can hold a one-time link's secret.
        route = request.resolver_match.route if request.resolver_match else None
        took = round(1000 * (time.perf_counter() - start))
        logger.info(
            "request", extra={"method": request.method, "route": route, "status": response.status_code, "ms": took}
        )
        return response

    return middleware


class Refusals:
    """Quick, plain answers to requests that no view should see, and to any request while the database is away."""

    def __init__(self, handle: Handler) -> None:
        self.handle = handle

    def __call__(self, request: HttpRequest) -> HttpResponse:
        uploads = request.content_type == "multipart/form-data"
        limit = settings.MAX_UPLOAD_BYTES if uploads else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        length = request.META.get("CONTENT_LENGTH", "")
        if length.isdecimal() and int(length) > limit:
            message = _("This is more than the %(limit)d MB that can be sent at once. Nothing was saved.")
            return plain_answer(request, 413, "too_large", message % {"limit": limit // 10**6})
        if uploads and length.isdecimal() and not has_room(int(length)):
            return plain_answer(request, 503, "disk_full", str(DISK_FULL))
        # PostgreSQL cannot hold or compare a NUL, and nobody types one.
        form = request.body if request.content_type == "application/x-www-form-urlencoded" else b""
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", "") or b"%00" in form or b"\0" in form:
            return plain_answer(request, 400, "invalid", _("The request holds a null character. Nothing was saved."))
        response = self.handle(request)
        if response.status_code == 404 and request.resolver_match is None and request.path.startswith(FOR_PROGRAMS):
            return plain_answer(request, 404, "not_found", "There is no call at this address. /api/ lists them all.")
        return response

    def process_exception(self, request: HttpRequest, fault: Exception) -> HttpResponse | None:
        if is_disk_full(fault) or isinstance(fault, OperationalError | InterfaceError):
            return unavailable(request, fault)
        return None


def unavailable(request: HttpRequest, fault: Exception) -> HttpResponse:
    """The answer to a request that failed because the disk is full, or the database is away."""
    logger.error("A request could not be carried out: %s", fault)
    if is_disk_full(fault):
        return plain_answer(request, 503, "disk_full", str(DISK_FULL))
    message = _("The database is not answering, so this may not be saved. Wait a moment, then try again.")
    if isinstance(fault, ImportUnderWay):
        message = str(fault)
    response = plain_answer(request, 503, "unavailable", message)
    response["Retry-After"] = "5"
    return response


def plain_answer(request: HttpRequest, status: int, code: str, message: str) -> HttpResponse:
    if request.path.startswith(FOR_PROGRAMS):
        return JsonResponse({"code": code, "detail": message}, status=status)
    return HttpResponse(message, "text/plain; charset=utf-8", status=status)
