"""The guided round: one topic at a time, with a few texts that may belong to it."""

import re
import uuid
from contextlib import suppress

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.http import urlencode
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role
from legalindex.indexing.filing.retraining import TRAIN
from legalindex.indexing.filing.texts import text_of
from legalindex.jobs.queries import latest_job
from legalindex.learning.teaching import (
    Taught,
    key_words_for,
    likely_units,
    teach_topic,
    topics_to_teach,
    undo_teaching,
    untaught_topics,
)
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import Tree, tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.forms import refusals_as_messages, refusals_into
from legalindex.web.reader.asked import number_in, topic_or_404
from legalindex.web.tree.editor import poll_answer

_TICKED_UNIT = re.compile(r"unit-([0-9]{1,18})")


class TeachingForm(forms.Form):
    token = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)


@for_index(Role.EXPERT)
def begin(request: SignedInRequest, index: Index) -> HttpResponse:
    """Leads to the first topic that has nothing filed (past the topic `?after=`), or else to the round's end."""
    tree = tree_of(index)
    if left := untaught_topics(tree, tree.by_key.get(request.GET.get("after", ""))):
        return redirect(f"{reverse('teach-topic', args=[index.slug, left[0].key])}?{request.GET.urlencode()}")
    context = {"index": index, "has_topics": bool(tree.children()), "skipped": len(untaught_topics(tree))}
    return render(request, "first_hour/taught.html", context | {"undo": _undo_address(request, tree)})


@for_index(Role.EXPERT)
@never_cache
def teach(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    tree, training = tree_of(index), latest_job(TRAIN, index.pk)
    topic, topics = topic_or_404(tree, key), topics_to_teach(tree)
    if request.htmx:
        return poll_answer(request, training if training and training.is_under_way else None)
    form = TeachingForm(request.POST or None)
    if form.is_valid():
        ticks = ((_TICKED_UNIT.fullmatch(name), revision) for name, revision in request.POST.dict().items())
        seen = {int(name[1]): str(revision) for name, revision in ticks if name}
        token, words = form.cleaned_data["token"], request.POST.getlist("words")
        with refusals_into(form):
            taught = teach_topic(index=index, key=key, seen=seen, words=words, expert=request.user, token=token)
            messages.success(request, _outcome(topic, taught))
            done = {"after": key, "batch": token} | ({"edit": taught.edit.pk} if taught.edit else {})
            return redirect(f"{reverse('teach', args=[index.slug])}?{urlencode(done)}")
    elif topic not in topics:
        return redirect("teach", index.slug)
    units = likely_units(tree, topic)
    words = key_words_for(tree, topic, units) if units and request.role >= Role.ADMIN else []
    context = {
        "index": index,
        "tree": tree,
        "topic": topic,
        "number": topics.index(topic) + 1 if topic in topics else 0,
        "total": len(topics),
        "form": form,
        # A refused form is drawn again with a new token, since the old one may be what was refused.
        "token": uuid.uuid4(),
        "units": [(unit, text_of(unit), f"unit-{unit.pk}" in request.POST) for unit in units],
        "words": [(word, word in request.POST.getlist("words")) for word in words],
        "job": training if training and training.is_under_way and not units else None,
        "undo": _undo_address(request, tree),
    }
    return render(request, "first_hour/teach.html", context)


@for_index(Role.EXPERT)
@require_POST
def undo(request: SignedInRequest, index: Index, key: str, batch: uuid.UUID) -> HttpResponse:
    edit = index.topic_edits.filter(pk=number_in(request, "edit"), topic_key=key, made_by=request.user).first()
    with refusals_as_messages(request):
        undo_teaching(index=index, token=batch, edit=edit, expert=request.user)
        messages.success(request, _("Undone: %s") % topic_or_404(tree_of(index), key))
    return redirect("teach-topic", index.slug, key)


def _outcome(topic: Topic, taught: Taught) -> str:
    filed = sum(decision.binding for decision in taught.decisions)
    parts = [_('Filed under "%(topic)s": %(count)d.') % {"topic": topic, "count": filed}]
    if waiting := len(taught.decisions) - filed:
        parts.append(_("Waiting for a colleague's second answer: %d.") % waiting)
    if taught.edit:
        parts.append(_("The key words were added to its scope note."))
    return " ".join(parts)


def _undo_address(request: SignedInRequest, tree: Tree) -> str:
    """Of the step that led to this page, if one did."""
    with suppress(KeyError, ValueError):
        arguments = [tree.index.slug, tree.by_key[request.GET["after"]].key, uuid.UUID(request.GET["batch"])]
        return f"{reverse('undo-teaching', args=arguments)}?edit={number_in(request, 'edit')}"
    return ""
