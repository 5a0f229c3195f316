"""Brings the library of an earlier version up to date, where that takes the live code. Migrations ask for this."""

from typing import Any

from django.db import transaction
from django.db.models import Count, Q
from django.db.models.functions import Length
from django.utils import timezone

from legalindex.audit.models import AuditEntry
from legalindex.bulk import update_rows
from legalindex.formats.parsed import Provision
from legalindex.hints import listed
from legalindex.importing.editions import align_indexes, follow_up
from legalindex.importing.fetching.models import Retrieval
from legalindex.indexing.filing.locks import lock_codes
from legalindex.indexing.models import Decision, Referral
from legalindex.jobs.kinds import UPGRADE, JobKind, Progress
from legalindex.legislation.models import Edition, Placement
from legalindex.legislation.repeal_notes import LONGEST_NOTE, is_repeal_note
from legalindex.legislation.services import lock_library
from legalindex.publishing.coming import request_reminder


@JobKind("upgrade-editions", "Bringing stored editions up to date", UPGRADE).handler
@transaction.atomic
def upgrade_editions(progress: Progress) -> None:
    lock_library()
    _keep_withdrawn()
    # Version 0.2.0 queued the notes in a first edition. One on which somebody has worked stays as it is.
    short = Placement.objects.alias(length=Length("wording__text")).filter(repealed=False, length__lte=LONGEST_NOTE)
    for facts in (Decision.objects.all(), Referral.objects.all()):
        wordings: Any = facts.exclude(unit__placement=None).values("unit__placement__wording")
        short = short.exclude(wording__in=wordings)
    rows = short.values_list("pk", "code", "wording__heading", "wording__text").iterator()
    notes = {pk: code for pk, code, heading, text in rows if is_repeal_note(Provision("", "", heading, text))}
    code_ids = set(notes.values())
    # What a private edition says of its act is no longer shown, and a part of an article serves only its own judgments.
    others = set(Edition.objects.filter(Q(published=False) | Q(partial=True)).values_list("code", flat=True))
    misdated = _annexed_codes()
    others |= {edition.code_id for edition in misdated}
    lock_codes(code_ids | others)
    for edition in misdated:
        _date_by_retrieval(edition)
    update_rows(Placement, ["repealed"], [(True, pk) for pk in notes])
    # Their changes are then recorded afresh.
    Edition.objects.filter(code__in=listed(code_ids)).update(follows=None)
    align_indexes(code_ids)
    follow_up(others, align_indexes(others))
    request_reminder()


def _keep_withdrawn() -> None:
    """An edition that an admin withdrew by hand, when that lasted beyond its day, never publishes itself."""
    withdrawn = set(AuditEntry.objects.filter(action="withdrew an edition").values_list("subject", flat=True))
    coming = Edition.objects.filter(embargoed=True)
    ids = [
        pk for pk, title, day in coming.values_list("pk", "title", "in_force_from") if f"{title} ({day})" in withdrawn
    ]
    coming.filter(pk__in=listed(ids)).update(embargoed=False)


def _annexed_codes() -> list[Edition]:
    """Normattiva's editions of a code that is annexed to a decree. Each of the two has an Article 1."""
    firsts = Placement.objects.filter(code__key__startswith="urn:nir:", kind=Placement.Kind.ARTICLE, number="1")
    annexed = firsts.values("edition").annotate(count=Count("pk")).filter(count__gt=1).values("edition")
    return list(Edition.objects.filter(pk__in=annexed, dated=True, partial=False).select_related("source"))


def _date_by_retrieval(edition: Edition) -> None:
    """It had the date of the decree's own few articles, so any older version that came later would replace it."""
    imported = edition.source.created_at
    fetched = Retrieval.objects.filter(code=edition.code_id, fetched_at__gte=imported).order_by("pk").first()
    is_fetched = fetched and edition.source.file_name.startswith("Normattiva: ")
    day = fetched.as_of if fetched and is_fetched else timezone.localdate(imported)
    if day > edition.in_force_from:
        Edition.objects.filter(pk=edition.pk).update(in_force_from=day, dated=False, applied_then=True)
