from django.db.models import Max, QuerySet

from legalindex.importing.fetching.models import Retrieval, Watch
from legalindex.legislation.models import Code
from legalindex.topics.models import Index


def fetched_codes(index: Index | None = None) -> QuerySet[Code]:
    """Those of the index, or of the whole library. Each has `fetched_at`, its last fetch; most recent first."""
    among = index.codes.all() if index else Code.objects.all()
    fetched = among.annotate(fetched_at=Max("retrievals__fetched_at")).filter(fetched_at__isnull=False)
    return fetched.select_related("watch__upload").order_by("-fetched_at", "pk")


def all_retrievals() -> QuerySet[Retrieval]:
    """Newest first."""
    return Retrieval.objects.select_related("code").order_by("-pk")


def all_watches() -> QuerySet[Watch]:
    return Watch.objects.select_related("code").order_by("pk")
