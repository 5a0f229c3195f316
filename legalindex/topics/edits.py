"""Each kind of edit, as the `Change` that it makes to a tree. Nothing is written here, so any can be previewed.

Topics are named by key, and looked up in the tree that the caller holds, which may be newer than an admin's page.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from itertools import count

from django.core.exceptions import ValidationError
from django.utils.text import slugify
from django.utils.translation import gettext as _

from classifier.words import fold
from legalindex.topics.changes import Change, Fields, value_of
from legalindex.topics.log import edits_since, removal_of
from legalindex.topics.models import Action, Topic
from legalindex.topics.tree import Tree

LONGEST_LABEL = 1000
LONGEST_DESCRIPTION = 20_000
MOST_NAMES = 200
_LANGUAGE = re.compile(r"[A-Za-z]{2,3}")

LIVE, MERGED, RETIRED = (state.value for state in Topic.State)
_WHEREABOUTS = ("parent", "position", "state", "merged_into")


class Overtaken(ValidationError):
    """Somebody else altered a field after the admin's form was drawn."""


def add(tree: Tree, *, label: str, parent: str | None = None, key: str = "", **fields: object) -> Change:
    above = _live_or_top(tree, parent)
    if key in tree.by_key:
        raise ValidationError(_('The id "%(key)s" belongs to "%(topic)s".') % {"key": key, "topic": tree.by_key[key]})
    key = key or free_key(label, tree.by_key)
    new = _checked(tree, key, {"label": label, **fields}) | {"parent": parent, "position": _end(tree, above)}
    return Change(Action.ADD, {key: new}, key, {"topic": label, "other": above.label if above else ""})


def change(tree: Tree, *, key: str, seen: Mapping[str, object] | None = None, **fields: object) -> Change:
    """Set some fields, `parent` and `position` (from 0, among its siblings) included.

    `seen` has the values that the admin started from. Only what they altered is then written, and never over
    somebody else's alteration.
    """
    topic = live_topic(tree, key)
    if seen is not None:
        fields = {name: value for name, value in fields.items() if value != seen.get(name)}
        for name, value in fields.items():
            if (now := value_of(tree, topic, name)) not in (seen.get(name), value):
                refusal = _('Someone else has just changed this to "%(value)s". Save again to replace that with yours.')
                raise Overtaken(refusal % {"value": in_words(now)})
    given: Fields = dict(fields)
    position = given.pop("position", None)
    altered = _checked(tree, key, {name: new for name, new in given.items() if new != value_of(tree, topic, name)})
    above = _live_or_top(tree, altered["parent"]) if "parent" in altered else tree.parent(topic)
    if above == topic:
        raise ValidationError(_('"%s" cannot go under itself.') % topic)
    topics = {key: altered}
    if position is not None:
        topics = _placed(tree, topic, above, position)
        topics[key] |= altered
    elif "parent" in altered:
        altered["position"] = _end(tree, above)
    if set(altered) - {"position"} == {"parent"}:
        return Change(Action.MOVE, topics, key, {"topic": topic.label, "other": above.label if above else ""})
    if set(altered) == {"label"}:
        return Change(Action.RENAME, topics, key, {"topic": topic.label, "other": altered["label"]})
    return Change(Action.CHANGE if altered else Action.REORDER, topics, key, {"topic": topic.label})


def place(tree: Tree, *, key: str, beside: str, after: bool) -> Change:
    """Put a topic just before or after another, under that one's parent."""
    topic, neighbour = live_topic(tree, key), live_topic(tree, beside)
    if topic == neighbour:
        return change(tree, key=key)
    siblings = [other for other in tree.children(tree.parent(neighbour)) if other != topic]
    parent = value_of(tree, neighbour, "parent")
    return change(tree, key=key, parent=parent, position=siblings.index(neighbour) + after)


def merge(tree: Tree, *, key: str, into: str) -> Change:
    """The topic's filings, subtopics, names and links pass to the other."""
    target = live_topic(tree, into)
    if key != into and tree.standing_for(key) == target:
        return Change(Action.MERGE, {}, key)
    topic = live_topic(tree, key)
    if topic == target:
        raise ValidationError(_('"%s" cannot be merged into itself.') % topic)
    if topic in tree.ancestors(target):
        refusal = _('"%(topic)s" cannot be merged into "%(other)s", which is part of it. Merge them the other way.')
        raise ValidationError(refusal % {"topic": topic, "other": target})
    names = {fold(name): name for name in [target.label, *target.synonyms]}
    gained = [name for name in dict.fromkeys([topic.label, *topic.synonyms]) if fold(name) not in names]
    topics = _adopted(tree, tree.children(topic), target)
    topics[key] = {"state": MERGED, "merged_into": into}
    topics[into] = {
        "synonyms": [*target.synonyms, *gained],
        "see_also": [*target.see_also, *(k for k in topic.see_also if k != into and k not in target.see_also)],
        "description": target.description or topic.description,
    }
    return Change(Action.MERGE, topics, key, {"topic": topic.label, "other": target.label})


def split(tree: Tree, *, key: str, parts: Sequence[Mapping[str, str]]) -> Change:
    """The parts become its subtopics, so its articles stay findable until each is refiled."""
    topic = live_topic(tree, key)
    if tree.children(topic):
        raise ValidationError(_('"%s" already has subtopics. Add further ones to it instead.') % topic)
    if len({fold(part["label"]) for part in parts}) < max(2, len(parts)):
        raise ValidationError(_("Name at least two new topics, each with a name of its own."))
    topics: dict[str, Fields] = {}
    taken = set(tree.by_key)
    for position, part in enumerate(parts):
        taken.add(new := free_key(part["label"], taken))
        topics[new] = _checked(tree, new, dict(part)) | {"parent": key, "position": position}
    names = {"topic": topic.label, "other": "; ".join(part["label"] for part in parts)}
    return Change(Action.SPLIT, topics, key, names)


def dissolve(tree: Tree, *, key: str, homes: Mapping[str, str] | None = None) -> Change:
    """Retire a branch and keep its subtopics: each under the topic that `homes` gives it, or else one level up."""
    topic = live_topic(tree, key)
    if not tree.children(topic):
        raise ValidationError(_('"%s" has no subtopics. Merge or retire it instead.') % topic)
    leaving: defaultdict[Topic | None, list[Topic]] = defaultdict(list)
    for child in tree.children(topic):
        leaving[live_topic(tree, homes[child.key]) if homes and child.key in homes else tree.parent(topic)].append(
            child
        )
    topics: dict[str, Fields] = {key: {"state": RETIRED}}
    for home, children in leaving.items():
        topics |= _adopted(tree, children, home)
    return Change(Action.DISSOLVE, topics, key, {"topic": topic.label})


def retire(tree: Tree, *, key: str) -> Change:
    topic = live_topic(tree, key)
    topics = {each.key: {"state": RETIRED} for each in [topic, *tree.below(topic)]}
    return Change(Action.RETIRE, topics, key, {"topic": topic.label})


def restore(tree: Tree, *, key: str) -> Change:
    """Bring back a merged or retired topic with its filings, and the subtopics that left it by the same edit."""
    topic = known_topic(tree, key)
    if topic.is_live:
        return Change(Action.RESTORE, {}, key)
    home = next(filter(None, map(tree.successor, tree.ancestors(topic)[::-1])), None)
    topics, staying = _returning(tree, topic, home)
    topics[key] = {"state": LIVE, "merged_into": None, "parent": home.key if home else None}
    if heir := tree.successor(topic):
        own = [topic.label, *topic.synonyms]
        topics.setdefault(heir.key, {})["synonyms"] = [name for name in heir.synonyms if name not in own]
    warning = _('"%s" does not come back with it, because it has since been moved, merged or retired.')
    return Change(Action.RESTORE, topics, key, {"topic": topic.label}, warnings=[warning % each for each in staying])


def in_words(value: str | Sequence[str] | Mapping[str, str]) -> str:
    """A field's value, for a message or the log."""
    if isinstance(value, Mapping):
        return "; ".join(f"{language}: {name}" for language, name in value.items())
    return value if isinstance(value, str) else "; ".join(value)


def known_topic(tree: Tree, key: str) -> Topic:
    if key not in tree.by_key:
        raise ValidationError(_('This index has no topic "%s". Nothing was changed.') % key)
    return tree.by_key[key]


def live_topic(tree: Tree, key: str) -> Topic:
    topic = known_topic(tree, key)
    if topic.is_live:
        return topic
    if successor := tree.successor(topic):
        refusal = _('"%(topic)s" has been merged into "%(other)s". Nothing was changed.')
        raise ValidationError(refusal % {"topic": topic, "other": successor})
    raise ValidationError(_('"%s" has been retired. Nothing was changed.') % topic)


def _returning(tree: Tree, topic: Topic, home: Topic | None) -> tuple[dict[str, Fields], list[Topic]]:
    """What brings back the subtopics that a topic lost as it left the tree, and those of them that stay away."""
    removal = removal_of(tree, topic.key)
    if removal is None:
        return {}, []
    lost = defaultdict(list)
    for key, difference in removal.changes.items():
        if {"parent", "state"} & set(before := difference["before"] or {}):
            lost[before.get("parent", value_of(tree, tree.by_key[key], "parent"))].append(tree.by_key[key])
    later = edits_since(tree, removal)
    away = {key for edit in later for key, difference in edit.changes.items() if "parent" in difference["after"]}
    # A subtopic that now has the topic's own place below it cannot also go under the topic.
    away |= {above.key for above in ([home, *tree.ancestors(home)] if home else ())}
    topics: dict[str, Fields] = {}
    staying, parents = [], [topic.key]
    while parents:
        for child in lost.pop(parents.pop(), ()):
            before, after = (removal.changes[child.key][side] for side in ("before", "after"))
            if child.key in away or child.state != after.get("state", LIVE):
                staying.append(child)
            else:
                topics[child.key] = {name: before[name] for name in _WHEREABOUTS if name in before}
                parents.append(child.key)
    return topics, staying


def _live_or_top(tree: Tree, key: str | None) -> Topic | None:
    return None if key is None else live_topic(tree, key)


def _checked(tree: Tree, key: str, fields: Fields) -> Fields:
    if "label" in fields and not fields["label"].strip():
        raise ValidationError(_("A topic needs a name."))
    if "labels" in fields:
        fields = fields | {"labels": _by_language(tree, key, fields["labels"])}
    for other in set(fields.get("see_also", ())) - set(tree.by_key[key].see_also if key in tree.by_key else ()):
        if live_topic(tree, other).key == key:
            raise ValidationError(_("A topic cannot refer to itself."))
    lists = {name: list(dict.fromkeys(fields[name])) for name in ("synonyms", "see_also") if name in fields}
    return fields | lists


def _by_language(tree: Tree, key: str, labels: Mapping[str, str]) -> dict[str, str]:
    """A code that came with an imported file stays as it is."""
    known = tree.by_key[key].labels if key in tree.by_key else {}
    names = {}
    for language, name in labels.items():
        if language not in known and not _LANGUAGE.fullmatch(language):
            raise ValidationError(_('"%s" is not a language code. Use two or three letters, such as "fr".') % language)
        if len(name) > LONGEST_LABEL:
            raise ValidationError(_("A name can have at most %d characters.") % LONGEST_LABEL)
        names[language if language in known else language.lower()] = name
    return names


def free_key(label: str, taken: Collection[str]) -> str:
    stem = slugify(label)[:50] or "topic"
    return next(key for key in (stem if n == 1 else f"{stem}-{n}" for n in count(1)) if key not in taken)


def _end(tree: Tree, parent: Topic | None) -> int:
    return max((child.position + 1 for child in tree.children(parent)), default=0)


def _adopted(tree: Tree, topics: Sequence[Topic], parent: Topic | None) -> dict[str, Fields]:
    return {
        topic.key: {"parent": parent.key if parent else None, "position": position}
        for position, topic in enumerate(topics, _end(tree, parent))
    }


def _placed(tree: Tree, topic: Topic, parent: Topic | None, place: int) -> dict[str, Fields]:
    """The siblings trade the positions that they have, so only those between the old place and the new change."""
    siblings = tree.children(parent)
    positions = [sibling.position for sibling in siblings] + ([] if topic in siblings else [_end(tree, parent)])
    if len(set(positions)) < len(positions):
        positions = list(range(len(positions)))
    order = [sibling for sibling in siblings if sibling != topic]
    order.insert(place, topic)
    return {each.key: {"position": position} for each, position in zip(order, positions, strict=True)}
