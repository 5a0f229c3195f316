"""An admin's say over audits, double review and provisional filing."""

from django.db import transaction
from django.utils.translation import gettext_lazy, gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.indexing.filing.locks import lock_units
from legalindex.indexing.filing.writer import update_units
from legalindex.indexing.models import ReviewSettings
from legalindex.indexing.quality.provisional import (
    FILE_PROVISIONALLY,
    hold_settings,
    machine_entries,
    provisional_filings,
)
from legalindex.jobs.services import request_job
from legalindex.legislation.models import Code
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

# The bounds of each setting.
AUDIT_PERCENT, DOUBLE_PERCENT, PROVISIONAL_PERCENT = (0, 50), (0, 100), (50, 99)
_NAMES = {
    "audit_percent": gettext_lazy("Spot checks, in per cent"),
    "double_percent": gettext_lazy("Double review, in per cent"),
    "provisional_percent": gettext_lazy("Provisional filing: how many in a hundred must be right"),
}


@transaction.atomic
def change_settings(*, index: Index, by: User, **percents: int | None) -> None:
    settings = hold_settings(index)
    if not (changes := {name: value for name, value in percents.items() if getattr(settings, name) != value}):
        return
    ReviewSettings.objects.filter(index=index).update(**changes)
    subject = ", ".join(f"{_NAMES[name]}: {'–' if value is None else value}" for name, value in changes.items())
    log_action(by=by, action=gettext_noop("changed the review settings"), subject=subject, index_id=index.pk)
    if "provisional_percent" not in changes:
        return
    if changes["provisional_percent"] is None:
        withdraw_provisional(index=index, by=by)
    else:
        request_job(FILE_PROVISIONALLY, by=by, index_id=index.pk)


@transaction.atomic
def withdraw_provisional(*, index: Index, by: User, code: Code | None = None) -> int:
    """Remove the machine's entries for good: from one code, or from all, which turns provisional filing off."""
    settings, filings = hold_settings(index), provisional_filings(index)
    if code:
        settings.withheld_codes = sorted({*settings.withheld_codes, code.pk})
        filings = filings.filter(unit__code=code)
    else:
        settings.provisional_percent, settings.provisional_threshold, settings.withheld_codes = None, None, []
    settings.save()
    log_action(by=by, action=gettext_noop("withdrew provisional entries"), subject=code or index, index_id=index.pk)
    units = lock_units(list(filings.values_list("unit", flat=True)), missing_ok=True)
    withdrawn = machine_entries(index).filter(unit__in=filings.values("unit")).count()
    filings.delete()
    update_units(tree_of(index), units)
    return withdrawn
