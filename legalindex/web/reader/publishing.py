from django.contrib import messages
from django.core.exceptions import PermissionDenied, ValidationError
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from legalindex.accounts.models import Role
from legalindex.legislation.access import codes_managed_by, codes_named, codes_open_to, may_manage
from legalindex.legislation.memberships import withheld_code_ids
from legalindex.legislation.models import Code
from legalindex.legislation.queries import codes_with_ids
from legalindex.legislation.reading import editions_of, read_editions
from legalindex.publishing.services import publish_codes, publish_edition, publish_in_index, publish_index
from legalindex.topics.models import Index
from legalindex.web.access import SignedInRequest, for_index, for_signed_in, for_site
from legalindex.web.forms import refusals_as_messages
from legalindex.web.reader.asked import code_asked
from legalindex.web.reader.library import code_list, matching_ids

INDEX_CHOICES = ("publish", "publish-with-codes", "withdraw")


@for_index(Role.ADMIN)
def publish(request: SignedInRequest, index: Index) -> HttpResponse:
    if request.method == "POST" and (choice := request.POST.get("index")) in INDEX_CHOICES:
        published = choice != "withdraw"
        publish_index(index=index, published=published, with_codes=choice == "publish-with-codes", by=request.user)
        messages.success(request, _("The index is published.") if published else _("The index is withdrawn."))
        return redirect(request.get_full_path())
    return _codes_page(request, index.codes.filter(arriving=False), index)


@for_site(Role.ADMIN)
def publish_library(request: SignedInRequest) -> HttpResponse:
    return _codes_page(request, codes_open_to(request.user), None)


@for_signed_in
def publish_code(request: SignedInRequest, key: str) -> HttpResponse:
    code = code_asked(request, key)
    if not may_manage(request.user, code):
        raise PermissionDenied
    if request.method == "POST" and request.POST.get("action") in ("publish", "withdraw", "wait"):
        published, waits = request.POST["action"] == "publish", request.POST["action"] == "wait"
        with refusals_as_messages(request):
            if asked := request.POST.get("edition"):
                if (editions := read_editions(request.user, code, asked)) is None:
                    raise Http404
                publish_edition(edition=editions.shown, published=published, by=request.user, until_its_day=waits)
            else:
                publish_codes(codes=codes_with_ids([code.pk]), published=published, by=request.user)
            messages.success(request, _("What visitors can see is saved."))
        return redirect("publish-code", code.key)
    return render(request, "reader/publish_code.html", {"code": code, "editions": editions_of(request.user, code)})


def _codes_page(request: SignedInRequest, codes: QuerySet[Code], index: Index | None) -> HttpResponse:
    managed = codes.filter(pk__in=codes_managed_by(request.user))
    if request.method == "POST":
        with refusals_as_messages(request):
            _change_codes(request, codes, index)
        return redirect(request.get_full_path())
    withheld = withheld_code_ids(index) if index else set()
    public = codes.filter(published=True, edition__published=True).exclude(pk__in=withheld).count()
    context = {
        "index": index,
        "public": public,
        "withheld": withheld,
        "total": codes.count(),
        "managed": set(managed.values_list("pk", flat=True)),
    }
    return render(request, "reader/publish.html", code_list(request, codes) | context)


def _change_codes(request: SignedInRequest, among: QuerySet[Code], index: Index | None) -> None:
    action = request.POST.get("action", "")
    if action in ("publish-all", "withdraw-all"):
        codes = codes_with_ids(matching_ids(request, among))
    elif action in ("publish", "withdraw"):
        codes = codes_named(among, request.POST.getlist("code"))
    else:
        raise ValidationError(_("Choose whether to publish or withdraw."))
    published = action.startswith("publish")
    if index:
        count = publish_in_index(index=index, codes=codes, published=published, by=request.user)
    else:
        count = publish_codes(codes=codes, published=published, by=request.user)
    if published:
        message = ngettext("%(count)d more code is published.", "%(count)d more codes are published.", count)
    else:
        message = ngettext("%(count)d code is withdrawn.", "%(count)d codes are withdrawn.", count)
    messages.success(request, message % {"count": count})
