"""Sending files, and the page on which an upload is followed, previewed and confirmed."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from legalindex.accounts.models import Role
from legalindex.formats.parsed import ParsedTree
from legalindex.importing import uploads
from legalindex.importing.drafts import correct_details
from legalindex.importing.models import Upload
from legalindex.legislation.models import Content
from legalindex.topics.changes import Differences
from legalindex.topics.loading import Loading
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index, for_signed_in, for_site
from legalindex.web.forms import DayField, refusals_into
from legalindex.web.imports.forms import CodesForm, FilingsForm, TopicsForm
from legalindex.web.paging import page_of

_FIELDS = {
    "label": gettext_lazy("Name"),
    "parent": gettext_lazy("Under"),
    "description": gettext_lazy("Description"),
    "notation": gettext_lazy("Notation"),
    "synonyms": gettext_lazy("Synonyms"),
    "labels": gettext_lazy("Translations"),
    "other_parents": gettext_lazy("Also under"),
    "see_also": gettext_lazy("See also"),
}


def enter_index(request: SignedInRequest, index: Index | None) -> Index | None:
    """Shows the index's bar on a page whose address does not name it. Only its admins get this far."""
    if index:
        request.index, request.role = index, Role.ADMIN
    return index


@for_index(Role.ADMIN)
def upload_topics(request: SignedInRequest, index: Index) -> HttpResponse:
    return _send(request, index, Content.TOPICS, TopicsForm)


@for_index(Role.ADMIN)
def upload_codes(request: SignedInRequest, index: Index) -> HttpResponse:
    return _send(request, index, Content.CODES, CodesForm)


@for_index(Role.ADMIN)
def upload_filings(request: SignedInRequest, index: Index) -> HttpResponse:
    return _send(request, index, Content.FILINGS, FilingsForm)


@for_site(Role.ADMIN)
def upload_to_library(request: SignedInRequest) -> HttpResponse:
    return _send(request, None, Content.CODES, CodesForm)


@for_signed_in
def upload(request: SignedInRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(uploads.uploads_open_to(request.user), pk=upload_id)
    if request.htmx:
        if upload.is_busy:
            return render(request, "imports/_progress.html", {"upload": upload})
        return HttpResponseClientRefresh()
    index = enter_index(request, upload.index)
    context: dict[str, Any] = {"upload": upload}
    if request.method == "POST":
        try:
            # A day may bring further questions, so the preview is shown once more.
            if _save_answers(request, upload) or "save" in request.POST:
                return redirect(upload)
            ticked = {"repeals": "repeals" in request.POST, "private": "publish" not in request.POST}
            ticked["accept_misreading"] = "accept_misreading" in request.POST
            uploads.confirm_upload(upload=upload, by=request.user, **ticked)
        except ValidationError as refusal:
            context["refusals"] = refusal.messages
        else:
            return redirect(upload)
    if upload.source:
        return redirect(upload.source)
    if upload.awaits_confirmation:
        summaries = list(uploads.importable(upload).values_list("summary", flat=True))
        context |= {
            "importable": len(summaries),
            "misread": [each["title"] for each in summaries if each.get("misread")],
            "repeals": [each["repeal"] for each in summaries if each.get("repeal")],
            "public_and_coming": any(each.get("public") and each["coming"] for each in summaries),
        }
        if upload.content == Content.CODES:
            context["page"] = page = page_of(request, upload.drafts.defer("content").order_by("position"))
            page.object_list = list(page.object_list)
        elif index and (preview := uploads.tree_preview(upload, index)):
            context |= _tree_changes(request, index, *preview)
        if uploads.state_has_changed(upload):
            # It was imported or discarded meanwhile, so some of its drafts may be missing from what was read.
            return redirect(upload)
    return render(request, "imports/upload.html", context)


@for_signed_in
@require_POST
def discard(request: SignedInRequest, upload_id: int) -> HttpResponse:
    upload = get_object_or_404(uploads.uploads_open_to(request.user), pk=upload_id)
    if upload.state == Upload.State.DONE:
        return redirect(upload)
    uploads.discard_upload(upload=upload)
    index = enter_index(request, upload.index)
    if "again" in request.POST:
        return redirect(f"import-{upload.content}", index.slug) if index else redirect("import-library")
    messages.success(request, _("The upload is discarded."))
    return redirect("index-imports", index.slug) if index else redirect("imports")


def _save_answers(request: SignedInRequest, upload: Upload) -> bool:
    """The days and the order of texts are fields of the form that confirms. True if a day was given."""
    has_day = False
    for draft in upload.drafts.defer("content") if upload.awaits_confirmation else ():
        answers: dict[str, Any] = {}
        if day := request.POST.get(f"date-{draft.position}"):
            answers["date"], has_day = DayField().clean(day), True
        if newer := request.POST.get(f"newer-{draft.position}"):
            answers["newer"] = newer == "yes"
        if answers:
            correct_details(draft=draft, **answers)
    if has_day:
        messages.success(request, _("The day is saved. Check the preview, and then import."))
    return has_day


def _send(request: SignedInRequest, index: Index | None, content: Content, form_class: type[Form]) -> HttpResponse:
    form = form_class(request.POST, request.FILES) if request.method == "POST" else form_class()
    if form.is_valid():
        files = form.cleaned_data.pop("chosen")
        with refusals_into(form):
            sent = uploads.start_upload(content=content, index=index, by=request.user, files=files, **form.cleaned_data)
            return redirect(sent)
    return render(request, f"imports/send_{content}.html", {"form": form})


def _tree_changes(
    request: SignedInRequest, index: Index, parsed: ParsedTree, loading: Loading, changes: Differences
) -> dict[str, Any]:
    tree = tree_of(index)

    def label(key: str) -> str:
        return loading.change.topics.get(key, {}).get("label") or str(tree.by_key.get(key, key))

    def shown(name: str, value: Any) -> str:
        if name in ("parent", "other_parents", "see_also"):
            value = [label(key) for key in ([value] if isinstance(value, str) else value or ())]
        value = list(value.values()) if isinstance(value, dict) else value
        return "; ".join(value) if isinstance(value, list) else value

    # A topic that only moves among its siblings is counted, but not listed.
    listed = [(key, each) for key, each in changes.items() if _FIELDS.keys() & each["after"].keys()]
    page = page_of(request, sorted(listed, key=lambda change: change[1]["before"] is None), 100)
    rows = [
        {
            "label": label(key),
            "is_new": each["before"] is None,
            "fields": [
                (title, shown(name, each["before"][name]) if each["before"] else "", shown(name, each["after"][name]))
                for name, title in _FIELDS.items()
                if name in each["after"] and (each["before"] or (name != "label" and each["after"][name]))
            ],
        }
        for key, each in page
    ]
    new = sum(each["before"] is None for each in changes.values())
    counts = {"read": len(parsed.topics), "new": new, "changed": len(changes) - new}
    warnings = [*parsed.warnings, *loading.warnings]
    return {"page": page, "rows": rows, "counts": counts, "absent": loading.absent, "warnings": warnings}
