"""Which units an index has."""

from django.db.models import QuerySet

from legalindex.indexing.models import Unit
from legalindex.legislation.models import Code, Placement
from legalindex.topics.models import Index

FILED_KINDS = (Placement.Kind.ARTICLE, Placement.Kind.ANNEX, Placement.Kind.SCHEDULE)


def units_of(index: Index) -> QuerySet[Unit]:
    """The live units, with all that is needed to show them."""
    return index.units.filter(live=True).select_related(
        "code", "placement__code", "placement__wording", "placement__chapter"
    )


def find_unit(index: Index, *, code: str, article: str | None, part: str = "") -> Unit | None:
    if article is None:
        return units_of(index).filter(code__key=code, article=None).first()
    edition = Code.objects.filter(key=code).values("edition")
    placement = Placement.objects.filter(edition__in=edition, key=article).values("article")
    if unit := units_of(index).filter(article__in=placement, part=part, pinned=False).first():
        return unit
    # An excerpt keeps the id that it had in its own edition.
    excerpts = units_of(index).filter(code__in=Code.objects.filter(key=code), pinned=True)
    return excerpts.filter(placement__key=article, part=part).first()
