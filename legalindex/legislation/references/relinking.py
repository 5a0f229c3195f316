"""Finding the links of stored acts again, after an upgrade has changed a grammar. See `migrations/_relinking.py`."""

import time

from django.db import connection, transaction
from django.utils.translation import gettext_lazy

from legalindex.jobs.kinds import JobKind, Progress
from legalindex.legislation.models import Code, Edition, LinkCorrection
from legalindex.legislation.references.linking import link_codes
from legalindex.legislation.services import lock_library

RELINK = JobKind("relink", gettext_lazy("Finding the links of stored acts again"))
# SQLite has one writer at a time. The pause between acts lets a waiting decision through.
_SQLITE_PAUSE_SECONDS = 0.025


@RELINK.handler
def relink(progress: Progress, *, only_corrected: bool = False) -> None:
    """Each act is saved as it is done, so a job that was cut off goes on where it stopped."""
    codes = Code.objects.filter(pk__in=Edition.objects.filter(linked=None).values("code"))
    if only_corrected:
        codes = codes.filter(key__in=LinkCorrection.objects.values("code_key"))
    due = list(codes.order_by("pk").values_list("pk", flat=True))
    for done, code in enumerate(due):
        progress(done / len(due))
        with transaction.atomic():
            lock_library()
            link_codes([code])
        if connection.vendor == "sqlite":
            time.sleep(_SQLITE_PAUSE_SECONDS)
