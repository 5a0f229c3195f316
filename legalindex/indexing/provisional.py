"""The machine's own entries for undecided units, made only while the audit supports the admin's precision."""

from collections.abc import Collection
from math import ceil

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy

from classifier.precision import Z_CLAIM, supported_threshold
from legalindex.indexing.audit import audited
from legalindex.indexing.models import IndexEntry, Origin, ReviewSettings, Shortlist, Unit
from legalindex.indexing.shortlists import offers, short_transactions
from legalindex.jobs.kinds import JobKind
from legalindex.jobs.services import request_job
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index

FILE_PROVISIONALLY = JobKind("file-provisionally", gettext_lazy("Filing provisionally"))


def machine_entries(index: Index) -> QuerySet[IndexEntry]:
    return IndexEntry.objects.filter(unit__index=index, origin=Origin.MACHINE)


def threshold_for(index: Index, percent: int) -> float | None:
    scores = [(offer.score, offer.topic in chosen) for shortlist, chosen in audited(index) for offer in shortlist]
    return supported_threshold(scores, percent / 100)


def fewest_audits(percent: int) -> int:
    """How many suggestions must be checked, and all be right, before the audit supports this precision."""
    return ceil(Z_CLAIM**2 * percent / (100 - percent))


def file_provisionally(index: Index, unit_ids: Collection[int] | None = None) -> None:
    """Make the machine's entries follow the shortlists of these units, or of all. Call it outside a transaction."""
    settings = ReviewSettings.of(index)
    if settings.provisional_percent is None:
        return
    threshold = threshold_for(index, settings.provisional_percent)
    if threshold != settings.provisional_threshold and unit_ids is not None:
        if threshold is None:
            unit_ids = None
        else:
            # Going over a large index would hold up the refreshes that experts wait for. Only a stop cannot wait.
            request_job(FILE_PROVISIONALLY, index_id=index.pk)
    if unit_ids is None:
        unit_ids = set(machine_entries(index).values_list("unit", flat=True))
        if threshold is not None:
            unit_ids.update(
                Shortlist.objects.filter(index=index, confidence__gte=threshold).values_list("pk", flat=True)
            )
    for batch in short_transactions(sorted(unit_ids)):
        with transaction.atomic():
            if not _file(index, batch, threshold, settings.provisional_percent):
                return
    ReviewSettings.objects.filter(index=index, provisional_percent=settings.provisional_percent).update(
        provisional_threshold=threshold
    )


def _file(index: Index, unit_ids: Collection[int], threshold: float | None, percent: int) -> bool:
    """False if an admin has changed the precision meanwhile."""
    tree = hold_tree(index)
    settings = ReviewSettings.objects.select_for_update().get(index=index)
    if settings.provisional_percent != percent:
        return False
    units = Unit.objects.filter(pk__in=unit_ids).order_by("pk").select_for_update(no_key=True)
    rows = [row for *row, decision in units.values_list("pk", "code", "stage", "decision") if decision is None]
    eligible = [pk for pk, code, stage in rows if code not in settings.withheld_codes and stage != Unit.Stage.OUT]
    # Suggestions from before the first training come from the topics' labels alone.
    shortlists = Shortlist.objects.filter(unit__in=eligible, model_number__gt=0)
    wanted = {
        (unit, offer.topic.pk)
        for unit, suggestions in shortlists.values_list("unit", "suggestions")
        for offer in offers(tree, suggestions)
        if threshold is not None and offer.score >= threshold
    }
    entries = IndexEntry.objects.filter(unit__in=[row[0] for row in rows], origin=Origin.MACHINE)
    present = {(unit, topic): pk for pk, unit, topic in entries.values_list("pk", "unit", "topic")}
    IndexEntry.objects.filter(pk__in=[pk for pair, pk in present.items() if pair not in wanted]).delete()
    IndexEntry.objects.bulk_create(
        IndexEntry(unit_id=unit, topic_id=topic, origin=Origin.MACHINE, filed_at=timezone.now())
        for unit, topic in wanted - present.keys()
    )
    return True
