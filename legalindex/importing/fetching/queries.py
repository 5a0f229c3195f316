from django.db.models import Max, QuerySet

from legalindex.legislation.models import Code


def fetched_codes(among: QuerySet[Code]) -> QuerySet[Code]:
    """Each with `fetched_at`, its last fetch; the most recent first."""
    fetched = among.annotate(fetched_at=Max("retrievals__fetched_at")).filter(fetched_at__isnull=False)
    return fetched.select_related("watch__upload").order_by("-fetched_at", "pk")
