"""Looking up indexes and their reports, whoever is asking."""

from django.db.models import QuerySet

from legalindex.collation import Alphabetical
from legalindex.topics.models import HealthReport, Index


def all_indexes() -> QuerySet[Index]:
    """By title. To list them for a viewer, use `access.indexes_open_to`."""
    return Index.objects.order_by(Alphabetical("title"))


def index_with_slug(slug: str) -> Index | None:
    return Index.objects.filter(slug=slug).first()


def health_report_of(index: Index) -> HealthReport | None:
    return HealthReport.objects.filter(index=index).defer("trials").first()
