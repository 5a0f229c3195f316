"""The preview of one code of an upload, and its corrections."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from legalindex.formats.corrections import fingerprint
from legalindex.formats.parsed import Provision, Source
from legalindex.formats.structure.discovery import has_number
from legalindex.importing import drafts
from legalindex.importing.models import Draft, Upload
from legalindex.importing.uploads import uploads_open_to
from legalindex.legislation.models import Content, Placement
from legalindex.web.access import SignedInRequest, for_signed_in
from legalindex.web.difference import difference
from legalindex.web.forms import refusals_as_messages, refusals_into
from legalindex.web.imports.forms import DetailsForm, LabelForm, MatchForm, SplitForm
from legalindex.web.imports.uploads import enter_index
from legalindex.web.paging import page_of

_FATES = {
    "new": gettext_lazy("New"),
    "changed": gettext_lazy("Changed"),
    "renumbered": gettext_lazy("Renumbered"),
    "repealed": gettext_lazy("Repealed"),
    "unchanged": gettext_lazy("Unchanged"),
}


def for_draft(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponseBase]:
    """Gives the view the draft in its address. A tab that outlived the preview leads to what became of the upload."""

    @for_signed_in
    @wraps(view)
    def with_draft(request: SignedInRequest, upload_id: int, position: int, **more: str) -> HttpResponse:
        upload = get_object_or_404(uploads_open_to(request.user).filter(content=Content.CODES), pk=upload_id)
        if upload.state == Upload.State.READING:
            return redirect(upload)
        if not upload.awaits_confirmation:
            messages.warning(request, _("This upload is already being imported, and can no longer be corrected."))
            return redirect(upload)
        enter_index(request, upload.index)
        return view(request, get_object_or_404(upload.drafts, position=position), **more)

    return with_draft


@for_draft
def draft(request: SignedInRequest, draft: Draft) -> HttpResponse:
    parsed = drafts.code_in(draft)
    if parsed.source and request.GET.get("show") == "lines":
        return _lines(request, draft, parsed.source)
    details = {name: getattr(parsed, name) for name in ("title", "key", "language", "partial")}
    if "as-edition" in request.POST and (like := draft.summary.get("like")):
        drafts.correct_details(draft=draft, key=like["id"], title=like["title"])
        return redirect(draft.upload)
    if title := request.POST.get("chosen-title"):
        with refusals_as_messages(request):
            drafts.correct_details(draft=draft, title=title)
        return redirect(draft.upload)
    details |= {"date": draft.summary["date"], "left_out": draft.left_out}
    form = DetailsForm(request.POST or None, initial=details)
    if form.is_valid():
        with refusals_into(form):
            if form.has_changed() or "go-on" not in request.POST:
                drafts.correct_details(draft=draft, **form.cleaned_data)
            if "go-on" in request.POST:
                return redirect(draft.upload)
            messages.success(request, _("The details are saved."))
            return redirect("draft", draft.upload_id, draft.position)
    plan = drafts.plan_of(draft, parsed, draft.upload.created_by)
    plan = plan if plan and plan.base else None
    show = request.GET.get("show", "changes") if plan else "all"
    positions = [at for at in range(len(parsed.provisions)) if show == "all" or (plan and plan.fate(at) != "unchanged")]
    page = page_of(request, plan.lost if plan and show == "repealed" else positions, 100)
    rows = [
        {
            "provision": parsed.provisions[at],
            "name": _name(parsed.provisions[at]),
            "path": " › ".join(parsed.provisions[at].path),
            "fate": plan and _FATES[plan.fate(at)],
            "earlier": plan and plan.earlier.get(at),
        }
        for at in (() if show == "repealed" else page)
    ]
    context = {"draft": draft, "form": form, "plan": plan, "show": show, "page": page, "rows": rows}
    return render(request, "imports/draft.html", context)


@for_draft
def provision(request: SignedInRequest, draft: Draft, key: str) -> HttpResponse:
    parsed = drafts.code_in(draft)
    at = next((at for at, provision in enumerate(parsed.provisions) if provision.key == key), None)
    if at is None:
        messages.error(request, _('This text has no provision "%s". It may have been joined to another.') % key)
        return redirect("draft", draft.upload_id, draft.position)
    provision, plan = parsed.provisions[at], drafts.plan_of(draft, parsed, draft.upload.created_by)
    earlier = plan.earlier.get(at) if plan else None
    action = request.POST.get("action")
    if request.POST.get("seen", fingerprint(provision)) != fingerprint(provision):
        messages.error(request, _("This provision has changed since you opened it, so nothing was saved."))
        return redirect(request.path)
    label = LabelForm(
        request.POST if action == "edit" else None, initial={"number": provision.number, "heading": provision.heading}
    )
    split = SplitForm(request.POST if action == "split" else None)
    lines = [(number, Truncator(line).chars(90)) for number, line in enumerate(provision.text.split("\n")) if line]
    split.fields["line"].choices = [line for line in lines if line[0]]  # type: ignore[attr-defined]
    match = MatchForm(request.POST if action == "match" else None, initial={"continues": earlier and earlier.key})
    before = [(placement.key, Truncator(str(placement)).chars(90)) for placement in (plan.before if plan else ())]
    match.fields["continues"].choices = [("", _("Nothing: it is a new article")), *before]  # type: ignore[attr-defined]
    if action == "remove":
        try:
            drafts.remove_provision(draft=draft, key=key)
        except ValidationError as refusal:
            messages.error(request, " ".join(refusal.messages))
            return redirect(request.path)
        return _corrected(request, draft)
    with refusals_into({"match": match, "edit": label}.get(action or "", split)):
        if label.is_valid():
            drafts.edit_provision(draft=draft, key=key, **label.cleaned_data)
            return _corrected(request, draft)
        if action == "join" and at:
            drafts.join_provision(draft=draft, key=key)
            return _corrected(request, draft)
        if split.is_valid():
            drafts.split_provision(draft=draft, key=key, **split.cleaned_data)
            return _corrected(request, draft)
        if match.is_valid():
            drafts.correct_match(draft=draft, key=key, **match.cleaned_data)
            return _corrected(request, draft)
    previous = parsed.provisions[at - 1] if at else None
    changed = earlier and earlier.wording.text != provision.text
    context = {
        "draft": draft,
        "provision": provision,
        "name": _name(provision),
        "label": label,
        "seen": fingerprint(provision),
        "previous": previous and _name(previous),
        "split": split if len(lines) > 1 else None,
        "match": match if before else None,
        "earlier": earlier,
        "difference": difference(earlier.wording.text, provision.text) if earlier and changed else "",
    }
    return render(request, "imports/provision.html", context)


def _lines(request: SignedInRequest, draft: Draft, source: Source) -> HttpResponse:
    """The file's own lines, of which the admin points at one that begins an article."""
    if request.method == "POST":
        like = request.POST.get("like", "")
        try:
            drafts.divide_like(draft=draft, line=int(like) if like.isdecimal() and len(like) < 10 else None)
        except ValidationError as refusal:
            messages.error(request, " ".join(refusal.messages))
            return redirect(request.get_full_path())
        return _corrected(request, draft)
    wanted = request.GET.get("find", "").strip()
    lines = [(at, line) for at, line in enumerate(source.lines) if wanted.casefold() in line.text.casefold()]
    page = page_of(request, lines, 100)
    rows = [(at, line.text, has_number(line)) for at, line in page]
    return render(request, "imports/lines.html", {"draft": draft, "find": wanted, "page": page, "rows": rows})


def _corrected(request: SignedInRequest, draft: Draft) -> HttpResponse:
    messages.success(request, _("The correction is saved."))
    return redirect("draft", draft.upload_id, draft.position)


def _name(provision: Provision) -> str:
    return " ".join(filter(None, [str(Placement.Kind(provision.kind).label), provision.number, provision.heading]))
