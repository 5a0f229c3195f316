"""Whatever admins and experts do, and in whatever order, the tree stays a tree and the index can be rebuilt."""

import os
import random
import threading
from contextlib import suppress
from functools import partial

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from legalindex.indexing.filing.tree_edits import edit_tree, undo_edit
from legalindex.indexing.filing.undoing import undo_decision
from legalindex.indexing.models import Decision, IndexEntry, Unit
from legalindex.learning import training
from legalindex.learning.suggesting import shortlist_for
from legalindex.topics import edits
from legalindex.topics.changes import value_of
from legalindex.topics.log import DependedOn, edits_since
from legalindex.topics.services import update_index
from legalindex.topics.tree import tree_of
from tests.library import decide, unit
from tests.topics.editing import filings, outline

KINDS = ["add", "rename", "move", "place", "merge", "split", "dissolve", "retire", "restore"]
STEPS = st.tuples(st.sampled_from([*KINDS, *["decide", "undo", "undo decision"] * 2]), *[st.integers(0, 99)] * 3)


def plan_of(kind, key, other, number):
    return {
        "add": partial(edits.add, label=f"Name {number % 3}", parent=key),
        "rename": partial(edits.change, key=key, label=f"Name {number % 3}"),
        "move": partial(edits.change, key=key, parent=other if number % 5 else None),
        "place": partial(edits.place, key=key, beside=other, after=number % 2 == 0),
        "merge": partial(edits.merge, key=key, into=other),
        "split": partial(edits.split, key=key, parts=[{"label": "One"}, {"label": "Other"}]),
        "dissolve": partial(edits.dissolve, key=key),
        "retire": partial(edits.retire, key=key),
        "restore": partial(edits.restore, key=key),
    }[kind]


def replayed(index):
    """The topics, from the log alone."""
    topics = {}
    for edit in index.topic_edits.order_by("pk"):
        for key, difference in edit.changes.items():
            fields = topics.setdefault(key, {"state": "live", "parent": None, "merged_into": None})
            assert all(fields.get(name, old) == old for name, old in (difference["before"] or {}).items())
            fields |= difference["after"]
    return topics


def check(index):
    index.refresh_from_db()
    tree, logged = tree_of(index), replayed(index)
    stored = {topic.key: topic for topic in index.topics.all()}
    for source in (stored, tree.by_key):
        assert {k: {name: value_of(tree, source[k], name) for name in logged[k]} for k in source} == logged
    live = {key for key, fields in logged.items() if fields["state"] == "live"}
    assert sorted(topic.key for topic in tree.below()) == sorted(live)
    assert len({(logged[key]["parent"], logged[key]["label"]) for key in live}) == len(live)

    def heir(key):
        return heir(logged[key]["merged_into"]) if logged[key]["merged_into"] else key

    standing = Decision.objects.filter(unit__index=index, undoes=None, undone_by=None).order_by("pk")
    filed = {d.unit_id: {heir(tree.by_id[pk].key) for pk in d.topics} for d in standing}
    entries = IndexEntry.objects.filter(unit__index=index).values_list("unit", "topic__key")
    assert sorted(entries) == sorted((pk, key) for pk, keys in filed.items() for key in keys & live)
    leaves = live - {logged[key]["parent"] for key in live}
    waiting = index.units.filter(recheck=Unit.Recheck.TREE).values_list("pk", flat=True)
    assert set(waiting) == {pk for pk, keys in filed.items() if keys - leaves}


@settings(max_examples=15, phases=[Phase.generate])
@given(steps=st.lists(STEPS, min_size=8, max_size=20))
def test_random_edits_decisions_and_undos(index, admin, expert, steps):
    with transaction.atomic():
        for kind, first, second, number in steps:
            index.refresh_from_db()
            keys, units = list(tree_of(index).by_key), list(index.units.order_by("pk"))
            key, other = keys[first % len(keys)], keys[second % len(keys)]
            with suppress(ValidationError):
                if kind == "decide":
                    decide(units[number % len(units)], expert, *{key, other if number % 2 else key})
                elif kind == "undo decision":
                    for made in Decision.objects.filter(expert=expert, undoes=None).order_by("-pk")[number % 2 :][:1]:
                        undo_decision(decision=made, expert=expert)
                elif kind == "undo":
                    log = list(index.topic_edits.order_by("-pk"))
                    undo_edit(edit=log[number % min(3, len(log))], by=admin)
                else:
                    edit_tree(index=index, plan=plan_of(kind, key, other, number), by=admin)
            check(index)
        transaction.set_rollback(True)


@pytest.mark.parametrize("seed", range(int(os.environ.get("UNDO_SEEDS", "8"))))
def test_undoing_everything_in_any_order_gives_the_starting_tree_and_filings(index, admin, expert, seed):
    chance = random.Random(seed)
    update_index(index=index, leaves_only=seed % 2 == 0)
    start, imported = (outline(index), filings(index)), index.topic_edits.get()
    # For each topic, the one in the starting tree that it was added under.
    origin = {key: key for key in tree_of(index).by_key}
    in_effect, undone = [], []

    def take_back_one(entries, into):
        for entry in chance.sample(entries, len(entries)):
            with suppress(DependedOn):
                into.append(undo_edit(edit=entry, by=admin))
                entries.remove(entry)
                return
        assert entries is undone or not entries, "no edit can be undone"

    def refile():
        tree = tree_of(index)
        for each in index.units.exclude(decision=None).select_related("decision"):
            old = [tree.by_id[pk] for pk in each.decision.topics]
            leaves = [topic for topic in tree.below() if not tree.children(topic)]
            parts = [[leaf.key for leaf in leaves if origin[leaf.key] == origin[topic.key]] for topic in old]
            if all(parts) and chance.random() < 0.5:
                decide(each, expert, *map(chance.choice, parts))

    for _step in range(25):
        kind, tree = chance.choice([*KINDS, "add", "split", "undo", "undo", "redo", "refile"]), tree_of(index)
        if kind == "undo":
            take_back_one(in_effect, undone)
        elif kind == "redo":
            take_back_one(undone, in_effect)
        elif kind == "refile":
            refile()
        else:
            key, other = (chance.choice(list(tree.by_key)) for _ in range(2))
            with suppress(ValidationError):
                made = edit_tree(index=index, plan=plan_of(kind, key, other, chance.randrange(100)), by=admin)
                in_effect += filter(None, [made])
                origin = dict.fromkeys(tree_of(index).by_key, origin[key]) | origin
        index.refresh_from_db()
    while in_effect:
        take_back_one(in_effect, undone)
    assert (outline(index), filings(index)) == start
    assert edits_since(tree_of(index), imported) == []


def at_once(*acts):
    """Whether each was accepted."""
    start, outcomes = threading.Barrier(len(acts)), {}

    def run(act):
        start.wait()
        try:
            act()
            outcomes[act] = True
        except ValidationError:
            outcomes[act] = False
        finally:
            connection.close()

    threads = [threading.Thread(target=run, args=[act]) for act in acts]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    return [outcomes[act] for act in acts]


@pytest.mark.django_db(transaction=True)
def test_two_admins_and_an_expert_at_once(index, admin, expert):
    def edit(plan, **arguments):
        own = type(index).objects.get(pk=index.pk)
        return partial(edit_tree, index=own, by=admin, plan=partial(plan, **arguments))

    for _ in range(4):
        moves = edit(edits.change, key="media", parent="procedure"), edit(edits.change, key="procedure", parent="media")
        assert sorted(at_once(*moves)) == [False, True]
        undo_edit(edit=index.topic_edits.latest("pk"), by=admin)
        deciding = partial(decide, unit(index, "chimneys", 1), expert, "air", "waste")
        assert at_once(edit(edits.merge, key="air", into="waste"), deciding) == [True, True]
        check(index)
        undo_edit(edit=index.topic_edits.latest("pk"), by=admin)
        check(index)


def test_an_edit_during_training_leaves_no_dead_topic_on_offer(index, admin):
    pending = [
        partial(edits.retire, key="permits"),
        partial(edits.merge, key="air", into="waste"),
        partial(edits.add, label="Chimneys", description="Dark smoke that a chimney shall not emit"),
    ]

    def meanwhile(share):
        while share > 0.1 and pending:
            edit_tree(index=type(index).objects.get(pk=index.pk), plan=pending.pop(), by=admin)

    training.train_index(index=index, progress=meanwhile)
    offered = {offer.topic.key for offer in shortlist_for(unit(index, "chimneys", 1))}
    assert not pending
    assert offered == {"chimneys", "water", "waste", "penalties", "appeals"}
    check(index)
