from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Placement
from legalindex.legislation.queries import placements_in_force
from legalindex.legislation.references import corrections, standing
from legalindex.legislation.references.access import code_named, codes_corrected_by
from legalindex.legislation.references.queries import (
    DrawnLink,
    citing_missing,
    describe_missing,
    links_in,
    missing_acts,
)
from legalindex.web.access import SignedInRequest, for_signed_in, for_site
from legalindex.web.forms import refusals_into
from legalindex.web.paging import page_of
from legalindex.web.references.forms import AliasForm, CorrectionForm, RemovalForm, SameActForm

_CONTEXT = 60


@for_signed_in
def article_links(request: SignedInRequest, key: str, article: str) -> HttpResponse:
    placement = _placement(request, key, article)
    made, text = standing.corrections_of(placement), placement.wording.text
    if (removal := RemovalForm(request.POST)).is_valid():
        if correction := made.filter(pk=removal.cleaned_data["remove"]).first():
            corrections.withdraw_correction(correction=correction, by=request.user)
        messages.success(request, _("The correction is withdrawn."))
        return redirect(request.path)
    page = page_of(request, _links(request, placement), 100)
    rows = [
        {
            "link": link,
            "before": _words_before(text, link.start),
            "words": text[link.start : link.end],
            "after": _words_after(text, link.end),
        }
        for link in page
    ]
    standings = standing.standings_in(placement)
    context = {"placement": placement, "code": placement.code, "page": page, "rows": rows, "standings": standings}
    return render(request, "references/links.html", context)


@for_signed_in
def correct(request: SignedInRequest, key: str, article: str) -> HttpResponse:
    placement = _placement(request, key, article)
    link = next((each for each in _links(request, placement) if str(each.start) == request.GET.get("start")), None)
    initial = _initial_values(link, placement) if link else {"act": placement.code.title}
    form = CorrectionForm(request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        given = form.cleaned_data
        with refusals_into(form):
            target = None
            if not given["unlinked"]:
                # Several acts may share a title, so one that the form offered is taken by its id.
                offered = {placement.code.title: key} | ({link.code_title: link.code_key} if link else {})
                target = code_named(offered.get(given["act"], given["act"]), request.user)
            corrections.correct_link(
                placement=placement,
                words=given["words"],
                start=_start_near(placement.wording.text, given["words"], given["start"]),
                target=target,
                number=given["number"],
                paragraph=given["paragraph"],
                by=request.user,
            )
            messages.success(request, _("The link is corrected. It stays so when the act is imported again."))
            return redirect("article-links", key, article)
    return render(request, "references/correct.html", {"placement": placement, "code": placement.code, "form": form})


@for_signed_in
def lost(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, standing.lost_corrections(codes_corrected_by(request.user)))
    return render(request, "references/lost.html", {"page": page})


@for_signed_in
def aliases(request: SignedInRequest, key: str) -> HttpResponse:
    code = get_object_or_404(codes_corrected_by(request.user), key=key)
    given = corrections.aliases_of(code)
    if (removal := RemovalForm(request.POST)).is_valid():
        if alias := given.filter(pk=removal.cleaned_data["remove"]).first():
            corrections.remove_alias(alias=alias, by=request.user)
        messages.success(request, _("The name is removed."))
        return redirect(request.path)
    form = AliasForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_into(form):
            corrections.add_alias(code=code, name=form.cleaned_data["name"], by=request.user)
            messages.success(request, _("Citations that use this name now link to the act."))
            return redirect(request.path)
    return render(request, "references/aliases.html", {"code": code, "aliases": given, "form": form})


@for_site(Role.ADMIN)
def missing(request: SignedInRequest) -> HttpResponse:
    page = page_of(request, missing_acts())
    return render(request, "references/missing.html", {"page": page, "acts": describe_missing(page)})


@for_site(Role.ADMIN)
def missing_act(request: SignedInRequest, act: str) -> HttpResponse:
    described = describe_missing(missing_acts().filter(act_key=act))
    if not described:
        return redirect("missing-acts")
    form = SameActForm(request.POST if request.method == "POST" else None, initial={"name": described[0].name})
    if form.is_valid():
        with refusals_into(form):
            code = code_named(form.cleaned_data["act"], request.user)
            corrections.add_alias(code=code, name=form.cleaned_data["name"], by=request.user)
            messages.success(request, _("Citations that use this name now link to the act."))
            return redirect("missing-acts")
    context = {"act": described[0], "form": form, "page": page_of(request, citing_missing(act))}
    return render(request, "references/missing_act.html", context)


def _placement(request: SignedInRequest, key: str, article: str) -> Placement:
    return get_object_or_404(placements_in_force(codes_corrected_by(request.user)), code__key=key, key=article)


def _links(request: SignedInRequest, placement: Placement) -> list[DrawnLink]:
    links = links_in([placement.wording_id], among=codes_open_to(request.user), unlinked=True)
    return links.get(placement.wording_id, [])


def _initial_values(link: DrawnLink, placement: Placement) -> dict[str, object]:
    corrected = (each.correction for each in standing.standings_in(placement) if each.start == link.start)
    return {
        "unlinked": any(not correction.target_key for correction in corrected),
        "start": link.start,
        "words": placement.wording.text[link.start : link.end][: corrections.LONGEST_WORDS],
        "act": link.code_title,
        "number": link.number,
        "paragraph": link.anchor,
    }


def _start_near(text: str, words: str, start: int | None) -> int | None:
    """The expert may have lengthened or shortened the words that started at `start`."""
    if start is None:
        return None
    found = text.find(words, max(0, start - len(words) + 1), start + corrections.LONGEST_WORDS)
    return found if found >= 0 else None


def _words_before(text: str, at: int) -> str:
    line = text[max(0, at - _CONTEXT - 1) : at].rpartition("\n")[2]
    return f"… {line.partition(' ')[2]}" if len(line) > _CONTEXT else line


def _words_after(text: str, at: int) -> str:
    line = text[at : at + _CONTEXT + 1].partition("\n")[0]
    return f"{line.rpartition(' ')[0]} …" if len(line) > _CONTEXT else line
