"""Turns what 0.2.0 kept only as units' state into facts, from which the next command to start derives it afresh."""

from collections import defaultdict
from datetime import datetime
from typing import Any

from django.db import migrations


def record_facts(apps: Any, schema_editor: object) -> None:
    apps.get_model("topics", "IndexedCode").objects.filter(source__isnull=False).update(managed=True)
    if apps.get_model("indexing", "Unit").objects.exists():
        apps.get_model("jobs", "Job").objects.create(kind="derive-units", key="derive-units", queue="upgrade")
    record_provisional_filings(apps)
    record_waivers(apps)
    record_second_looks(apps)
    place_referrals(apps)


def record_provisional_filings(apps: Any) -> None:
    ProvisionalFiling = apps.get_model("indexing", "ProvisionalFiling")
    filings: dict[int, Any] = {}
    entries = apps.get_model("indexing", "IndexEntry").objects.filter(origin="machine").order_by("topic")
    for unit, topic, filed_at in entries.values_list("unit", "topic", "filed_at"):
        filings.setdefault(unit, ProvisionalFiling(unit_id=unit, topics=[], made_at=filed_at)).topics.append(topic)
    ProvisionalFiling.objects.bulk_create(filings.values(), batch_size=1000)


def record_waivers(apps: Any) -> None:
    """Letting a first answer stand used to copy it, as a ruling in the admin's name."""
    Decision, Waiver = apps.get_model("indexing", "Decision"), apps.get_model("indexing", "Waiver")
    for ruling in Decision.objects.filter(mode="ruling", undone_by=None).order_by("pk"):
        earlier = Decision.objects.filter(unit=ruling.unit_id, origin="expert", undoes=None, pk__lt=ruling.pk)
        answer = earlier.exclude(undone_by__pk__lt=ruling.pk).order_by("pk").last()
        is_copy = answer and not answer.binding and answer.first_answer_id is None and answer.topics == ruling.topics
        if is_copy and not Decision.objects.filter(undoes=answer).exists():
            Waiver.objects.create(decision=answer, made_by_id=ruling.expert_id, made_at=ruling.made_at)
            apps.get_model("indexing", "Unit").objects.filter(decision=ruling).update(decision=answer)
            ruling.delete()


def record_second_looks(apps: Any) -> None:
    Decision, SecondLook = apps.get_model("indexing", "Decision"), apps.get_model("indexing", "SecondLook")
    waiting = apps.get_model("indexing", "Unit").objects.filter(recheck="second-look").exclude(decision=None)
    SecondLook.objects.bulk_create(
        (SecondLook(unit_id=unit, asked_after_id=decision) for unit, decision in waiting.values_list("pk", "decision")),
        batch_size=1000,
    )
    # Requests that an expert has met, which return if that decision is undone.
    for answer in Decision.objects.filter(settled="second-look", origin="expert", undone_by=None):
        if earlier := Decision.objects.filter(unit=answer.unit_id, pk__lt=answer.pk).order_by("pk").last():
            SecondLook.objects.create(unit_id=answer.unit_id, asked_after=earlier, made_at=answer.made_at)


def place_referrals(apps: Any) -> None:
    """Place each among its unit's decisions. One that a decision or a split had closed counts as unanswered."""
    Decision, Referral = apps.get_model("indexing", "Decision"), apps.get_model("indexing", "Referral")
    answers = defaultdict(list)
    decisions = Decision.objects.filter(unit__in=Referral.objects.values("unit"), origin="expert", undoes=None)
    for pk, unit, made_at in decisions.values_list("pk", "unit", "made_at"):
        answers[unit].append((pk, made_at))
    proposals = apps.get_model("indexing", "TopicProposal").objects.exclude(state="waiting")
    settled_proposals = set(proposals.values_list("referral", flat=True))

    def latest_answer(unit: Any, moment: datetime | None = None) -> int | None:
        return max((pk for pk, made_at in answers[unit.pk] if moment is None or made_at <= moment), default=None)

    for referral in Referral.objects.select_related("unit"):
        unit = referral.unit
        referral.asked_after_id = latest_answer(unit, referral.made_at if referral.resolved_at else None)
        if referral.resolved_at:
            referral.answered_after_id = latest_answer(unit, referral.resolved_at)
            by_decision = referral.answered_after_id != referral.asked_after_id
            by_split = referral.resolved_by_id is None and not (unit.divided and unit.decision_id)
            if referral.pk in settled_proposals:
                if unit.recheck == "returned":
                    referral.answered_after_id = latest_answer(unit)
                elif by_decision:
                    referral.answered_after_id = referral.asked_after_id
            elif by_decision or by_split:
                referral.resolved_at = referral.resolved_by_id = referral.answered_after_id = None
        referral.save()


class Migration(migrations.Migration):
    dependencies = [("indexing", "0007_facts"), ("topics", "0005_facts"), ("jobs", "0002_language")]

    operations = [migrations.RunPython(record_facts, migrations.RunPython.noop)]
