"""Seeing the site as a visitor does, without signing out."""

from collections.abc import Callable

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Viewer
from legalindex.web.access import Request, for_anyone, for_signed_in

AS_VISITOR = "as_visitor"


def as_visitor_middleware(answer: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    """Only reading is affected, so that work saved from another tab is still the user's own."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if request.method in ("GET", "HEAD") and request.session.get(AS_VISITOR):
            request.user = AnonymousUser()
        return answer(request)

    return middleware


def viewer_of(request: HttpRequest) -> Viewer:
    """For a form that visitors use too. While the user looks as a visitor, it is sent as a visitor's."""
    return AnonymousUser() if request.session.get(AS_VISITOR) else request.user


@for_signed_in
def start(request: Request) -> HttpResponse:
    if request.method != "POST":
        return render(request, "reader/visiting.html")
    request.session[AS_VISITOR] = True
    return redirect("home")


@for_anyone
@require_POST
def stop(request: Request) -> HttpResponse:
    request.session.pop(AS_VISITOR, None)
    return redirect("home")
