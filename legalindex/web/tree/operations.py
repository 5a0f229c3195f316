"""A page for each kind of edit. It shows what the edit would affect, and makes the edit when the form is posted."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from legalindex.accounts.models import Role
from legalindex.indexing.filing.tree_edits import Preview, affected_units, edit_tree, preview_edit
from legalindex.learning.tree_health import better_homes, what_if
from legalindex.topics import edits, log
from legalindex.topics.changes import Change
from legalindex.topics.models import Action, Index, Topic, TopicEdit
from legalindex.topics.tree import Tree, tree_of
from legalindex.web.access import SignedInRequest, for_index
from legalindex.web.forms import refusals_into
from legalindex.web.paging import page_of
from legalindex.web.reader.asked import topic_or_404
from legalindex.web.tree.editor import FOUND, editor_page
from legalindex.web.tree.forms import NewTopicForm, SplitForm, TopicForm

_TEXTS_LISTED = 50
# Placeholders for the preview, before the names are typed. What an edit affects does not depend on them.
UNNAMED = [{"label": "\ufffc1"}, {"label": "\ufffc2"}]
LISTED = 12


@for_index(Role.ADMIN)
def add(request: SignedInRequest, index: Index, key: str | None = None) -> HttpResponse:
    form = NewTopicForm(request.POST or None, initial=request.GET.dict())
    return operate(request, key, "add", partial(edits.add, parent=key), form, unfilled=UNNAMED[0])


@for_index(Role.ADMIN)
def change(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    tree = tree_of(index)
    form = TopicForm(request.POST or None, tree=tree, topic=topic_or_404(tree, key))

    def plan(latest: Tree, **fields: Any) -> Change:
        try:
            return edits.change(latest, key=key, **fields)
        except edits.Overtaken:
            form.catch_up()
            raise

    return operate(request, key, "change", plan, form)


@for_index(Role.ADMIN)
def link(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    if "to" not in request.GET:
        return _choose(request, key, "link")

    def plan(tree: Tree) -> Change:
        return edits.change(tree, key=key, see_also=[*edits.live_topic(tree, key).see_also, request.GET["to"]])

    return operate(request, key, "link", plan)


@for_index(Role.ADMIN)
def move(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    """Under the topic `to` (empty for the top), or just `before` or `after` another."""
    given = request.GET
    if "to" in given:
        return operate(request, key, "move", partial(edits.change, key=key, parent=given["to"] or None))
    if beside := given.get("before") or given.get("after"):
        return operate(request, key, "move", partial(edits.place, key=key, beside=beside, after="after" in given))
    return _choose(request, key, "move")


@for_index(Role.ADMIN)
@require_POST
def reorder(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    """One place up or down. It affects nothing else, so it needs no preview."""

    def plan(tree: Tree) -> Change:
        topic = edits.live_topic(tree, key)
        place = tree.children(tree.parent(topic)).index(topic) + (-1 if "up" in request.POST else 1)
        return edits.change(tree, key=key, position=max(place, 0))

    return operate(request, key, "move", plan)


@for_index(Role.ADMIN)
def merge(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    if "to" not in request.GET:
        return _choose(request, key, "merge")
    return operate(request, key, "merge", partial(edits.merge, key=key, into=request.GET["to"]))


@for_index(Role.ADMIN)
def split(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    form = SplitForm(request.POST or None, initial=request.GET.dict())
    return operate(request, key, "split", partial(edits.split, key=key), form, unfilled={"parts": UNNAMED})


@for_index(Role.ADMIN)
def dissolve(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    tree = tree_of(index)
    homes = better_homes(tree, topic_or_404(tree, key))
    spread = "spread" in request.GET
    plan = partial(edits.dissolve, key=key, homes=homes if spread else None)
    return operate(request, key, "dissolve", plan, context={"can_spread": bool(homes), "spread": spread})


@for_index(Role.ADMIN)
def retire(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    return operate(request, key, "retire", partial(edits.retire, key=key))


@for_index(Role.ADMIN)
def restore(request: SignedInRequest, index: Index, key: str) -> HttpResponse:
    return operate(request, key, "restore", partial(edits.restore, key=key))


@for_index(Role.ADMIN)
def undo(request: SignedInRequest, index: Index, edit_id: int) -> HttpResponse:
    edit = get_object_or_404(index.topic_edits.defer("changes"), pk=edit_id)
    return operate(request, edit.topic_key or None, "undo", partial(log.undo, edit_id=edit.pk), context={"edit": edit})


def operate(
    request: SignedInRequest,
    key: str | None,
    name: str,
    plan: Callable[..., Change],
    form: forms.Form | None = None,
    *,
    unfilled: dict[str, Any] | None = None,
    context: dict[str, Any] | None = None,
    perform: Callable[..., TopicEdit] | None = None,
) -> HttpResponse:
    """`plan` takes the tree and the form's fields; for the preview, it takes `unfilled` in their place."""
    index = request.index
    topic = None if key is None else topic_or_404(tree_of(index), key)
    form = form or forms.Form({} if request.method == "POST" else None)
    if form.is_valid():
        with refusals_into(form):
            if perform:
                return _done(request, topic, perform(**form.cleaned_data))
            edit = edit_tree(index=index, plan=partial(plan, **form.cleaned_data), by=request.user)
            return _done(request, topic, edit)
    other = tree_of(index).by_key.get(request.GET.get("to", ""))
    context = {"name": name, "form": form, "other": other, **(context or {})}
    try:
        context |= _effects(preview_edit(index=index, plan=partial(plan, **(unfilled or {}))))
    except log.DependedOn as refusal:
        context["in_the_way"] = refusal.edits
    except ValidationError as refusal:
        context["refusal"] = " ".join(refusal.messages)
    return editor_page(request, "tree/operation.html", topic, context)


def _done(request: SignedInRequest, topic: Topic | None, edit: TopicEdit | None) -> HttpResponse:
    slug, tree = request.index.slug, tree_of(request.index)
    if edit is None:
        messages.info(request, _("There was nothing to change."))
    if shown := tree.by_key.get(edit.topic_key) if edit else topic:
        shown = tree.successor(shown) or shown
    address = reverse("edit-topic", args=[slug, shown.key]) if shown else reverse("tree", args=[slug])
    return redirect(f"{address}?done={edit.pk}" if edit else address)


def _effects(preview: Preview) -> dict[str, Any]:
    before, after = preview.before, preview.after
    known = [(before.by_key[key], after.by_key[key]) for key in preview.changes if key in before.by_key]
    moved = [(new, after.parent(new)) for old, new in known if new.is_live and old.parent_id != new.parent_id]
    retired = [new for old, new in known if old.is_live and new.state == Topic.State.RETIRED]
    restored = [new for old, new in known if new.is_live and not old.is_live]
    merged = [(new, after.successor(new)) for old, new in known if old.is_live and new.merged_into_id]
    withdrawn = merged if preview.change.undoes else []
    regroups = preview.change.action in (Action.MERGE, Action.MOVE, Action.DISSOLVE)
    return {
        "preview": preview,
        "affected": affected_units(preview, _TEXTS_LISTED),
        "more_affected": max(len(preview.affected) - _TEXTS_LISTED, 0),
        "moved": moved[:LISTED],
        "more_moved": max(len(moved) - LISTED, 0),
        "retired": len(retired),
        "restored": len(restored),
        "restored_named": restored[:LISTED],
        "withdrawn": withdrawn[:LISTED],
        "regroups": regroups,
        "estimates": what_if(before, after) if regroups else None,
    }


def _choose(request: SignedInRequest, key: str, name: str) -> HttpResponse:
    """The page for choosing the other topic of a move, merge or link. Before a search it lists the likeliest."""
    tree = tree_of(request.index)
    topic, query = topic_or_404(tree, key), request.GET.get("q", "")[:200]
    parent = tree.parent(topic)
    nearby = tree.children(tree.parent(parent) if parent and name == "move" else parent)
    excluded = {topic.id} if name == "link" else {topic.id, *(below.id for below in tree.below(topic))}
    if parent and name == "move":
        excluded.add(parent.id)
    choices = [other for other in (tree.search(query) if query.strip() else nearby) if other.id not in excluded]
    context = {"name": name, "query": query, "page": page_of(request, choices, FOUND)}
    return editor_page(request, "tree/choose.html", topic, context)
