"""Finding articles for a topic among those that are already filed, and adding them to it."""

import uuid

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from legalindex.accounts.models import Role
from legalindex.indexing.filing.adding import Added, add_topic, has, replaced_by
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.filing.units import decided_units_by_id
from legalindex.indexing.models import Unit
from legalindex.jobs.queries import jobs_of
from legalindex.learning.tree_health import FIND_ARTICLES, request_candidates
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree, tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.forms import refusals_into
from legalindex.web.reader.asked import number_in, topic_or_404
from legalindex.web.tree.editor import poll_answer, tabs


class ChoiceForm(forms.Form):
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)


@for_index(Role.ADMIN)
def find(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    tree = tree_of(index)
    topic = topic_or_404(tree, key)
    job = jobs_of(FIND_ARTICLES, index.pk).filter(arguments__key=key, pk=number_in(request, "job")).first()
    if request.htmx:
        return poll_answer(request, job)
    ids = [int(found["unit"]) for found in job.result.get("units", [])] if job else []
    found = decided_units_by_id(index, ids)
    # Before there is a search, the form is only the button that starts one.
    form = ChoiceForm(request.POST or None) if job else forms.Form({} if request.method == "POST" else None)
    if form.is_valid():
        with refusals_into(form):
            if job is None:
                return redirect(f"{request.path}?job={request_candidates(index=index, key=key, by=request.user).pk}")
            seen = {pk: revision for pk in ids if (revision := request.POST.get(f"unit-{pk}"))}
            added = add_topic(index=index, key=key, seen=seen, expert=request.user, token=form.cleaned_data["token"])
            messages.success(request, _outcome(topic, added))
            return redirect(request.get_full_path())
    rows = [
        (unit, _topics(tree, unit), replaced_by(tree, unit, topic), f"unit-{unit.pk}" in request.POST)
        for unit in (found[pk] for pk in ids if pk in found)
        if not has(tree, unit, topic)
    ]
    context = {"tab": "topics", "tree": tree, "topic": topic, "job": job, "form": form, "rows": rows}
    return render(request, "tree/candidates.html", tabs(index) | context)


def _topics(tree: Tree, unit: Unit) -> list[Topic]:
    return current_topics(tree, unit.decision.topics) if unit.decision else []


def _outcome(topic: Topic, added: Added) -> str:
    count = len(added.decisions)
    message = ngettext(
        '%(count)d article was filed under "%(topic)s" too.',
        '%(count)d articles were filed under "%(topic)s" too.',
        count,
    )
    replaced = [_('It took the place of "%s", of which it is a part.') % each for each in added.replaced]
    return " ".join([message % {"count": count, "topic": topic}, *replaced])
