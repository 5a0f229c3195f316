"""The machine's own entries for undecided units, made only while the audit supports the admin's precision."""

from collections.abc import Collection
from math import ceil

from django.db import transaction
from django.db.models import Count, QuerySet
from django.utils.translation import gettext_lazy

from classifier.precision import Z_CLAIM, supported_threshold
from legalindex.indexing.filing.locks import lock_units
from legalindex.indexing.filing.writer import update_units
from legalindex.indexing.models import IndexEntry, Origin, ProvisionalFiling, ReviewSettings, Shortlist, Unit
from legalindex.indexing.quality.spot_checks import audited
from legalindex.indexing.queue.shortlists import offers, short_transactions
from legalindex.jobs.kinds import JobKind, Progress
from legalindex.jobs.services import request_job
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

FILE_PROVISIONALLY = JobKind("file-provisionally", gettext_lazy("Filing provisionally"))


def machine_entries(index: Index) -> QuerySet[IndexEntry]:
    return IndexEntry.objects.filter(unit__index=index, origin=Origin.MACHINE)


def provisional_filings(index: Index) -> QuerySet[ProvisionalFiling]:
    """Also those that a decision hides, and that would show again if it were undone."""
    return ProvisionalFiling.objects.filter(unit__index=index)


def hold_settings(index: Index) -> ReviewSettings:
    """Lock an index's settings, after its tree and before its units."""
    hold_tree(index)
    return ReviewSettings.objects.select_for_update().get_or_create(index=index)[0]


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
        unit_ids = set(provisional_filings(index).values_list("unit", flat=True))
        if threshold is not None:
            unit_ids.update(
                Shortlist.objects.filter(index=index, confidence__gte=threshold).values_list("pk", flat=True)
            )
    for batch in short_transactions(sorted(unit_ids)):
        if not _file(index, batch, threshold, settings.provisional_percent):
            return
    ReviewSettings.objects.filter(index=index, provisional_percent=settings.provisional_percent).update(
        provisional_threshold=threshold
    )


@transaction.atomic
def _file(index: Index, unit_ids: Collection[int], threshold: float | None, percent: int) -> bool:
    """False if an admin has changed the precision meanwhile."""
    settings = hold_settings(index)
    if settings.provisional_percent != percent:
        return False
    tree, units = tree_of(index), lock_units(unit_ids, missing_ok=True)
    present = dict(ProvisionalFiling.objects.filter(unit__in=list(units)).values_list("unit", "topics"))
    eligible = [
        pk
        for pk, unit in units.items()
        if unit.code_id not in settings.withheld_codes and (pk in present or _waits_for_decision(unit))
    ]
    # Suggestions from before the first training come from the topics' labels alone.
    shortlists = Shortlist.objects.filter(unit__in=eligible, model_number__gt=0)
    wanted = {}
    if threshold is not None:
        for unit, suggestions in shortlists.values_list("unit", "suggestions"):
            if sure := sorted(offer.topic.pk for offer in offers(tree, suggestions) if offer.score >= threshold):
                wanted[unit] = sure
    changed = [pk for pk in units if present.get(pk) != wanted.get(pk)]
    ProvisionalFiling.objects.filter(unit__in=changed).delete()
    ProvisionalFiling.objects.bulk_create(
        ProvisionalFiling(unit_id=pk, topics=wanted[pk]) for pk in changed if pk in wanted
    )
    update_units(tree, changed)
    return True


def _waits_for_decision(unit: Unit) -> bool:
    return unit.decision_id is None and unit.stage != Unit.Stage.OUT


@FILE_PROVISIONALLY.handler
def file_all(progress: Progress, *, index_id: int) -> None:
    file_provisionally(Index.objects.get(pk=index_id))


def machine_entry_counts(index: Index, code_ids: Collection[int]) -> dict[int, int]:
    """By code id."""
    return dict(machine_entries(index).filter(unit__code__in=code_ids).values_list("unit__code").annotate(Count("pk")))
