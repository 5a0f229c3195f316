import uuid
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.indexing.filing.decisions import Answer, record_batch, record_decision
from legalindex.indexing.filing.undoing import undo_decision
from legalindex.indexing.filing.writer import update_units
from legalindex.indexing.models import Decision, IndexEntry, Shortlist, Unit
from legalindex.indexing.queue.assignments import assign, free_work
from legalindex.indexing.queue.inbox import open_referrals, refer, resolve
from legalindex.indexing.queue.next_unit import Order, Scope, next_unit, release
from legalindex.indexing.queue.second_looks import ask_second_look
from legalindex.indexing.queue.shortlists import sink_settled
from legalindex.topics.tree import tree_of
from tests.library import add_codes, decide, make_index, make_user, unit
from tests.reviewing import audit, many, set_review, suggest


def test_orders_and_filters(index, expert):
    add_codes(many("ash", 1), index=index)
    one, two, three, ash = *(unit(index, "chimneys", number) for number in (1, 2, 3)), unit(index, "ash", 1)
    suggest(one, "air", priority=0.1, score=0.5)
    suggest(two, "permits", priority=0.9, score=0.4)
    suggest(three, "air", priority=0.2, score=0.9)
    for scope, expected in [
        (Scope(), two),
        (Scope(Order.CONFIDENT), three),
        (Scope(Order.READING), one),
        (Scope(topic=index.topics.get(key="media")), three),
        (Scope(code_id=ash.code_id), ash),
        (Scope(unit_ids=[one.pk, ash.pk]), one),
        (Scope(unit_ids=[]), None),
    ]:
        assert next_unit(index, expert, scope) == expected
        release(index, expert)


def test_a_lease_holds_until_it_is_abandoned(index, expert):
    held, colleague = next_unit(index, expert), make_user()
    assert next_unit(index, expert) == held and next_unit(index, colleague) != held
    release(index, colleague)
    index.units.update(leased_until=timezone.now() - timedelta(seconds=1))
    assert next_unit(index, colleague) == held and next_unit(index, expert) != held


def test_an_assigned_code_goes_to_its_expert_first_and_to_others_on_request(index, expert):
    add_codes(many("ash", 3), index=index)
    ash, colleague = index.codes.get(key="ash"), make_user()
    assign(index=index, code=ash, experts=[expert])
    assert next_unit(index, expert).code == ash
    for number in (1, 2, 3):
        decide(unit(index, "chimneys", number), colleague, "air")
    assert next_unit(index, colleague) is None
    assert next_unit(index, make_user(), Scope(code_id=ash.pk)).code == ash
    free_work(expert=expert)
    assert next_unit(index, colleague) == unit(index, "ash", 1)


def test_audits_come_at_their_share_and_never_where_the_shortlist_must_show(db, expert):
    index = make_index(codes=[many("ash", 14)])
    set_review(index, audit_percent=25)
    blind = []
    for _ in range(11):
        shown = next_unit(index, expert)
        blind.append(shown.leased_for_audit)
        (audit if shown.leased_for_audit else decide)(shown, expert, "air")
    assert blind == [False, False, False, True] * 2 + [False] * 3
    assert not next_unit(index, expert, Scope(unit_ids=list(index.units.values_list("pk", flat=True)))).leased_for_audit
    release(index, expert)
    assert next_unit(index, expert).leased_for_audit and not next_unit(index, expert, audits=False).leased_for_audit


def test_an_audit_can_draw_any_waiting_unit(index, expert):
    drawn = set()
    for _ in range(60):
        drawn.add(next_unit(index, expert, Scope(Order.AUDIT)))
        release(index, expert)
    assert drawn == set(index.units.filter(code__key="chimneys"))


def at_once(work, experts):
    def run(expert):
        try:
            return work(expert)
        finally:
            connection.close()

    with ThreadPoolExecutor(len(experts)) as pool:
        return list(pool.map(run, experts))


@pytest.mark.django_db(transaction=True)
def test_experts_who_pull_at_once_never_get_the_same_unit():
    index = make_index(codes=[many("ash", 40)])

    def work(expert):
        while shown := next_unit(index, expert):
            record_decision(unit=shown, expert=expert, topics=["air"], token=uuid.uuid4(), seen=shown.revision)

    at_once(work, [make_user() for _ in range(4)])
    assert sorted(Decision.objects.values_list("unit", flat=True)) == sorted(index.units.values_list("pk", flat=True))


@pytest.mark.django_db(transaction=True)
def test_batches_over_the_same_units_in_opposite_orders_do_not_deadlock():
    index = make_index(codes=[many("ash", 5), many("soot", 5)])
    experts = [make_user(), make_user()]

    def work(expert):
        for _ in range(4):
            units = index.units.order_by("pk" if expert == experts[0] else "-pk")
            record_batch(index=index, expert=expert, answers=[Answer(u, ["air"]) for u in units], token=uuid.uuid4())

    at_once(work, experts)
    assert Decision.objects.count() == 80 and IndexEntry.objects.count() == 10


STEPS = st.tuples(
    st.sampled_from(["decide", "decide", "decide", "ask", "skip", "resolve", "undo", "abandon", "second look"]),
    st.integers(0, 2),
    st.sampled_from(Order.values),
    st.sets(st.sampled_from(["air", "water"])),
)


def test_whatever_experts_do_no_unit_is_shared_lost_or_misfiled(db, admin):
    index = make_index(codes=[many("ash", 3), many("soot", 2)])
    set_review(index, double_percent=50, audit_percent=34)
    experts = [make_user() for _ in range(3)]

    def step(action, expert, order, topics, screens):
        if action in ("decide", "ask", "skip"):
            screens[expert] = shown = next_unit(index, expert, Scope(order))
            assert shown is None or list(screens.values()).count(shown) == 1
            assert shown is None or shown.pending is None or shown.pending.expert != expert
            if shown and action == "decide":
                decide(screens.pop(expert), expert, *topics)
            elif shown and action == "skip":
                refer(unit=screens.pop(expert), expert=expert, kind="skipped", token=uuid.uuid4())
        elif action == "resolve" and (referral := open_referrals(index).first()):
            resolve(referral=referral, by=expert)
        elif action == "undo" and (last := expert.decisions.filter(undoes=None, undone_by=None).last()):
            try:
                undo_decision(decision=last, expert=expert)
            except ValidationError:
                assert last.first_answer or last.unit.decisions.filter(pk__gt=last.pk).exists()
        elif action == "abandon":
            index.units.filter(leased_to=expert).update(leased_until=timezone.now() - timedelta(seconds=1))
            screens.pop(expert, None)
        elif action == "second look":
            ask_second_look(index=index, expert=expert, by=None)

    def state():
        return set(index.units.values_list("pk", "decision", "pending", "stage", "entries__topic"))

    @settings(max_examples=12)
    @given(st.lists(STEPS, min_size=10, max_size=20))
    def run(steps):
        with transaction.atomic():
            screens = {}
            for action, who, order, topics in steps:
                step(action, experts[who], order, topics, screens)
            before = state()
            update_units(tree_of(index), list(index.units.values_list("pk", flat=True)))
            assert state() == before
            assert not IndexEntry.objects.filter(unit__decision=None).exists()
            # Whatever is left can still be finished: by the queue, the inbox and rulings.
            index.units.update(leased_to=None)
            for referral in open_referrals(index):
                resolve(referral=referral, by=admin)
            for expert in (admin, *experts):
                while shown := next_unit(index, expert):
                    decide(shown, expert, "air")
            for disputed in index.units.filter(pending__first_answer__isnull=False):
                decide(disputed, admin, "air")
            assert set(index.units.values_list("stage", flat=True)) == {Unit.Stage.SETTLED}
            transaction.set_rollback(True)

    run()


def test_a_decided_shortlist_leaves_the_head_of_the_queue(index, expert):
    decided, waiting = unit(index, "chimneys", 1), unit(index, "chimneys", 2)
    suggest(decided, "air", priority=0.9)
    suggest(waiting, "permits", priority=0.1)
    decide(decided, expert, "air")
    sink_settled(index.pk)
    assert [row.unit for row in Shortlist.objects.order_by("-priority")] == [waiting, decided]
