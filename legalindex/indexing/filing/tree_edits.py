"""Edits to a topic tree, with the filings following in the same transaction."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial

from django.db import transaction
from django.db.models import Q

from legalindex.accounts.models import User
from legalindex.bulk import in_batches
from legalindex.hints import listed
from legalindex.indexing.filing.facts import read_chosen_at
from legalindex.indexing.filing.retraining import request_training
from legalindex.indexing.filing.units import units_of
from legalindex.indexing.filing.writer import update_units
from legalindex.indexing.models import IndexEntry, ProvisionalFiling, Unit
from legalindex.topics import log
from legalindex.topics.changes import Change, Differences, apply_change, differences, tree_after
from legalindex.topics.locks import editing_tree, lock_tree
from legalindex.topics.models import Action, Index, Topic, TopicEdit
from legalindex.topics.services import update_index
from legalindex.topics.tree import Tree, read_tree_now, tree_of

# One of `topics.edits`, with its arguments. It is given the tree as it stands once the index is locked.
Plan = Callable[[Tree], Change]
_MOST_TOPICS_MATCHED = 50


def edit_tree(*, index: Index, plan: Plan, by: User | None) -> TopicEdit | None:
    """None if there was nothing to change."""
    with editing_tree(index) as before:
        edit = apply_change(before, plan(before), by=by)
        if edit is None:
            return None
        if _reshapes(edit.changes):
            after = read_tree_now(before.index)
            update_units(after, _units_naming(before, _shifted(before, after)))
        if edit.action != Action.REORDER and index.units.exists():
            request_training(index)
    return edit


def undo_edit(*, edit: TopicEdit, by: User | None) -> TopicEdit | None:
    return edit_tree(index=edit.index, plan=partial(log.undo, edit_id=edit.pk), by=by)


@transaction.atomic
def set_leaves_only(index: Index, leaves_only: bool) -> None:
    """This decides whether filings under a branch can stay."""
    lock_tree(index)
    before = tree_of(index)
    units = _units_naming(before, [topic for topic in before.below() if before.children(topic)])
    update_index(index=index, leaves_only=leaves_only)
    index.imports.filter(allows_branches=True).update(allows_branches=False)
    update_units(tree_of(index), units)


def files_under_branches(index: Index, topic_ids: Collection[int]) -> bool:
    """Whether filings under these topics need `leaves_only` off. Those under a divided or merged topic are refiled."""
    tree = tree_of(index)
    topics = (tree.by_id[pk] for pk in topic_ids if pk in tree.by_id)
    return any(tree.children(topic) and not topic.divided_at for topic in topics)


@dataclass(frozen=True)
class Preview:
    change: Change
    changes: Differences
    before: Tree
    after: Tree
    # Counts of filed units: those whose topics change by themselves, and those that enter or leave the refiling queue.
    carried: int
    to_refile: int
    relieved: int
    # The ids of all those units.
    affected: list[int]


def preview_edit(*, index: Index, plan: Plan) -> Preview:
    """What `edit_tree` would do. It refuses what that would refuse."""
    before = tree_of(index)
    change = plan(before)
    changes = differences(before, change)
    after = tree_after(before, change)
    units = _units_naming(before, _shifted(before, after))
    carried = to_refile = relieved = 0
    affected = []
    for batch in in_batches(units):
        live = list(Unit.objects.filter(pk__in=listed(batch), live=True).values_list("pk", flat=True))
        for unit_id, chosen_at in read_chosen_at(live).items():
            # A decision made since this tree was read may name a topic that it lacks.
            topics = {pk: time for pk, time in chosen_at.items() if pk in before.by_id}
            needed_refiling, needs_refiling = (tree.needs_refiling(topics) for tree in (before, after))
            old, new = ({tree.successor(tree.by_id[pk]) for pk in topics} - {None} for tree in (before, after))
            only_loses_topics = needs_refiling and new < old
            if old != new and not only_loses_topics:
                carried += 1
            to_refile += needs_refiling and not needed_refiling
            relieved += needed_refiling and not needs_refiling
            if old != new or needs_refiling != needed_refiling:
                affected.append(unit_id)
    return Preview(change, changes, before, after, carried, to_refile, relieved, sorted(affected))


def affected_units(preview: Preview, most: int) -> list[Unit]:
    """The first of them, code by code in reading order."""
    units = units_of(preview.before.index).filter(pk__in=listed(preview.affected[:most]))
    return list(units.order_by("code", "position", "pk"))


def _reshapes(changes: Differences) -> bool:
    return any({"parent", "state", "merged_into"} & set(difference["after"]) for difference in changes.values())


def _shifted(before: Tree, after: Tree) -> list[Topic]:
    """The topics whose filings stand otherwise after an edit."""

    def fate(tree: Tree, pk: int) -> object:
        successor = tree.successor(tree.by_id[pk])
        return successor and (successor.id, bool(tree.children(successor)), successor.divided_at)

    def is_untouched_leaf(topic: Topic) -> bool:
        return after.by_id[topic.id] is topic and not (
            topic.merged_into_id or before.children(topic) or after.children(topic)
        )

    suspects = (topic for topic in before.by_id.values() if not is_untouched_leaf(topic))
    return [topic for topic in suspects if fate(before, topic.id) != fate(after, topic.id)]


def _successors(tree: Tree, topic_ids: list[int]) -> set[Topic | None]:
    return {tree.successor(tree.by_id[pk]) for pk in topic_ids if pk in tree.by_id}


def _units_naming(tree: Tree, topics: list[Topic]) -> list[int]:
    """The units that an edit to these topics may affect."""
    successors = {tree.successor(topic) for topic in topics}
    units = set(IndexEntry.objects.filter(topic__in=successors - {None}).values_list("unit", flat=True))
    wanted = {topic.id for topic in topics}
    if not all(successor and tree.is_fileable(successor) for successor in successors):
        # The machine's filings have no entries while their topic is closed to filing.
        provisional = ProvisionalFiling.objects.filter(unit__index=tree.index).values_list("unit", "topics")
        units |= {pk for pk, named in provisional if not successors.isdisjoint(_successors(tree, named))}
    if None not in successors:
        return sorted(units)
    # A retired topic has no entries, so only the decisions tell what was filed under it.
    return sorted(units | _units_decided_under(tree.index, wanted))


def _units_decided_under(index: Index, topic_ids: set[int]) -> set[int]:
    decided = index.units.exclude(decision=None)
    if len(topic_ids) <= _MOST_TOPICS_MATCHED:
        # Matching digits in the JSON lets a few too many through, but spares reading every decision.
        decided = decided.filter(Q(*(("decision__topics__icontains", str(pk)) for pk in topic_ids), _connector=Q.OR))
    return {pk for pk, named in decided.values_list("pk", "decision__topics") if not topic_ids.isdisjoint(named)}
