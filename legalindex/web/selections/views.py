from typing import Any
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from legalindex.accounts.models import User
from legalindex.api.callers import network_of
from legalindex.publishing import selections
from legalindex.publishing.changes import Subject
from legalindex.publishing.models import Selection
from legalindex.web.access import Request, for_anyone
from legalindex.web.changes.lists import page_of_changes
from legalindex.web.forms import refusals_as_messages, refusals_into
from legalindex.web.reader.asked import parameter
from legalindex.web.reader.visiting import viewer_of
from legalindex.web.selections.forms import NEW, AddForm, EditForm, SinceForm
from legalindex.web.selections.keys import keeping, keys_of


@for_anyone
@never_cache
def own(request: Request) -> HttpResponse:
    found = _own_selections(request)
    return _keeping_keys(request, render(request, "selections/own.html", {"selections": found}), found)


@for_anyone
@never_cache
def add(request: Request) -> HttpResponse:
    """The pages with tick boxes lead here by a GET, so that they need no CSRF token and can be cached."""
    viewer, found = viewer_of(request), _own_selections(request)
    targets = selections.read_targets(request.GET.getlist("item"))
    form, back = AddForm(request.POST or None, found), parameter(request, "back")
    back = back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else ""
    chosen: list[selections.Selected] = []
    with refusals_as_messages(request):
        chosen = list(selections.look_up(viewer, targets).values())
        if len(chosen) < len(targets):
            messages.warning(request, _("Some of this is no longer on the site, and is left out."))
    if chosen and form.is_valid():
        with refusals_into(form):
            asked, targets = form.cleaned_data, [each.target for each in chosen]
            selections.count_use(viewer, network_of(request), creates=asked["to"] == NEW)
            if asked["to"] == NEW:
                target = selections.create_selection(
                    viewer=viewer, name=asked["name"], targets=targets, key=asked["key"]
                )
            else:
                selections.add_items(viewer=viewer, selection=(target := form.own[asked["to"]]), targets=targets)
            messages.success(request, _("Added to “%(name)s”.") % {"name": target})
            return _keeping_keys(request, redirect(back or target), [*found, target])
    return render(request, "selections/add.html", {"form": form, "chosen": chosen, "back": back})


@for_anyone
@never_cache
def open_with_key(request: Request, key: UUID) -> HttpResponse:
    """The private link, with which a visitor changes their selection in another browser."""
    if (found := selections.selection_with_key(key)) is None:
        raise Http404
    return keeping(redirect(found), [*keys_of(request), key])


@for_anyone
@never_cache
def selection(request: Request, token: UUID) -> HttpResponse:
    found = _selection(token)
    editable = selections.may_edit(request.user, found, keys_of(request))
    rows = [(item, each) for item, each in selections.items_of(request.user, found) if each or editable]
    context = {
        "selection": found,
        "editable": editable,
        "rows": rows,
        "changed": selections.changes_since(request.user, found, rows).count(),
        "share": request.build_absolute_uri(found.get_absolute_url()),
    }
    if editable and found.owner_id is None:
        context["private_link"] = request.build_absolute_uri(reverse("open-selection", args=[found.key]))
    return render(request, "selections/selection.html", context)


@for_anyone
@never_cache
def changes(request: Request, token: UUID) -> HttpResponse:
    found, form = _selection(token), SinceForm(request.GET)
    context: dict[str, Any] = {"selection": found, "form": form, "now": timezone.now().isoformat()}
    context["editable"] = selections.may_edit(request.user, found, keys_of(request))
    if form.is_valid():
        rows = selections.items_of(request.user, found)
        changed = selections.changes_since(request.user, found, rows, form.cleaned_data["since"])
        context |= page_of_changes(request, changed, Subject()) | form.cleaned_data
    return render(request, "selections/changes.html", context)


@for_anyone
@require_POST
def edit(request: Request, token: UUID) -> HttpResponse:
    found, form, viewer = _selection(token), EditForm(request.POST), viewer_of(request)
    if not selections.may_edit(viewer, found, keys_of(request)):
        raise PermissionDenied
    with refusals_as_messages(request):
        if not form.is_valid():
            messages.error(request, " ".join(str(error) for errors in form.errors.values() for error in errors))
            return redirect(found)
        selections.count_use(viewer, network_of(request))
        return _carry_out(request, found, **form.cleaned_data)
    return redirect(found)


def _carry_out(request: Request, found: Selection, *, action: str, item: int | None, **given: Any) -> HttpResponse:
    if action == "delete":
        selections.delete_selection(found)
        messages.success(request, _("“%(name)s” is deleted.") % {"name": found})
        return redirect("selections")
    if action == "note" and item:
        selections.set_note(selection=found, item_id=item, note=given["note"], seen=given["seen"])
        return redirect(f"{found.get_absolute_url()}#item-{item}")
    if action == "remove" and item:
        selections.remove_item(selection=found, item_id=item, seen=given["seen"])
    elif action == "rename" and given["name"]:
        selections.rename(selection=found, name=given["name"])
    elif action == "checked":
        selections.mark_checked(viewer=viewer_of(request), selection=found, at=given["at"])
    return redirect(found)


def _selection(token: UUID) -> Selection:
    if (found := selections.selection_with(token)) is None:
        raise Http404
    return found


def _own_selections(request: Request) -> list[Selection]:
    viewer, keys = viewer_of(request), keys_of(request)
    if isinstance(viewer, User) and keys:
        selections.adopt(user=viewer, keys=keys)
    return list(selections.own_selections(viewer, keys))


def _keeping_keys(request: Request, response: HttpResponse, found: list[Selection]) -> HttpResponse:
    """The browser forgets the keys of the user's own, so that the next person at this computer does not have them."""
    user_id = viewer_of(request).pk
    keys = [each.key for each in found if user_id is None or each.owner_id != user_id]
    return keeping(response, keys) if keys or keys_of(request) else response
