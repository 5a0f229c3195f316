"""What a file changes in a tree. It adds and updates; a topic that it lacks stays, with its filings."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from django.utils.translation import gettext as _

from classifier.words import fold
from legalindex.formats.parsed import ParsedTopic, ParsedTree
from legalindex.topics.changes import Change, Fields
from legalindex.topics.models import Action, Topic, TopicEdit
from legalindex.topics.tree import Tree

_OPTIONAL = ("description", "notation", "synonyms", "labels")


@dataclass(frozen=True)
class Loading:
    change: Change
    # Live topics that the file does not have.
    absent: list[Topic]
    warnings: list[str]


def plan_loading(tree: Tree, parsed: ParsedTree) -> Loading:
    keys = {topic.key: topic.key for topic in parsed.topics} if parsed.has_ids else _recognised(tree, parsed)
    dead = {key: topic for key in keys.values() if (topic := tree.by_key.get(key)) and not topic.is_live}
    for key in _withdrawn_with_their_import(tree) if dead else ():
        dead.pop(key, None)
    # What the file says of no topic at all, it leaves alone: a plain list does not wipe the synonyms.
    stated = [name for name in _OPTIONAL if any(getattr(topic, name) for topic in parsed.topics)]
    links = [name for name in ("other_parents", "see_also") if any(getattr(topic, name) for topic in parsed.topics)]
    homes: dict[str | None, str | None] = {None: None}
    topics: dict[str, Fields] = {}
    for row in parsed.topics:
        key = keys[row.key]
        if key in dead:
            successor = tree.successor(dead[key])
            homes[row.key] = successor.key if successor else homes[row.parent]
            continue
        homes[row.key] = key
        known = tree.by_key.get(key)
        fields = topics[key] = {"label": row.label} | {name: getattr(row, name) for name in stated}
        fields |= {name: [keys[other] for other in getattr(row, name)] for name in links}
        if known and not known.is_live:
            fields |= {"state": Topic.State.LIVE.value, "merged_into": None}
        # A topic that took over its parent or grandparent in a merge must not go under itself.
        if (parsed.has_parents or not known) and not _has_absorbed(
            tree, known, dead.get(keys.get(row.parent or "", ""))
        ):
            fields["parent"] = homes[row.parent]
    _set_positions(tree, topics)
    merged = _('"%s" was merged or retired here, and stays so. Restore it in the tree if it is wanted again.')
    absent = [topic for topic in tree.below() if topic.key not in topics]
    return Loading(Change(Action.IMPORT, topics), absent, [merged % topic for topic in dead.values()])


def as_parsed_tree(tree: Tree) -> ParsedTree:
    """The live topics, in the form that the writers of files take."""
    topics = [
        ParsedTopic(
            key=topic.key,
            parent=parent.key if (parent := tree.parent(topic)) else None,
            label=topic.label,
            description=topic.description,
            notation=topic.notation,
            synonyms=tuple(topic.synonyms),
            labels=topic.labels,
            other_parents=tuple(
                other.key for other in tree.linked(topic, topic.other_parents) if topic not in tree.ancestors(other)
            ),
            see_also=tuple(other.key for other in tree.linked(topic, topic.see_also)),
        )
        for topic in tree.below()
    ]
    return ParsedTree(topics, language=tree.index.language)


def _has_absorbed(tree: Tree, known: Topic | None, parent: Topic | None) -> bool:
    """Whether the file's parent was merged into this topic or into one below it."""
    successor = tree.successor(parent) if parent else None
    return bool(known and successor and known in [successor, *tree.ancestors(successor)])


def _withdrawn_with_their_import(tree: Tree) -> set[str]:
    """Topics that are dead only because their import was undone, and not by anybody's choice about them."""
    keys: set[str] = set()
    for edit in TopicEdit.objects.filter(index=tree.index).order_by("pk").only("changes", "names", "action"):
        touched = {key for key, difference in edit.changes.items() if "state" in difference["after"]}
        undid_import = edit.action == Action.UNDO and edit.names.get("action") == Action.IMPORT
        keys = keys | touched if undid_import else keys - touched
    return keys


def _recognised(tree: Tree, parsed: ParsedTree) -> dict[str, str]:
    """For a file without ids: the key here of each of its topics, found by its path, or else by a name of its own."""
    by_place = {(topic.parent_id, fold(topic.label)): topic for topic in tree.below()}
    found: dict[str | None, Topic] = {}
    for row in parsed.topics:
        parent = found.get(row.parent)
        if (parent or not row.parent) and (
            topic := by_place.pop((parent.pk if parent else None, fold(row.label)), None)
        ):
            found[row.key] = topic
    taken = {topic.pk for topic in found.values()}
    free = defaultdict(list)
    for topic in tree.by_id.values():
        if topic.pk not in taken:
            free[fold(topic.label)].append(topic)
    uses = Counter(fold(row.label) for row in parsed.topics if row.key not in found)
    keys: dict[str, str] = {}
    used = set(tree.by_key)
    for row in parsed.topics:
        name, parent = fold(row.label), found.get(row.parent)
        siblings = [topic for topic in free[name] if parent and topic.parent_id == parent.pk]
        candidates = siblings or (free[name] if uses[name] == 1 else [])
        # A topic that was renamed here still has the key that its old name gave it.
        renamed = tree.by_key.get(row.key)
        if (
            not candidates
            and renamed
            and renamed.parent_id == (parent and parent.pk)
            and fold(renamed.label) not in uses
        ):
            candidates = [renamed]
        if row.key not in found and len(candidates) == 1 and candidates[0].pk not in taken:
            found[row.key] = candidates[0]
            taken.add(candidates[0].pk)
        key, number = row.key, 1
        while row.key not in found and key in used:
            key = f"{row.key}-{(number := number + 1)}"
        used.add(key)
        keys[row.key] = found[row.key].key if row.key in found else key
    return keys


def _set_positions(tree: Tree, topics: dict[str, Fields]) -> None:
    """A branch that the file has whole takes the file's order; in any other, newcomers go last."""
    branches = defaultdict(list)
    for key, fields in topics.items():
        if "parent" in fields:
            branches[fields["parent"]].append(key)
    for parent, keys in branches.items():
        present = tree.children(tree.by_key.get(parent)) if parent is None or parent in tree.by_key else []
        here = [topic.key for topic in present]
        if here == keys:
            continue
        whole = all(key in topics for key in here)
        start = 0 if whole else max(topic.position for topic in present) + 1
        staying = set() if whole else set(here)
        for position, key in enumerate((key for key in keys if key not in staying), start):
            topics[key]["position"] = position
