"""Finding articles for a topic among those that are already filed, and adding them to it."""

import uuid

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import ngettext

from legalindex.accounts.models import Role
from legalindex.indexing.decisions import Answer, record_batch
from legalindex.indexing.models import Unit
from legalindex.indexing.state import current_topics
from legalindex.indexing.units import units_of
from legalindex.jobs.models import Job
from legalindex.learning.tree_health import FIND_ARTICLES, request_candidates
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree, tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.forms import refusals_into
from legalindex.web.tree.editor import number_in, poll_answer, tabs, topic_or_404


class ChoiceForm(forms.Form):
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)


@for_index(Role.ADMIN)
def find(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    tree = tree_of(index)
    topic = topic_or_404(tree, key)
    jobs = Job.objects.filter(kind=FIND_ARTICLES.name, index_id=index.pk, arguments__key=key)
    job = jobs.filter(pk=number_in(request, "job")).first()
    if request.htmx:
        return poll_answer(request, job)
    ids = [int(found["unit"]) for found in job.result.get("units", [])] if job else []
    found = units_of(index).select_related("decision").exclude(decision=None).in_bulk(ids)
    rows = [(found[pk], _topics(tree, found[pk])) for pk in ids if pk in found]
    form = ChoiceForm(request.POST or None) if job else forms.Form({} if request.method == "POST" else None)
    if form.is_valid():
        with refusals_into(form):
            if job is None:
                return redirect(f"{request.path}?job={request_candidates(index=index, key=key, by=request.user).pk}")
            answers = [
                Answer(unit, [key, *(each.key for each in topics if tree.is_fileable(each))], seen=seen)
                for unit, topics in rows
                if (seen := request.POST.get(f"unit-{unit.pk}"))
            ]
            record_batch(index=index, expert=request.user, answers=answers, token=form.cleaned_data["token"])
            said = ngettext(
                '%(count)d article was filed under "%(topic)s" too.',
                '%(count)d articles were filed under "%(topic)s" too.',
                len(answers),
            )
            messages.success(request, said % {"count": len(answers), "topic": topic})
            return redirect(request.get_full_path())
    shown = [(unit, topics, f"unit-{unit.pk}" in request.POST) for unit, topics in rows if topic not in topics]
    context = {"tab": "topics", "tree": tree, "topic": topic, "job": job, "form": form, "rows": shown}
    return render(request, "tree/candidates.html", tabs(index) | context)


def _topics(tree: Tree, unit: Unit) -> list[Topic]:
    return current_topics(tree, unit.decision.topics) if unit.decision else []
