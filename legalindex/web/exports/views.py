from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render

from legalindex.accounts.models import Role
from legalindex.api.exports import attachment
from legalindex.exporting.codes import download_code
from legalindex.exporting.registry import Scope, download, exports_of
from legalindex.exporting.subject_index import SubjectIndex
from legalindex.indexing.reading.counts import Filings
from legalindex.indexing.reading.visibility import entries_in
from legalindex.legislation.access import codes_open_to
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import Request, for_anyone, for_index, for_site
from legalindex.web.paging import may_have_on_one_page, page_of


@for_index(Role.ADMIN)
def index_exports(request: Request, index: Index) -> HttpResponseBase:
    return _exports(request, Scope(index))


@for_site(Role.ADMIN)
def library_exports(request: Request) -> HttpResponseBase:
    return _exports(request, Scope())


@for_anyone
def one_code(request: Request, key: str, form: str) -> HttpResponseBase:
    try:
        return attachment(download_code(get_object_or_404(codes_open_to(request.user), key=key), form))
    except ValidationError:
        raise Http404 from None


@for_index(Role.VISITOR)
def printable(request: Request, index: Index) -> HttpResponse:
    totals = Filings(request.user, tree_of(index)).own_totals()
    book = SubjectIndex(index, entries_in(request.user, index), totals)
    # An entry is only a number, so ten of them count as one article.
    fits = may_have_on_one_page(request, sum(totals.values()) / 10)
    page = page_of(request, book.parts, len(book.parts) if fits and request.GET.get("page") == "all" else 1)
    context = {"index": index, "page": page, "fits_one_page": fits}
    return render(request, "exports/subject_index.html", context | book.shown(*page))


def _exports(request: Request, scope: Scope) -> HttpResponseBase:
    if "export" not in request.GET:
        return render(request, "exports/exports.html", {"exports": exports_of(scope.within)})
    try:
        file = download(request.GET["export"], request.GET.get("as", ""), scope)
    except ValidationError:
        raise Http404 from None
    return attachment(file)
