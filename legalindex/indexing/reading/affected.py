"""Filed articles whose meaning may have shifted, because an article that they cite was changed or repealed."""

import datetime
from dataclasses import dataclass, field

from django.db.models import Exists, F, OuterRef, Q, QuerySet
from django.db.models.functions import TruncDate

from legalindex.accounts.models import Viewer
from legalindex.hints import Last, listed
from legalindex.legislation.changes import changes_in_force
from legalindex.legislation.models import Change, Placement, Reference
from legalindex.topics.models import Index

_UNIT = "wording__placements__units__"


@dataclass
class Amendment:
    # The article as it stands, or as it last stood.
    placement: Placement
    repealed: bool
    change: Change
    # From when an expert could have known of it.
    known_at: datetime.datetime
    unit_ids: list[int] = field(default_factory=list)


def amendments_cited(viewer: Viewer, index: Index, article_id: int | None = None) -> list[Amendment]:
    """Newest first, each with the citing units that nobody has filed again since."""
    changes = changes_in_force(viewer).exclude(kind=Change.Kind.NEW)
    if article_id:
        changes = changes.filter(article=article_id)
    citing = _filed_references(index, changes)
    rows = list(citing.values_list("target_article", f"{_UNIT}pk", f"{_UNIT}decision__made_at").distinct())
    cited = listed({article for article, _unit, _made_at in rows})
    in_force = Placement.objects.filter(article__in=cited, current=True, repealed=False).prefetch_related("code")
    standing = {placement.article_id: placement for placement in in_force}
    found = {}
    for change in changes.filter(article__in=cited).prefetch_related("before__code", "after__code").reverse():
        repealed = change.with_act or change.article_id not in standing
        known_at = max(change.recorded_at, _start_of(change.in_force_from))
        placement = standing.get(change.article_id, change.placement)
        found[change.article_id] = Amendment(placement, repealed, change, known_at)
    for article, pk, made_at in rows:
        if made_at < found[article].known_at:
            found[article].unit_ids.append(pk)
    amendments = [amendment for amendment in found.values() if amendment.unit_ids]
    amendments.sort(key=lambda one: (one.placement.code_id, one.placement.position))
    return sorted(amendments, key=lambda one: one.change.in_force_from, reverse=True)


def cites_amendments(viewer: Viewer, index: Index) -> bool:
    """Whether `amendments_cited` would give any, without reading them all."""
    changes = changes_in_force(viewer).exclude(kind=Change.Kind.NEW)
    later = Q(recorded_at__gt=OuterRef("filed_at")) | Q(in_force_from__gt=OuterRef("filed_on"))
    citing = _filed_references(index, changes).annotate(filed_at=F(f"{_UNIT}decision__made_at"))
    citing = citing.annotate(filed_on=TruncDate("filed_at", tzinfo=datetime.UTC))
    return citing.filter(Exists(changes.filter(later, article=OuterRef("target_article")))).exists()


def _filed_references(index: Index, changes: QuerySet[Change]) -> QuerySet[Reference]:
    """The references from the index's filed units to the articles of these changes."""
    references = Reference.objects.filter(target_article__in=changes.values("article"))
    references = references.exclude(target_article=F("wording__article"))
    citing = references.alias(index=Last(f"{_UNIT}index"), live=F(f"{_UNIT}live"), decision=F(f"{_UNIT}decision"))
    return citing.filter(index=index.pk, live=True, decision__isnull=False)


def _start_of(day: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(day, datetime.time.min, datetime.UTC)
