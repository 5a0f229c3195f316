"""Reading a tree's log, and taking an entry back. An undo follows the record, and never how things stand now."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from legalindex.topics.changes import Change, Fields, value_of
from legalindex.topics.dependencies import dependents
from legalindex.topics.models import Action, Index, Topic, TopicEdit
from legalindex.topics.tree import Tree

MOST_NAMED = 10


class DependedOn(ValidationError):
    """An undo is refused until `edits` are undone, in that order."""

    def __init__(self, edits: list[TopicEdit]) -> None:
        named = [str(edit) for edit in edits[:MOST_NAMED]] + ["…"] * (len(edits) > MOST_NAMED)
        super().__init__(_("Later changes depend on this one. Undo them first: %s.") % " · ".join(named))
        self.edits = edits


def edits_of(index: Index) -> QuerySet[TopicEdit]:
    """Newest first."""
    return index.topic_edits.select_related("made_by", "undone_by").defer("undone_by__changes").order_by("-pk")


def edits_since(tree: Tree, edit: TopicEdit) -> list[TopicEdit]:
    """The later entries that still count, newest first. One that was undone and its undo cancel each other."""
    standing: dict[int | None, TopicEdit] = {}
    for later in _entries(tree).filter(pk__gt=edit.pk).order_by("pk"):
        if standing.pop(later.undoes_id, None) is None:
            standing[later.pk] = later
    return list(standing.values())[::-1]


def removal_of(tree: Tree, key: str) -> TopicEdit | None:
    """The entry by which a merged or retired topic last left the tree."""
    entries = _entries(tree).order_by("-pk").iterator(chunk_size=50)
    return next((edit for edit in entries if "state" in edit.changes.get(key, {}).get("after", ())), None)


def undo(tree: Tree, *, edit_id: int) -> Change:
    """Any entry can be taken back, an undo too, unless later ones depend on it."""
    edit = edits_of(tree.index).get(pk=edit_id)
    if hasattr(edit, "undone_by"):
        return Change(Action.UNDO, {})
    first, redoing = edit, False
    while first.undoes:
        first, redoing = first.undoes, not redoing
    # An edit that was redone counts from when it was first made.
    if in_the_way := dependents(tree, edit, edits_since(tree, edit if redoing else first)):
        raise DependedOn(in_the_way)
    topics: dict[str, Fields] = {
        key: {name: _reverted(value_of(tree, tree.by_key[key], name), old, d["after"][name]) for name, old in before}
        for key, d in edit.changes.items()
        if (before := (d["before"] or {}).items())
    }
    if not redoing:
        topics |= _withdrawn(first)
    names = {"action": first.action, **first.names} | ({"redone": "yes"} if redoing else {})
    return Change(Action.UNDO, topics, edit.topic_key, names, undoes=edit)


def _entries(tree: Tree) -> QuerySet[TopicEdit]:
    return TopicEdit.objects.filter(index=tree.index)


def _reverted(now: Any, before: Any, after: Any) -> Any:
    """A list keeps the entries that other edits have added since, and stays without those that they removed."""
    if now == after or not isinstance(now, list):
        return before
    entries = [entry for entry in now if entry in before or entry not in after]
    for place, entry in enumerate(before):
        if entry not in after and entry not in entries:
            entries.insert(place, entry)
    return entries


def _withdrawn(edit: TopicEdit) -> dict[str, Fields]:
    """The topics that an edit added may have filings by now. Those go to the topic under which it added them."""
    parents = {key: d["after"].get("parent") for key, d in edit.changes.items() if d["before"] is None}
    topics = {}
    for key, home in parents.items():
        while home in parents:
            home = parents[home]
        topics[key] = {"state": (Topic.State.MERGED if home else Topic.State.RETIRED).value, "merged_into": home}
    return topics
