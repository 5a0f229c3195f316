"""Asking for a drafted tree or choosing a starter tree, and going through its topics before any is stored."""

from typing import Any

from django import forms
from django.conf import settings
from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _

from classifier.words import fold
from legalindex.accounts.models import Role
from legalindex.administration.indexes import has_legislation
from legalindex.importing.proposed_trees import (
    ProposedTree,
    TopicChoice,
    drafted_tree,
    import_proposed,
    starter_language,
    starter_tree,
)
from legalindex.indexing.filing.units import find_units
from legalindex.jobs.models import Job
from legalindex.jobs.queries import jobs_of, latest_job
from legalindex.learning.drafting import DRAFT_TREE, MOST_REVIEWED, request_draft
from legalindex.topics.models import Index
from legalindex.topics.starters import LANGUAGES, STARTERS, starter
from legalindex.topics.tree import tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.forms import refusals_into
from legalindex.web.tree.editor import poll_answer, tabs


class DraftForm(forms.Form):
    leaves = forms.IntegerField(
        label=_("How many topics, at most?"),
        help_text=_("Leave this empty for a number that suits the amount of text."),
        required=False,
        min_value=1,
        max_value=MOST_REVIEWED,
    )


@for_index(Role.ADMIN)
def start(request: SignedInRequest, index: Index) -> HttpResponse:
    form = DraftForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusals_into(form):
            job = request_draft(index=index, by=request.user, **form.cleaned_data)
            return redirect("review-draft", index.slug, job.pk)
    language = starter_language(index)
    context = {
        "form": form,
        "has_legislation": has_legislation(index),
        "latest": latest_job(DRAFT_TREE, index.pk),
        "starters": [starter(name, language) for name in STARTERS],
    }
    return render(request, "first_hour/start.html", tabs(index) | context)


@for_index(Role.ADMIN)
def review_draft(request: SignedInRequest, index: Index, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs_of(DRAFT_TREE, index.pk), pk=job_id)
    if request.htmx:
        return poll_answer(request, job)
    if job.state != Job.State.DONE:
        return render(request, "first_hour/drafting.html", tabs(index) | {"job": job})
    return _review(request, drafted_tree(index, job), {"notes": job.result["messages"]})


@for_index(Role.ADMIN)
def review_starter(request: SignedInRequest, index: Index, starter: str) -> HttpResponse:
    language = request.GET.get("language") or starter_language(index)
    if starter not in STARTERS or language not in LANGUAGES:
        raise Http404
    languages = [(code, name) for code, name in settings.LANGUAGES if code in LANGUAGES and code != language]
    return _review(request, starter_tree(starter, language), {"other_languages": languages})


def _review(request: SignedInRequest, proposed: ProposedTree, context: dict[str, Any]) -> HttpResponse:
    index, rows = request.index, _rows(request, proposed)
    form = forms.Form({} if request.method == "POST" else None)
    if form.is_valid():
        with refusals_into(form):
            outcome = import_proposed(index=index, proposed=proposed, choices=_choices(rows), by=request.user)
            messages.success(request, outcome.messages[0])
            return redirect("teach" if has_legislation(index) else "tree", index.slug)
    branches = [(row, [leaf for leaf in rows if leaf["parent"] == row["id"]]) for row in rows if not row["parent"]]
    context |= {"offered": proposed, "form": form, "branches": branches}
    return render(request, "first_hour/review.html", tabs(index) | context)


def _rows(request: SignedInRequest, proposed: ProposedTree) -> list[dict[str, Any]]:
    """Each topic with its sample units and the state of its fields. One that the tree has already comes unticked."""
    existing = {fold(topic.label) for topic in tree_of(request.index).below()}
    wanted = [(each["code"], each["article"], "") for line in proposed.topics for each in line.get("samples", ())]
    units = dict(zip(wanted, find_units(request.index, wanted), strict=True))
    prefetch_related_objects(list(filter(None, units.values())), "placement__wording", "placement__code")
    rows = []
    for line in proposed.topics:
        exists = fold(line["label"]) in existing
        samples = [units[each["code"], each["article"], ""] for each in line.get("samples", ())]
        fields = {
            "keep": not (exists and line["parent"]),
            "name": line["label"],
            "note": line["description"],
            "merge": "",
        }
        if request.method == "POST":
            fields = {name: request.POST.get(f"{name}-{line['id']}", "") for name in fields}
        rows.append(line | fields | {"exists": exists, "samples": list(filter(None, samples))})
    return rows


def _choices(rows: list[dict[str, Any]]) -> dict[str, TopicChoice]:
    """The topic to merge into is typed by its name: the new one, or else the one that was proposed."""

    def target(row: dict[str, Any]) -> str | None:
        if not (typed := row["merge"].strip()):
            return None
        peers = [other for other in rows if other is not row and bool(other["parent"]) == bool(row["parent"])]
        named = (peer["id"] for name in ("name", "label") for peer in peers if fold(peer[name].strip()) == fold(typed))
        return next(named, typed)

    return {row["id"]: TopicChoice(row["name"], row["note"], not row["keep"], target(row)) for row in rows}
