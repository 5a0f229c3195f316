"""Lists of codes: the library's, an index's, and those that an admin can add to an index."""

from typing import Any

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext

from legalindex.accounts.models import Role
from legalindex.collation import by_title
from legalindex.importing.library import add_library_codes
from legalindex.legislation.access import codes_open_to, codes_shown_in
from legalindex.legislation.memberships import withheld_notes
from legalindex.legislation.models import Code
from legalindex.legislation.queries import FILTERS, codes_with_article_counts, values_in_records, with_record
from legalindex.search.names import codes_titled
from legalindex.topics.models import Index
from legalindex.web.access import Request, SignedInRequest, for_anyone, for_index
from legalindex.web.forms import refusals_as_messages
from legalindex.web.paging import page_of
from legalindex.web.reader.asked import parameter

_FILTER_LABELS = {
    "jurisdiction": (_("Jurisdiction"), _("All jurisdictions")),
    "type": (_("Type"), _("All types")),
    "authority": (_("Authority"), _("All authorities")),
    "year": (_("Year of the act"), _("All years")),
}


@for_anyone
def library(request: Request) -> HttpResponse:
    return render(request, "reader/codes.html", code_list(request, codes_open_to(request.user)))


@for_index(Role.VISITOR)
def index_codes(request: Request, index: Index) -> HttpResponse:
    codes = codes_shown_in(request.user, index)
    return render(request, "reader/codes.html", code_list(request, codes) | {"index": index})


@for_index(Role.ADMIN)
def add_codes(request: SignedInRequest, index: Index) -> HttpResponse:
    if request.method == "POST":
        with refusals_as_messages(request):
            added = add_library_codes(index=index, keys=request.POST.getlist("code"), by=request.user)
            text = ngettext("%(count)d code is added to the index.", "%(count)d codes are added to the index.", added)
            messages.success(request, text % {"count": added})
            for note in withheld_notes(index):
                messages.warning(request, note)
            return redirect("index-codes", index.slug)
        return redirect(request.get_full_path())
    codes = codes_open_to(request.user).exclude(indexes=index)
    return render(request, "reader/add_codes.html", code_list(request, codes) | {"index": index})


def matching_ids(request: Request, codes: QuerySet[Code]) -> list[int]:
    """The ids of the codes that match the form in `_code_filter.html`, sorted by title."""
    codes = by_title(codes)
    codes = with_record(codes, {name: parameter(request, name) for name in FILTERS})
    typed = parameter(request, "title")
    return codes_titled(codes, typed) if typed else list(codes.values_list("pk", flat=True))


def code_list(request: Request, codes: QuerySet[Code]) -> dict[str, Any]:
    page = page_of(request, matching_ids(request, codes))
    filters = [
        {"name": name, "label": label, "all": every, "values": values, "chosen": parameter(request, name)}
        for name, (label, every) in _FILTER_LABELS.items()
        if len(values := values_in_records(codes, name)) > 1 or (values and parameter(request, name))
    ]
    return {
        "page": page,
        "codes": codes_with_article_counts(list(page)),
        "filters": filters,
        "is_filtered": any(parameter(request, name) for name in ("title", *FILTERS)),
        "title": parameter(request, "title"),
    }
