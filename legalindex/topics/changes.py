"""The one way in which a tree is changed: a `Change` is compared with the tree, checked, written and logged."""

import copy
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.words import fold
from legalindex.accounts.models import User
from legalindex.formats.limits import MAX_TOPIC_DEPTH
from legalindex.topics.models import Action, Topic, TopicEdit
from legalindex.topics.tree import Tree

# Far more than a reader can follow; it bounds every walk up the tree.
DEEPEST = MAX_TOPIC_DEPTH
LINKS = ("parent", "merged_into")
# The fields that say where in the tree a topic stands, and under which names.
PLACE = frozenset({"parent", "state", "label", "labels"})

Fields = dict[str, Any]
Differences = dict[str, dict[str, Any]]


@dataclass(frozen=True)
class Change:
    action: Action
    # New values, by topic key. `parent` and `merged_into` are keys too. A key that the tree lacks is a new topic.
    topics: Mapping[str, Fields]
    # What the log says about it: see `TopicEdit`.
    topic_key: str = ""
    names: Mapping[str, str] = field(default_factory=dict)
    undoes: TopicEdit | None = None
    # What an admin might expect of it, but it does not do. The preview says so.
    warnings: Sequence[str] = ()


def value_of(tree: Tree, topic: Topic, name: str) -> Any:
    if name in LINKS:
        other = getattr(topic, f"{name}_id")
        return tree.by_id[other].key if other else None
    if name == "divided_at":
        return topic.divided_at and topic.divided_at.isoformat()
    return getattr(topic, name)


def names_of(label: str, labels: Mapping[str, str]) -> set[tuple[str, str]]:
    """A topic's name in each language, in the form in which siblings' names are compared."""
    return {(language, " ".join(fold(name).split())) for language, name in [("", label), *labels.items()]}


def differences(tree: Tree, change: Change) -> Differences:
    """What the change would really alter, in the form that the log keeps."""
    found: Differences = {}
    for key, fields in change.topics.items():
        fields = {name: list(value) if isinstance(value, tuple) else value for name, value in fields.items()}
        if (topic := tree.by_key.get(key)) is None:
            found[key] = {"before": None, "after": fields}
        elif after := {name: value for name, value in fields.items() if value != value_of(tree, topic, name)}:
            found[key] = {"before": {name: value_of(tree, topic, name) for name in after}, "after": after}
    return found


def tree_after(tree: Tree, change: Change) -> Tree:
    """The tree as it would be, with negative ids for new topics. Refuses whatever would not be a tree."""
    return _checked_tree(tree, change, _with_divisions(tree, change))


def apply_change(tree: Tree, change: Change, *, by: User | None) -> TopicEdit | None:
    """Call it inside `editing_tree`. None if the tree already is as the change would have it."""
    changes = _with_divisions(tree, change)
    if not changes and not change.undoes:
        return None
    after = _checked_tree(tree, change, changes)
    _write([topic for topic in after.by_id.values() if topic is not tree.by_id.get(topic.id)])
    return TopicEdit.objects.create(
        index=tree.index,
        action=change.action,
        topic_key=change.topic_key,
        names=dict(change.names),
        changes=changes,
        undoes=change.undoes,
        made_by=by,
    )


def _with_divisions(tree: Tree, change: Change) -> Differences:
    """The differences, with the time at which each leaf becomes a branch. An undo puts back the time in the log."""
    changes = differences(tree, change)
    if change.undoes:
        return changes
    now = timezone.now().isoformat()
    for key, difference in list(changes.items()):
        topic, after = tree.by_key.get(key), difference["after"]
        stands = {name: value_of(tree, topic, name) for name in ("parent", "state")} if topic else {}
        stands |= after
        parent = tree.by_key.get(stands.get("parent") or "")
        if stands.get("state", "live") == "live" and parent and parent.is_live and not tree.children(parent):
            divided = changes.setdefault(parent.key, {"before": {}, "after": {}})
            divided["before"]["divided_at"] = value_of(tree, parent, "divided_at")
            divided["after"]["divided_at"] = now
    return changes


def _checked_tree(tree: Tree, change: Change, changes: Differences) -> Tree:
    touched = {
        key: copy.copy(tree.by_key[key]) if key in tree.by_key else Topic(id=-number, index=tree.index, key=key)
        for number, key in enumerate(changes, 1)
    }
    by_key = tree.by_key | touched
    for key, topic in touched.items():
        for name, value in changes[key]["after"].items():
            if name == "divided_at":
                topic.divided_at = value and datetime.fromisoformat(value)
            elif name not in LINKS:
                setattr(topic, name, value)
            elif value is None or value in by_key:
                setattr(topic, f"{name}_id", by_key[value].id if value is not None else None)
            else:
                raise ValidationError(_('This index has no topic "%s". Nothing was changed.') % value)
    after = Tree(tree.index, by_key.values())
    reshaped = [topic for key, topic in touched.items() if {*LINKS, "state"} & set(changes[key]["after"])]
    for topic in reshaped:
        _check_links(after, topic)
    if reshaped:
        _check_depth(after)
    # A file is taken as it is. An undo brings back only namesakes that were there before: see `dependencies.py`.
    if change.action not in (Action.IMPORT, Action.UNDO):
        placed = [topic for key, topic in touched.items() if topic.is_live and PLACE & set(changes[key]["after"])]
        _check_names(tree, after, placed, change.action)
    return after


def _check_names(before: Tree, after: Tree, placed: list[Topic], action: Action) -> None:
    """No two siblings get one name, unless they shared it already. So a double click cannot add a topic twice."""
    holders = defaultdict(list)
    for parent in {after.parent(topic) for topic in placed}:
        for sibling in after.children(parent):
            for name in names_of(sibling.label, sibling.labels):
                holders[sibling.parent_id, name].append(sibling)
    for topic in placed:
        for name in sorted(names_of(topic.label, topic.labels)):
            for other in holders[topic.parent_id, name]:
                if other is not topic and not _shared(before, topic, other, name):
                    raise _namesakes(before, topic, other, name[0], action)


def _shared(tree: Tree, topic: Topic, other: Topic, name: tuple[str, str]) -> bool:
    pair = [old for each in (topic, other) if (old := tree.by_key.get(each.key)) and old.is_live]
    parents = [each.parent_id for each in pair if name in names_of(each.label, each.labels)]
    return len(parents) == 2 and parents[0] == parents[1]


def _namesakes(before: Tree, topic: Topic, other: Topic, language: str, action: Action) -> ValidationError:
    name = other.labels.get(language, other.label)
    if action in (Action.MERGE, Action.DISSOLVE, Action.MOVE):
        refusal = _(
            'Two topics called "%(name)s" would stand side by side. '
            'First merge "%(topic)s" into "%(other)s", or rename one of them.'
        )
        first, second = (before.path(before.by_key[each.key]) for each in (topic, other))
        return ValidationError(refusal % {"name": name, "topic": first, "other": second})
    if action == Action.RESTORE:
        return ValidationError(_('There already is a topic "%s" in this place. Rename or move that one first.') % name)
    return ValidationError(_('There already is a topic "%s" in this place. Choose another name.') % name)


def _check_links(tree: Tree, topic: Topic) -> None:
    for link, refusal in (
        ("parent_id", _('"%(topic)s" cannot go under "%(other)s", which is part of it (%(loop)s).')),
        ("merged_into_id", _('"%(topic)s" cannot be merged into "%(other)s", which leads back to it (%(loop)s).')),
    ):
        chain = {topic.id: topic}
        step = getattr(topic, link)
        while step and step not in chain:
            chain[step] = tree.by_id[step]
            step = getattr(chain[step], link)
            if link == "parent_id" and len(chain) > 10 * DEEPEST:
                raise _too_deep(topic)
        if step == topic.id:
            loop = [topic, *list(chain.values())[:0:-1]]
            raise ValidationError(refusal % {"topic": topic, "other": loop[-1], "loop": " › ".join(map(str, loop))})
    parent = tree.parent(topic)
    if topic.is_live and parent and not parent.is_live:
        refusal = _('"%(topic)s" cannot go under "%(parent)s", which is no longer in use. Restore that topic first.')
        raise ValidationError(refusal % {"topic": topic, "parent": parent})
    if not topic.is_live and (children := tree.children(topic)):
        refusal = _('"%(topic)s" still has the subtopic "%(child)s". Move or retire that one first.')
        raise ValidationError(refusal % {"topic": topic, "child": children[0]})


def _check_depth(tree: Tree) -> None:
    level = tree.children()
    for _level in range(DEEPEST):
        level = [child for topic in level for child in tree.children(topic)]
    if level:
        raise _too_deep(level[0])


def _too_deep(topic: Topic) -> ValidationError:
    refusal = _('A tree can have at most %(levels)d levels, and "%(topic)s" would lie deeper. Nothing was changed.')
    return ValidationError(refusal % {"levels": DEEPEST, "topic": topic})


def _write(topics: list[Topic]) -> None:
    """New topics go in first and get their links afterwards, since they may name each other."""
    new = [topic for topic in topics if topic.id < 0]
    created = Topic.objects.bulk_create(Topic(index_id=topic.index_id, key=topic.key) for topic in new)
    ids: dict[Any, Any] = {topic.id: row.id for topic, row in zip(new, created, strict=True)}
    for topic in topics:
        topic.id, topic.parent_id, topic.merged_into_id = (
            ids.get(pk, pk) for pk in (topic.id, topic.parent_id, topic.merged_into_id)
        )
    fields = [column.name for column in Topic._meta.concrete_fields if column.name not in ("id", "index", "key")]
    Topic.objects.bulk_create(
        topics, update_conflicts=True, unique_fields=["id"], update_fields=fields, batch_size=1000
    )
