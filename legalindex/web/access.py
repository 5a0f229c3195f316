"""Every view states its rule with one of these decorators, which also records it as `view.rule`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.utils.translation import gettext as _
from django_htmx.middleware import HtmxDetails

from legalindex.accounts.models import Role, User, site_role
from legalindex.topics.access import role_in
from legalindex.topics.models import Index
from legalindex.topics.queries import index_with_slug

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    htmx: HtmxDetails
    # Set by `for_index`.
    index: Index
    role: Role


class SignedInRequest(Request):
    user: User


@dataclass(frozen=True)
class Rule:
    role: Role = Role.VISITOR
    # Whether the role is the one in the index that the address names, or the one on the whole site.
    in_index: bool = False
    signed_in: bool = False


def for_anyone(view: View) -> View:
    """The view itself shows only what `topics.access` opens to the viewer."""
    return _guard(view, Rule())


def for_signed_in(view: View) -> View:
    return _guard(view, Rule(signed_in=True))


def for_site(role: Role) -> Callable[[View], View]:
    return lambda view: _guard(view, Rule(role, signed_in=True))


def for_index(role: Role) -> Callable[[View], View]:
    """Turns the address's `slug` into the argument `index`. A visitor gets in only while the index is published."""
    return lambda view: _guard(view, Rule(role, in_index=True, signed_in=role > Role.VISITOR))


def _guard(view: View, rule: Rule) -> View:
    @wraps(view)
    def guarded(request: Request, **arguments: Any) -> HttpResponseBase:
        signed_in = request.user.is_authenticated
        if rule.signed_in and not signed_in:
            return _ask_to_sign_in(request)
        role = site_role(request.user)
        if rule.in_index:
            index = index_with_slug(arguments.pop("slug"))
            role = role_in(request.user, index) if index else Role.VISITOR
            # A private index answers like one that does not exist.
            if index is None or not (index.published or role >= Role.READER):
                return _refuse(request, Http404()) if signed_in else _ask_to_sign_in(request)
            request.index, request.role, arguments["index"] = index, role, index
        if role < rule.role:
            return _refuse(request, PermissionDenied())
        return view(request, **arguments)

    guarded.rule = rule  # type: ignore[attr-defined]
    return guarded


def _refuse(request: Request, refusal: Exception) -> HttpResponse:
    """A page that is still open gets plain text, which it shows. It would take a bare 403 for an ended sign-in."""
    if not request.htmx:
        raise refusal
    message = _("Your role does not allow this any more, so nothing was saved. An admin can give you another role.")
    return HttpResponse(message, "text/plain; charset=utf-8", status=404 if isinstance(refusal, Http404) else 403)


def _ask_to_sign_in(request: Request) -> HttpResponse:
    # htmx would follow a redirect and swap the sign-in page over unsaved work.
    return HttpResponse(status=401) if request.htmx else redirect_to_login(request.get_full_path())
