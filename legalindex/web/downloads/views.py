from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from legalindex.api.callers import network_of
from legalindex.api.downloads import WantedProvisions, origin_of, wanted_in
from legalindex.api.exports import attachment
from legalindex.exporting import downloads
from legalindex.exporting.extracts import Extract
from legalindex.exporting.letterhead import letterhead
from legalindex.exporting.outlines import MOST_PROVISIONS, outline
from legalindex.web.access import Request, for_anyone
from legalindex.web.reader.visiting import viewer_of
from legalindex.web.reader.wording import draw_wording


@for_anyone
@never_cache
def download(request: Request) -> HttpResponseBase:
    """`to` is "docx", "xlsx" or "print". What is too large to make at once gets a page that offers to prepare it."""
    asked, viewer, origin = WantedProvisions(data=request.GET), viewer_of(request), origin_of(request)
    if not asked.is_valid():
        raise Http404
    wanted, form = (
        wanted_in(asked.validated_data),
        downloads.FORMATS.get(request.POST.get("to", request.GET.get("to", ""))),
    )
    context: dict[str, Any] = {"most": MOST_PROVISIONS, "at_once": downloads.AT_ONCE, "wanted": wanted}
    try:
        if request.method == "POST" and form:
            caller = network_of(request)
            started = downloads.request_download(viewer=viewer, wanted=wanted, form=form, origin=origin, caller=caller)
            return redirect("prepared-download", started.token)
        extract = outline(viewer, wanted)
    except ValidationError as refusal:
        return render(request, "downloads/large.html", context | {"refusal": " ".join(refusal.messages)})
    if not downloads.is_small(extract):
        return render(request, "downloads/large.html", context | {"extract": extract})
    return attachment(downloads.download_extract(extract, form, origin)) if form else _to_print(request, extract)


@for_anyone
@never_cache
def prepared(request: Request, token: UUID) -> HttpResponse:
    context = {"prepared": downloads.prepared_for(request.user, token)}
    return render(request, "downloads/_state.html" if request.htmx else "downloads/prepared.html", context)


@for_anyone
@never_cache
def prepared_file(request: Request, token: UUID) -> HttpResponseBase:
    try:
        if found := downloads.prepared_for(request.user, token):
            return attachment(downloads.fetch_prepared(found))
    except (Http404, ValidationError):
        pass
    return render(request, "downloads/prepared.html", status=404)


def _to_print(request: Request, extract: Extract) -> HttpResponse:
    sections = [
        (section, [(passage, draw_wording(passage.text)) for passage in section.passages()])
        for section in extract.sections
    ]
    context = {"extract": extract, "sections": sections, "head": letterhead(origin_of(request))}
    return render(request, "downloads/print.html", context)
