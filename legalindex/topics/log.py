"""Reading a tree's log, and taking an entry back."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from legalindex.topics.changes import Change, Fields, value_of
from legalindex.topics.models import Action, Index, Topic, TopicEdit
from legalindex.topics.tree import Tree


def edits_of(index: Index) -> QuerySet[TopicEdit]:
    """Newest first."""
    return index.topic_edits.select_related("made_by", "undone_by").defer("undone_by__changes").order_by("-pk")


def undo(tree: Tree, *, edit_id: int) -> Change:
    """Any entry can be taken back, an undo too, unless that would overwrite a later edit."""
    edit = edits_of(tree.index).get(pk=edit_id)
    if hasattr(edit, "undone_by"):
        return Change(Action.UNDO, {})
    topics: dict[str, Fields] = {}
    for key, difference in edit.changes.items():
        topic, before, after = tree.by_key[key], difference["before"], difference["after"]
        if before is None:
            topics[key] = _withdrawn(tree, topic, edit)
        else:
            topics[key] = {name: _reverted(tree, topic, name, before[name], after[name]) for name in after}
    names = {"action": edit.action, **edit.names}
    if edit.action == Action.UNDO:
        names["redone"] = "" if names.get("redone") else "yes"
    return Change(Action.UNDO, topics, edit.topic_key, names, undoes=edit)


def _reverted(tree: Tree, topic: Topic, name: str, before: Any, after: Any) -> Any:
    now = value_of(tree, topic, name)
    # A place among siblings shifts with every reordering, and is no reason to refuse.
    if now in (before, after) or name == "position":
        return before
    if isinstance(now, list):
        kept = [entry for entry in now if entry in before or entry not in after]
        return kept + [entry for entry in before if entry not in after and entry not in now]
    raise ValidationError(_('"%s" has been changed again since. Undo that later change first.') % topic)


def _withdrawn(tree: Tree, topic: Topic, edit: TopicEdit) -> Fields:
    """A new topic may have filings by now. Where its parent is a leaf again, they return there."""
    parent = tree.parent(topic)
    if not topic.is_live:
        return {}
    if parent and not _is_new(parent, edit) and all(_is_new(child, edit) for child in tree.children(parent)):
        return {"state": Topic.State.MERGED.value, "merged_into": parent.key}
    return {"state": Topic.State.RETIRED.value}


def _is_new(topic: Topic, edit: TopicEdit) -> bool:
    return topic.key in edit.changes and edit.changes[topic.key]["before"] is None
