"""Filed articles whose meaning may have shifted, because an article that they cite was changed or repealed."""

import datetime
from collections import defaultdict
from dataclasses import dataclass, field

from django.db.models import Count, F, Q

from legalindex.accounts.models import Viewer
from legalindex.hints import Last
from legalindex.legislation.access import codes_open_to, editions_open_to
from legalindex.legislation.models import Code, Edition, Placement, Reference
from legalindex.topics.models import Index


@dataclass
class Amendment:
    # The article as it stands, or as it last stood.
    placement: Placement
    repealed: bool
    on: datetime.date
    # From when an expert could have known of it.
    known_at: datetime.datetime
    unit_ids: list[int] = field(default_factory=list)


def amendments_cited(viewer: Viewer, index: Index, article_id: int | None = None) -> list[Amendment]:
    """Newest first, each with the citing units that nobody has filed again since."""
    amended = Code.objects.annotate(count=Count("editions")).filter(Q(count__gt=1) | Q(repealed=True))
    codes = codes_open_to(viewer).filter(pk__in=amended.values("pk"))
    references = Reference.objects.filter(target_code__in=codes, target_article__isnull=False)
    references = references.exclude(target_article=F("wording__article"))
    if article_id:
        references = references.filter(target_article=article_id)
    unit = "wording__placements__units__"
    citing = references.alias(index=Last(f"{unit}index"), live=F(f"{unit}live"), decision=F(f"{unit}decision"))
    citing = citing.filter(index=index.pk, live=True, decision__isnull=False)
    editions = defaultdict(list)
    for edition in (
        editions_open_to(viewer).filter(code__in=codes).select_related("source").order_by("in_force_from", "pk")
    ):
        editions[edition.code_id].append(edition)
    placements: defaultdict[int, dict[int, Placement]] = defaultdict(dict)
    for placement in Placement.objects.filter(article__in=citing.values("target_article")).prefetch_related("code"):
        placements[placement.article_id][placement.edition_id] = placement
    found = {}
    for article, placed in placements.items():
        code = next(iter(placed.values())).code
        if amendment := _last_amendment(code, editions[code.pk], placed):
            found[article] = amendment
    for article, pk, made_at in citing.values_list(
        "target_article", f"{unit}pk", f"{unit}decision__made_at"
    ).distinct():
        if article in found and made_at < found[article].known_at:
            found[article].unit_ids.append(pk)
    amendments = [amendment for amendment in found.values() if amendment.unit_ids]
    return sorted(amendments, key=lambda one: (-one.on.toordinal(), one.placement.code_id, one.placement.position))


def _last_amendment(code: Code, editions: list[Edition], placed: dict[int, Placement]) -> Amendment | None:
    amendment = last = None
    for edition in editions:
        now = placed.get(edition.pk)
        gone = now is None or now.repealed
        changed = not (amendment and amendment.repealed) if gone else last and now and now.wording_id != last.wording_id
        if last and changed:
            known_at = max(edition.source.created_at, _start_of(edition.in_force_from))
            amendment = Amendment(last, gone, edition.in_force_from, known_at)
        last = last if gone else now
        if edition.pk == code.edition_id:
            break
    if last and code.repealed and code.repealed_on:
        # When the repeal was entered is not recorded, so what cites a repealed act stays listed.
        return Amendment(last, True, code.repealed_on, _start_of(datetime.date.max))
    if amendment and last:
        amendment.placement = last
    return amendment


def _start_of(day: datetime.date) -> datetime.datetime:
    return datetime.datetime.combine(day, datetime.time.min, datetime.UTC)
