"""Which later edits stand in the way of an undo. `docs/admins.md` states these rules for admins.

The rules are the same in both directions. So taking back an old edit never makes a later one impossible to take back.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from legalindex.topics.changes import LINKS, PLACE, Fields, names_of, value_of
from legalindex.topics.models import TopicEdit
from legalindex.topics.tree import Tree


def dependents(tree: Tree, edit: TopicEdit, later: Sequence[TopicEdit]) -> list[TopicEdit]:
    """Those of the later edits that must be undone before this one. Both lists are newest first."""
    own = _footprint(tree, edit)
    found = [other for other in later if own.meets(_footprint(tree, other))]
    return found or list(_impossible_without(tree, edit, later))


@dataclass
class _Footprint:
    # (topic, field), or (topic, field, entry) for a list.
    fields: set[tuple[str, ...]] = field(default_factory=set)
    # Topics that were added, merged, retired or restored.
    came_or_went: set[str] = field(default_factory=set)
    # Topics that were changed in any way, or that served as a parent or as the target of a merge.
    used: set[str] = field(default_factory=set)
    # Leaves that became branches, or the reverse in an undo.
    divided: set[str] = field(default_factory=set)
    # Topics that gained or lost a subtopic.
    parents: set[str] = field(default_factory=set)

    def meets(self, other: "_Footprint") -> bool:
        return bool(self.fields & other.fields) or any(
            one.came_or_went & two.used or one.divided & two.parents for one, two in ((self, other), (other, self))
        )


def _footprint(tree: Tree, edit: TopicEdit) -> _Footprint:
    found = _Footprint(used=set(edit.changes))
    for key, difference in edit.changes.items():
        before, after = difference["before"] or {}, difference["after"]
        for name, old in before.items():
            entries = set(old) ^ set(after[name]) if isinstance(old, list) else ()
            found.fields |= {(key, name, entry) for entry in entries} or {(key, name)}
        found.used |= {side[link] for side in (before, after) for link in LINKS if side.get(link)}
        found.parents |= {side["parent"] for side in (before, after) if side.get("parent")}
        if "divided_at" in after:
            found.divided.add(key)
        if not before or "state" in after:
            found.came_or_went.add(key)
            # The log has a parent only where it changed. If it has changed since, that edit names the old one.
            if "parent" not in after and (parent := tree.parent(tree.by_key[key])):
                found.parents.add(parent.key)
    found.used |= found.parents
    return found


def _impossible_without(tree: Tree, edit: TopicEdit, later: Sequence[TopicEdit]) -> Iterator[TopicEdit]:
    """Go back through the later edits as if this one had not been made, to find any that makes a loop or a namesake."""
    own = _placed_by(edit)
    later = [other for other in later if _placed_by(other)]
    if not own or not later:
        return
    outline = _Outline(tree)
    outline.take_back(edit)
    for other in later:
        if any(outline.is_in_loop(key) or outline.namesakes(key) & own for key in _placed_by(other)) or any(
            outline.namesakes(key) for key in _placed_by(other) & own
        ):
            yield other
        outline.take_back(other)


def _placed_by(edit: TopicEdit) -> set[str]:
    return {key for key, difference in edit.changes.items() if not PLACE.isdisjoint(difference["after"])}


class _Outline:
    """Where each topic stands and what it is called. Unlike a `Tree`, it is cheap to change and may hold a loop."""

    def __init__(self, tree: Tree) -> None:
        self.topics: dict[str, Fields] = {
            key: {name: value_of(tree, topic, name) for name in PLACE} for key, topic in tree.by_key.items()
        }
        self.holders: defaultdict[tuple, set[str]] = defaultdict(set)
        for key in self.topics:
            self._enter(key)

    def take_back(self, edit: TopicEdit) -> None:
        for key in _placed_by(edit):
            for name in self._names(key):
                self.holders[name].discard(key)
            self.topics[key] |= edit.changes[key]["before"] or {"state": None}
            self._enter(key)

    def namesakes(self, key: str) -> set[str]:
        return {other for name in self._names(key) for other in self.holders[name]} - {key}

    def is_in_loop(self, key: str) -> bool:
        above, step = set(), key
        while (step := self.topics[step]["parent"]) and step not in above:
            above.add(step)
        return key in above

    def _enter(self, key: str) -> None:
        for name in self._names(key):
            self.holders[name].add(key)

    def _names(self, key: str) -> list[tuple]:
        topic = self.topics[key]
        names = names_of(topic["label"], topic["labels"]) if topic["state"] == "live" else ()
        return [(topic["parent"], name) for name in names]
