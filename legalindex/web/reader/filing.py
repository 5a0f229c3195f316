"""Filing the ticked results of a search under a topic, and undoing that."""

import re
import uuid
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, QueryDict
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role
from legalindex.indexing.filing.adding import Added, add_topic
from legalindex.indexing.filing.undoing import undo_batch
from legalindex.search.filing import units_of
from legalindex.search.queries import Result, Search
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of
from legalindex.web.access import Request, SignedInRequest, for_index
from legalindex.web.forms import refusals_as_messages
from legalindex.web.reader.asked import parameter

# What the search page is told about the last step, in its address.
OUTCOME = "filed", "ticked", "under"


class FilingForm(forms.Form):
    token = forms.UUIDField()
    topic = forms.CharField(strip=False)


def filing_context(request: Request, index: Index, search: Search, results: list[Result]) -> dict[str, Any]:
    tree = tree_of(index)
    try:
        filed = uuid.UUID(parameter(request, "filed"))
    except ValueError:
        filed = None
    return {
        "index": index,
        "token": uuid.uuid4(),
        "units": units_of(index, results),
        "likely": [each.topic for each in search.topics if tree.is_fileable(each.topic)],
        "topics": [(topic.key, tree.path(topic)) for topic in tree.below() if tree.is_fileable(topic)],
        "ticked": request.GET.getlist("ticked"),
        "under": parameter(request, "under"),
        "filed": filed,
    }


@for_index(Role.EXPERT)
@require_POST
def file_results(request: SignedInRequest, index: Index) -> HttpResponse:
    form = FilingForm(request.POST)
    ticked = {name.removeprefix("unit-"): revision for name, revision in request.POST.items() if _is_tick(name)}
    with refusals_as_messages(request):
        if not form.is_valid():
            raise ValidationError(_("Choose a topic. Nothing was saved."))
        key, token = form.cleaned_data["topic"], form.cleaned_data["token"]
        seen = {int(pk): str(revision) for pk, revision in ticked.items()}
        added = add_topic(index=index, key=key, seen=seen, expert=request.user, token=token)
        messages.success(request, _outcome(str(tree_of(index).standing_for(key)), added))
        return _back(request, under=[key], filed=[str(token)] if added.decisions else [])
    return _back(request, under=request.POST.getlist("topic"), ticked=list(ticked))


@for_index(Role.EXPERT)
@require_POST
def undo_filing(request: SignedInRequest, index: Index, batch: uuid.UUID) -> HttpResponse:
    get_object_or_404(request.user.decisions.filter(batch=batch, unit__index=index)[:1])
    with refusals_as_messages(request):
        if undone := undo_batch(index=index, batch=batch, expert=request.user):
            messages.success(request, ngettext("Undid %d decision.", "Undid %d decisions.", len(undone)) % len(undone))
        else:
            messages.info(request, _("This step was undone already, so nothing changed."))
    return _back(request)


def _is_tick(name: str) -> bool:
    return re.fullmatch("unit-[0-9]{1,15}", name) is not None


def _back(request: Request, **outcome: list[str]) -> HttpResponse:
    """To the search from which the form was sent, which its address repeats."""
    asked = QueryDict(request.GET.urlencode(), mutable=True)
    for name in OUTCOME:
        asked.setlist(name, outcome.get(name, []))
    return redirect(f"{reverse('search')}?{asked.urlencode()}")


def _outcome(topic: str, added: Added) -> str:
    if not added.decisions:
        return _('All of these were filed under "%s" already.') % topic
    filed = sum(decision.binding for decision in added.decisions)
    sentences = []
    if filed:
        sentence = ngettext(
            '%(count)d result was filed under "%(topic)s".', '%(count)d results were filed under "%(topic)s".', filed
        )
        sentences.append(sentence % {"count": filed, "topic": topic})
    if waiting := len(added.decisions) - filed:
        sentence = ngettext("%d waits for a second expert.", "%d wait for a second expert.", waiting)
        sentences.append(sentence % waiting)
    sentences += [_('It took the place of "%s", of which it is a part.') % each for each in added.replaced]
    return " ".join(sentences)
