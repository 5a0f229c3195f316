"""Pages that list past imports, resolve their unmatched rows and reverse them, and that record a repeal."""

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from legalindex.accounts.models import Role, site_role
from legalindex.formats.cells import listed
from legalindex.importing.editions import set_repeal
from legalindex.importing.models import Upload
from legalindex.importing.open_rows import CORRECTABLE, set_aside, waiting_rows
from legalindex.importing.reversals import imports_open_to, plan_reversal, preview_tree_reversal, request_reversal
from legalindex.importing.sheets import editions_for, resolve_row, suggestions_for
from legalindex.importing.uploads import uploads_open_to
from legalindex.legislation.access import codes_managed_by
from legalindex.legislation.models import Code
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index, for_signed_in, for_site
from legalindex.web.forms import refusals_into
from legalindex.web.imports.forms import RepealForm, RowForm
from legalindex.web.imports.uploads import enter_index
from legalindex.web.paging import page_of


@for_site(Role.ADMIN)
def all_imports(request: SignedInRequest) -> HttpResponse:
    return _list(request, {})


@for_index(Role.ADMIN)
def index_imports(request: SignedInRequest, index: Index) -> HttpResponse:
    return _list(request, {"index_id": index.pk})


@for_signed_in
def one_import(request: SignedInRequest, import_id: int) -> HttpResponse:
    source = get_object_or_404(imports_open_to(request.user), pk=import_id)
    enter_index(request, source.index)
    context = {
        "source": source,
        "left_over": plan_reversal(source) if source.reversed_at else None,
        "page": page_of(request, waiting_rows().filter(source=source).order_by("conflict", "pk")),
        "editions": source.editions.select_related("code").order_by("pk")[:20],
        "was_judged": site_role(request.user) == Role.ADMIN
        and source.editions.filter(code__ruled_on__isnull=False).exists(),
    }
    return render(request, "imports/import.html", context)


@for_signed_in
def reverse(request: SignedInRequest, import_id: int) -> HttpResponse:
    source = get_object_or_404(imports_open_to(request.user), pk=import_id)
    if source.reversed_at and not plan_reversal(source).removes_anything:
        return redirect(source)
    enter_index(request, source.index)
    try:
        if request.method == "POST":
            return redirect("job", request_reversal(source=source, by=request.user).pk)
        context = {"source": source, "reversal": plan_reversal(source), "tree": preview_tree_reversal(source)}
    except ValidationError as refusal:
        messages.error(request, " ".join([_("The tree was edited after this import."), *refusal.messages]))
        return redirect("tree-log", request.index.slug)
    return render(request, "imports/reverse.html", context)


@for_signed_in
def row(request: SignedInRequest, import_id: int, row_id: int) -> HttpResponse:
    source = get_object_or_404(imports_open_to(request.user), pk=import_id)
    row = get_object_or_404(source.open_rows, pk=row_id)
    if (index := enter_index(request, source.index)) is None:
        raise Http404
    if "set-aside" in request.POST:
        set_aside(row=row)
    if row.closed or "set-aside" in request.POST:
        return redirect(source)
    # A suggested name is a link that fills its field in.
    suggested = {name: request.GET[name] for name in ("code", "topics") if name in request.GET}
    form = RowForm(request.POST or None, initial=row.cells | suggested)
    form.offer_editions(editions_for(row=row, index=index, by=request.user))
    if form.is_valid():
        with refusals_into(form):
            corrections = {name: form.cleaned_data[name].replace("\r\n", "\n") for name in CORRECTABLE}
            corrections["edition"] = form.cleaned_data.get("edition", "")
            filed = resolve_row(row=row, corrections=corrections, by=request.user, alike=form.cleaned_data["alike"])
            messages.success(request, ngettext("%d row is filed.", "%d rows are filed.", filed) % filed)
            return redirect(source)
    codes, topics = suggestions_for(row=row, index=index, by=request.user)
    context = {
        "source": source,
        "row": row,
        "form": form,
        "one_topic": len(listed(row.cells["topics"])) == 1,
        "topics": [tree_of(index).path(topic) for topic in topics],
        "codes": codes,
    }
    return render(request, "imports/row.html", context)


@for_signed_in
def repeal(request: SignedInRequest, key: str) -> HttpResponse:
    code: Code = get_object_or_404(codes_managed_by(request.user), key=key)
    form = RepealForm(request.POST if request.method == "POST" else None, initial={"on": code.repealed_on})
    if form.is_valid():
        set_repeal(code=code, on=form.cleaned_data["on"], by=request.user)
        messages.success(request, _("The repeal is recorded.") if code.repealed_on else _("The act is not repealed."))
        return redirect(code)
    return render(request, "imports/repeal.html", {"code": code, "form": form})


def _list(request: SignedInRequest, within: dict[str, int]) -> HttpResponse:
    waiting = uploads_open_to(request.user).filter(**within).exclude(state=Upload.State.DONE)
    imports = imports_open_to(request.user).filter(**within).defer("overwritten")
    return render(request, "imports/imports.html", {"waiting": waiting[:100], "page": page_of(request, imports)})
