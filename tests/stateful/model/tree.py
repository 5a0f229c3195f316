"""The topic tree, by the rules of `docs/admins.md`. It is whatever the edits that are not undone make of the start."""

from dataclasses import dataclass

from tests.stateful.model.refusal import refuse_if

START = {
    "media": None,
    "water": "media",
    "air": "media",
    "procedure": None,
    "permits": "procedure",
    "sanctions": "procedure",
    "fines": "sanctions",
    "prison": "sanctions",
    "costs": None,
}


class Shape(dict):
    """Values by (topic, field). A synonym or a link is a field of its own, such as ("synonym", "rivers")."""

    def __missing__(self, key):
        return None

    def topics(self):
        return [key for key, field in self if field == "state"]

    def live(self):
        return [key for key in self.topics() if self.is_live(key)]

    def is_live(self, key):
        return self[key, "state"] == "live"

    def children(self, key):
        return [other for other in self.live() if self[other, "parent"] == key]

    def family(self, key):
        return [key, *(below for child in self.children(key) for below in self.family(child))]

    def above(self, key):
        """Nearest first. It has the topic itself if that is in a loop."""
        found = []
        while (key := self[key, "parent"]) and key not in found:
            found.append(key)
        return found

    def heir(self, key):
        """The live topic that holds this one's filings, if any does."""
        if self[key, "into"]:
            return self.heir(self[key, "into"])
        return key if self.is_live(key) else None

    def listed(self, key, kind):
        return sorted(field[1] for (of, field), value in self.items() if of == key and field[0] == kind and value)


@dataclass
class Entry:
    at: int
    # By (topic, field), only what the entry changed.
    old: dict
    new: dict
    # The topics that gained or lost a subtopic by it.
    parents: set
    undoes: "Entry | None" = None
    undone_by: "Entry | None" = None

    def in_effect(self):
        return self.undone_by is None or not self.undone_by.in_effect()

    def last_undo(self):
        return self.undone_by.last_undo() if self.undone_by else self

    def changed(self, name):
        return {key for key, field in self.new if field == name}

    def used(self):
        targets = {side[key, "into"] for side in (self.old, self.new) for key in self.changed("into")}
        return {key for key, _field in self.new} | self.parents | targets

    def bears_on(self, other):
        return (
            self.new.keys() & other.new.keys()
            or self.changed("state") & other.used()
            or self.changed("divided") & other.parents
        )


def _new_topic(key, parent, label=None):
    return {(key, "state"): "live", (key, "parent"): parent, (key, "label"): label or key}


class TopicTree:
    def __init__(self):
        self.log = {}
        self.now = self._replay()

    def add(self, at, key, parent, label=None, note=None):
        self._need_live(parent)
        refuse_if(label in [self.now[each, "label"] for each in self.now.children(parent)], "a sibling has that name")
        self._edit(at, _new_topic(key, parent, label) | {(key, "note"): note})

    def describe(self, at, key, label=None, note=None, synonym=None, link=None):
        self._need_live(key)
        if link and not self.now[key, ("link", link)]:
            self._need_live(link)
            refuse_if(link == key, "a link to itself")
        values = {"label": label, "note": note, ("synonym", synonym): bool(synonym), ("link", link): bool(link)}
        self._edit(at, {(key, field): value for field, value in values.items() if value})

    def move(self, at, key, parent):
        self._need_live(key, parent)
        refuse_if(parent in self.now.family(key), "it would go under itself")
        self._edit(at, {(key, "parent"): parent})

    def merge(self, at, key, into):
        now = self.now
        if key != into and now.heir(key) == into:
            return
        self._need_live(key, into)
        refuse_if(into in now.family(key), "it would be merged into itself")
        values = {(key, "state"): "merged", (key, "into"): into, (into, "note"): now[into, "note"] or now[key, "note"]}
        values |= {(child, "parent"): into for child in now.children(key)}
        values |= {(into, ("synonym", name)): True for name in self._names(key) if name != now[into, "label"]}
        self._edit(at, values | {(into, ("link", link)): True for link in now.listed(key, "link") if link != into})

    def split(self, at, key, parts):
        self._need_live(key)
        refuse_if(self.now.children(key), "it has subtopics")
        self._edit(at, {field: value for part in parts for field, value in _new_topic(part, key).items()})

    def dissolve(self, at, key):
        self._need_live(key)
        refuse_if(not self.now.children(key), "it has no subtopics")
        moves = {(child, "parent"): self.now[key, "parent"] for child in self.now.children(key)}
        self._edit(at, {(key, "state"): "retired"} | moves)

    def retire(self, at, key):
        self._need_live(key)
        self._edit(at, {(each, "state"): "retired" for each in self.now.family(key)})

    def restore(self, at, key):
        now = self.now
        if now.is_live(key):
            return
        home = next(filter(None, map(now.heir, now.above(key))), None)
        values = {(key, "state"): "live", (key, "into"): None, (key, "parent"): home}
        if heir := now.heir(key):
            values |= {(heir, ("synonym", name)): None for name in self._names(key)}
        removal = [entry for entry in self.log.values() if key in entry.changed("state")][-1]
        staying = {each for entry in self._since(removal) for each in entry.changed("parent")}
        staying |= {home, *now.above(home)}
        returning = [key]
        for parent in returning:
            for child in sorted((removal.changed("parent") | removal.changed("state")) - staying):
                was_here = removal.old.get((child, "parent"), now[child, "parent"]) == parent
                if was_here and now[child, "state"] == removal.new.get((child, "state"), "live"):
                    fields = [(child, field) for field in ("parent", "state", "into")]
                    values |= {field: removal.old[field] for field in fields if field in removal.old}
                    returning.append(child)
        self._edit(at, values)

    def undo(self, at, edit):
        entry = self.log[edit]
        if entry.undone_by:
            return
        without = Shape(self.now | entry.old)
        for later in reversed(self._since(entry)):
            refuse_if(entry.bears_on(later) or later.bears_on(entry), f"edit {later.at} depends on it")
            refuse_if(any(key in without.above(key) for key in without.topics()), f"edit {later.at} would be a loop")
            without |= later.old
        entry.undone_by = Entry(at, {}, {}, set())
        entry.undone_by = self.log[at] = self._entry(at, self._replay(), undoes=entry)
        self.now = self._replay()

    def _need_live(self, *keys):
        refuse_if(not all(self.now.is_live(key) for key in keys if key), "a topic is not in use")

    def _names(self, key):
        return [self.now[key, "label"], *self.now.listed(key, "synonym")]

    def _edit(self, at, values):
        after = Shape(self.now | values)
        after |= {(key, "divided"): at for key in self.now.live() if after.children(key) and not self.now.children(key)}
        if (entry := self._entry(at, after)).new:
            self.log[at] = entry
            self.now = self._replay()

    def _entry(self, at, after, undoes=None):
        before = self.now
        fields = [field for field in before | after if before[field] != after[field]]
        placed = {key for key, field in fields if field in ("parent", "state")}
        parents = {side[key, "parent"] for side in (before, after) for key in placed} - {None}
        return Entry(
            at, {each: before[each] for each in fields}, {each: after[each] for each in fields}, parents, undoes
        )

    def _since(self, entry):
        """The later entries, without those that cancel each other."""
        later = []
        for each in self.log.values():
            if each.undoes and each.undoes.at in later:
                later.remove(each.undoes.at)
            elif each.at > entry.at:
                later.append(each.at)
        return [self.log[at] for at in later]

    def _replay(self):
        shape = Shape()
        for key, parent in START.items():
            shape |= _new_topic(key, parent)
        for edit in (entry for entry in self.log.values() if not entry.undoes):
            if edit.in_effect():
                shape |= edit.new
                continue
            # A topic outlives the undo of the edit that added it, since decisions may name it.
            for key in (key for key in edit.changed("state") if edit.old[key, "state"] is None):
                parent = edit.new.get((key, "parent"))
                shape |= {field: value for field, value in edit.new.items() if field[0] == key}
                shape |= {(key, "state"): "merged" if parent else "retired", (key, "into"): parent}
        return shape
