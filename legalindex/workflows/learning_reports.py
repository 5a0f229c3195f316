from django.urls import reverse

from legalindex.jobs.kinds import Progress, Result
from legalindex.learning.models import Report
from legalindex.learning.reports import EVALUATE, SIMULATE, work_out
from legalindex.learning.tree_health import CHECK_HEALTH

# Jobs that train many times over, and that nothing else waits for.
STUDIES = frozenset(kind.name for kind in (EVALUATE, SIMULATE, CHECK_HEALTH))


@EVALUATE.handler
@SIMULATE.handler
def report(progress: Progress, *, index_id: int, report_id: int) -> Result:
    if (found := Report.objects.filter(pk=report_id).first()) is None:
        return None
    work_out(found, progress)
    return {"next": reverse(found.kind, args=[found.index.slug, found.pk])}
