"""Topics that experts missed at the desk."""

from functools import partial

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role
from legalindex.indexing.inbox import settle_proposal, waiting_proposals
from legalindex.indexing.models import TopicProposal
from legalindex.topics import edits
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.paging import page_of
from legalindex.web.tree.editor import FOUND, editor_page, tabs
from legalindex.web.tree.forms import AnswerForm, NewTopicForm
from legalindex.web.tree.operations import UNNAMED, operate
from legalindex.workflows.tree import accept_proposal, proposed_parent


@for_index(Role.ADMIN)
def waiting(request: SignedInRequest, index: Index) -> HttpResponse:
    context = {"tab": "proposals", "tree": tree_of(index), "page": page_of(request, waiting_proposals(index), 25)}
    return render(request, "tree/proposals.html", tabs(index) | context)


@for_index(Role.ADMIN)
def accept(request: SignedInRequest, index: Index, proposal_id: int) -> HttpResponse:
    proposal = get_object_or_404(index.topic_proposals, pk=proposal_id)
    parent = proposed_parent(proposal)
    if "to" in request.GET:
        parent = request.GET["to"] or None
    elif request.method == "GET" and (parent is None or "q" in request.GET):
        return _choose_parent(request, proposal)
    form = NewTopicForm(request.POST or None, initial={"label": proposal.label})
    perform = partial(accept_proposal, proposal=proposal, by=request.user, parent=parent)
    return operate(
        request, parent, "add", partial(edits.add, parent=parent), form, unfilled=UNNAMED[0], perform=perform
    )


def _choose_parent(request: SignedInRequest, proposal: TopicProposal) -> HttpResponse:
    """Before a search, the topics that have subtopics are on offer."""
    tree, query = tree_of(request.index), request.GET.get("q", "")[:200]
    choices = tree.search(query) if query.strip() else [topic for topic in tree.below() if tree.children(topic)]
    context = {"proposal": proposal, "query": query, "page": page_of(request, choices, FOUND)}
    return editor_page(request, "tree/choose.html", None, context)


@for_index(Role.ADMIN)
@require_POST
def decline(request: SignedInRequest, index: Index, proposal_id: int) -> HttpResponse:
    proposal, form = get_object_or_404(index.topic_proposals, pk=proposal_id), AnswerForm(request.POST)
    try:
        if not form.is_valid():
            raise ValidationError(form.errors["answer"].as_data())
        settle_proposal(proposal=proposal, topic=None, by=request.user, **form.cleaned_data)
        messages.success(
            request, _('"%s" was declined, and what it was proposed for has left the inbox.') % proposal.label
        )
    except ValidationError as refusal:
        messages.error(request, " ".join(refusal.messages))
    return redirect("tree-proposals", index.slug)
