"""The inbox, an expert's own decisions, the doubted ones, and a unit's history."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from legalindex.accounts.models import Role
from legalindex.indexing.doubts import most_doubted
from legalindex.indexing.history import decisions_open_to, history_of
from legalindex.indexing.inbox import LONGEST_COMMENT, open_referrals, resolve
from legalindex.indexing.models import Referral
from legalindex.indexing.shortlists import offers
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.desk.views import desk_action
from legalindex.web.paging import page_of


@for_index(Role.EXPERT)
def inbox(request: SignedInRequest, index: Index) -> HttpResponse:
    referrals = open_referrals(index)
    if (kind := request.GET.get("kind")) in Referral.Kind.values:
        referrals = referrals.filter(kind=kind)
    context = {"index": index, "page": page_of(request, referrals), "kinds": Referral.Kind, "kind": kind}
    return render(request, "desk/inbox.html", context)


@for_index(Role.EXPERT)
@desk_action
def resolve_referral(request: SignedInRequest, index: Index, referral_id: int) -> HttpResponse:
    referral = get_object_or_404(Referral, pk=referral_id, unit__index=index)
    resolve(referral=referral, by=request.user, answer=request.POST.get("answer", "").strip()[:LONGEST_COMMENT])
    messages.success(request, _("Out of the inbox: %s") % referral.unit)
    return redirect("inbox", index.slug)


@for_index(Role.EXPERT)
def my_decisions(request: SignedInRequest, index: Index) -> HttpResponse:
    own = decisions_open_to(request.user, index).filter(expert=request.user, undoes=None)
    context = {"index": index, "tree": tree_of(index), "page": page_of(request, own)}
    return render(request, "desk/my_decisions.html", context)


@for_index(Role.EXPERT)
def doubts(request: SignedInRequest, index: Index) -> HttpResponse:
    tree = tree_of(index)
    page = page_of(request, most_doubted(index), 25)
    rows = [(doubt.decision, offers(tree, doubt.suggestions)[:2]) for doubt in page]
    return render(request, "desk/doubts.html", {"index": index, "tree": tree, "page": page, "rows": rows})


@for_index(Role.EXPERT)
def unit_history(request: SignedInRequest, index: Index, unit_id: int) -> HttpResponse:
    unit = get_object_or_404(index.units, pk=unit_id)
    family = index.units.filter(article=unit.article_id or 0).exclude(pk=unit.pk)
    context = {
        "index": index,
        "tree": tree_of(index),
        "unit": unit,
        "page": page_of(request, history_of(unit, request.user)),
        "family": family.select_related("placement__wording").order_by("part"),
        # Provisional entries would give away the shortlist that an audit hides.
        "entries": [] if unit.leased_for_audit else unit.entries.select_related("topic"),
    }
    return render(request, "desk/history.html", context)
