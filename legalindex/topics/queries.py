"""Looking up indexes and their reports, whoever is asking."""

from django.db.models import QuerySet

from legalindex.collation import Alphabetical
from legalindex.prepared import Argument, prepared
from legalindex.topics.models import HealthReport, Index


def all_indexes() -> QuerySet[Index]:
    """By title. To list them for a viewer, use `access.indexes_open_to`."""
    return Index.objects.order_by(Alphabetical("title"))


def index_with_slug(slug: str) -> Index | None:
    return next(iter(_with_slug(slug)), None)


@prepared
def _with_slug(slug: Argument) -> QuerySet[Index]:
    return Index.objects.filter(slug=slug)


def is_index_title(title: str) -> bool:
    return Index.objects.filter(title=title).exists()


def health_report_of(index: Index) -> HealthReport | None:
    return HealthReport.objects.filter(index=index).defer("trials").first()
