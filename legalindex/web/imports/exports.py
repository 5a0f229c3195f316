from collections.abc import Iterable

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header

from legalindex.accounts.models import Role
from legalindex.formats.identity import slug
from legalindex.indexing.entries import entries_open_to
from legalindex.topics.access import codes_open_to
from legalindex.topics.models import Index
from legalindex.web.access import Request, for_anyone, for_index, for_site
from legalindex.workflows.exports import Scope, download, exports_of
from legalindex.workflows.exports.codes import as_akn
from legalindex.workflows.exports.subject_index import subject_index


@for_index(Role.ADMIN)
def index_exports(request: Request, index: Index) -> HttpResponseBase:
    return _exports(request, Scope(index))


@for_site(Role.ADMIN)
def library_exports(request: Request) -> HttpResponseBase:
    return _exports(request, Scope())


@for_anyone
def one_code(request: Request, key: str, form: str) -> HttpResponseBase:
    codes = codes_open_to(request.user).filter(key=key)
    code = get_object_or_404(codes)
    if form == "akn":
        return _attachment([as_akn(code, None)], f"{slug(code.key)}.xml", "application/akn+xml")
    if form != "jsonl":
        raise Http404
    file = download("codes", form, Scope(codes=codes))
    return _attachment(file.pieces, f"{slug(code.key)}.jsonl", file.format.content_type)


@for_index(Role.VISITOR)
def printable(request: Request, index: Index) -> HttpResponse:
    return render(request, "imports/subject_index.html", subject_index(index, entries_open_to(request.user)))


def _exports(request: Request, scope: Scope) -> HttpResponseBase:
    if "export" not in request.GET:
        return render(request, "imports/exports.html", {"exports": exports_of(scope.within)})
    try:
        file = download(request.GET["export"], request.GET.get("as", ""), scope)
    except ValidationError:
        raise Http404 from None
    return _attachment(file.pieces, file.file_name, file.format.content_type)


def _attachment(pieces: Iterable[bytes], name: str, content_type: str) -> StreamingHttpResponse:
    disposition = content_disposition_header(True, name)
    return StreamingHttpResponse(pieces, content_type=content_type, headers={"Content-Disposition": disposition})
