"""Answering the new topics that experts propose."""

from collections.abc import Callable
from functools import partial

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect

from classifier.words import fold
from legalindex.accounts.models import Role
from legalindex.indexing.models import TopicProposal
from legalindex.indexing.queue.inbox import LONGEST_COMMENT, settle_proposal, waiting_proposals
from legalindex.indexing.queue.proposals import accept_proposal, point_proposal, proposed_parent, reread_proposal
from legalindex.topics import edits
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree, tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.paging import page_of
from legalindex.web.tree.editor import FOUND, editor_page, tabs
from legalindex.web.tree.forms import AnswerForm, NewTopicForm
from legalindex.web.tree.operations import UNNAMED, operate

ProposalView = Callable[[SignedInRequest, TopicProposal], HttpResponse]


@for_index(Role.ADMIN)
def waiting(request: SignedInRequest, index: Index) -> HttpResponse:
    tree, page = tree_of(index), page_of(request, waiting_proposals(index), 25)
    rows = [(proposal, _namesakes(tree, proposal)) for proposal in page]
    context = {"tab": "proposals", "tree": tree, "page": page, "rows": rows}
    return render(request, "tree/proposals.html", tabs(index) | context)


def _for_proposal(view: ProposalView) -> Callable[..., HttpResponseBase]:
    """Leads back to the list, with the reason, if the view is refused or a colleague has answered first."""

    @for_index(Role.ADMIN)
    def answer(request: SignedInRequest, index: Index, proposal_id: int) -> HttpResponse:
        proposal = get_object_or_404(index.topic_proposals, pk=proposal_id)
        refusal = ""
        try:
            response = view(request, proposal)
        except ValidationError as error:
            refusal = " ".join(error.messages)
        else:
            # If the view redirected, it was this admin's own answer that was saved.
            if isinstance(response, HttpResponseRedirect) or _answer_given(proposal) is None:
                return response
        messages.error(request, _answer_given(proposal) or refusal)
        if typed := request.POST.get("answer", "").strip():
            messages.error(request, _('Your answer was not saved: "%s"') % typed[:LONGEST_COMMENT])
        address = reverse("tree-proposals", args=[index.slug])
        return HttpResponseClientRedirect(address) if request.htmx else redirect(address)

    return answer


@_for_proposal
def accept(request: SignedInRequest, proposal: TopicProposal) -> HttpResponse:
    parent = proposed_parent(proposal)
    if "to" in request.GET:
        parent = request.GET["to"] or None
    elif request.method == "GET" and (parent is None or "q" in request.GET):
        tree = tree_of(request.index)
        return _choose(request, proposal, "accept", [topic for topic in tree.below() if tree.children(topic)])
    initial = {"label": proposal.label, "description": proposal.referral.comment}
    form = NewTopicForm(request.POST or None, initial=initial)
    perform = partial(accept_proposal, proposal=proposal, by=request.user, parent=parent)
    return operate(
        request, parent, "add", partial(edits.add, parent=parent), form, unfilled=UNNAMED[0], perform=perform
    )


@_for_proposal
def point(request: SignedInRequest, proposal: TopicProposal) -> HttpResponse:
    """Answer with the topic `to`, which the tree already has."""
    tree = tree_of(request.index)
    if "to" not in request.GET:
        return _choose(request, proposal, "point", _namesakes(tree, proposal) or tree.search(proposal.label))
    topic = edits.live_topic(tree, request.GET["to"])
    form = AnswerForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return editor_page(request, "tree/point.html", topic, {"proposal": proposal, "form": form})
    point_proposal(proposal=proposal, key=topic.key, by=request.user, **form.cleaned_data)
    message = _('"%(proposal)s" was answered with the topic "%(topic)s", which is now on offer to the expert.')
    messages.success(request, message % {"proposal": proposal.label, "topic": topic})
    return redirect("tree-proposals", request.index.slug)


@_for_proposal
@require_POST
def decline(request: SignedInRequest, proposal: TopicProposal) -> HttpResponse:
    form = AnswerForm(request.POST)
    if not form.is_valid():
        raise ValidationError(form.errors["answer"].as_data())
    settle_proposal(proposal=proposal, topic=None, by=request.user, **form.cleaned_data)
    messages.success(request, _('"%s" was declined, and what it was proposed for has left the inbox.') % proposal.label)
    return redirect("tree-proposals", request.index.slug)


def _choose(request: SignedInRequest, proposal: TopicProposal, name: str, likeliest: list[Topic]) -> HttpResponse:
    query = request.GET.get("q", "")[:200]
    tree = tree_of(request.index)
    choices = tree.search(query) if query.strip() else likeliest
    if name == "point":
        choices = [topic for topic in choices if tree.is_fileable(topic)]
    context = {"proposal": proposal, "name": name, "query": query, "page": page_of(request, choices, FOUND)}
    return editor_page(request, "tree/choose.html", None, context)


def _namesakes(tree: Tree, proposal: TopicProposal) -> list[Topic]:
    name = fold(proposal.label)
    found = filter(tree.is_fileable, tree.search(proposal.label)[:FOUND])
    return [topic for topic in found if name in map(fold, [topic.label, *topic.synonyms, *topic.labels.values()])]


def _answer_given(proposal: TopicProposal) -> str | None:
    """What became of the proposal, read afresh. None while it waits."""
    latest = reread_proposal(proposal)
    if latest is None or latest.state == TopicProposal.State.WITHDRAWN:
        return _('The proposal "%s" has been taken back. Nothing was changed.') % proposal.label
    if latest.state == TopicProposal.State.WAITING:
        return None
    if latest.topic:
        message = _('The proposal "%(proposal)s" has already been answered with "%(topic)s". Nothing was changed.')
    else:
        message = _('The proposal "%(proposal)s" has already been declined. Nothing was changed.')
    return message % {"proposal": proposal.label, "topic": latest.topic}
