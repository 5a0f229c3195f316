"""Which units an index has."""

from collections.abc import Collection, Iterable, Sequence

from django.db.models import F, QuerySet
from django.db.models.lookups import Exact

from legalindex.bulk import in_batches
from legalindex.hints import Last, listed
from legalindex.indexing.models import Unit
from legalindex.indexing.models.filing import ADDRESS_COLUMNS, Part, address
from legalindex.legislation.models import Code, Placement
from legalindex.prepared import Argument, prepared
from legalindex.topics.models import Index

FILED_KINDS = (Placement.Kind.ARTICLE, Placement.Kind.ANNEX, Placement.Kind.SCHEDULE)


def units_of(index: Index) -> QuerySet[Unit]:
    """The live units, with all that is needed to show them."""
    units = index.units.filter(live=True).select_related("code", "placement__code", "placement__chapter")
    # Prefetched rather than joined, so that the paragraphs of a long article share one copy of its text.
    return units.prefetch_related("placement__wording")


def addresses_of(index: Index, unit_ids: Iterable[int]) -> dict[int, dict[str, str | None]]:
    """`Unit.address` of those that are live, without an object for each."""
    units = Unit.objects.filter(Exact(Last("index"), index.pk), live=True)
    return {
        pk: address(*parts)
        for batch in in_batches(set(unit_ids))
        for pk, *parts in units.filter(pk__in=listed(batch)).values_list("pk", *ADDRESS_COLUMNS)
    }


def find_units(index: Index, wanted: Sequence[tuple[str, str | None, str]]) -> list[Unit | None]:
    """By code, article and part. Articles in force take one query together."""
    codes, articles = ({each[at] for each in wanted} for at in (0, 1))
    ids = {(code, key): article for code, key, article in _articles_named(codes, articles - {None})}
    article_ids = [ids.get((code, article), 0) for code, article, _part in wanted]
    parts = {part for _code, _article, part in wanted}
    found = {(unit.article_id, unit.paragraph): unit for unit in _units_of_articles(index.pk, article_ids, parts)}
    for unit in found.values():
        unit.index = index
    return [
        found.get((article_id, part)) or _other_unit(index, code, article, part)
        for article_id, (code, article, part) in zip(article_ids, wanted, strict=True)
    ]


@prepared
def _articles_named(code_keys: Argument, keys: Argument) -> QuerySet[Placement, tuple[str, str | None, int]]:
    editions = Code.objects.filter(key__in=code_keys).values("edition")
    return Placement.objects.filter(edition__in=editions, key__in=keys).values_list("code__key", "key", "article")


@prepared
def _units_of_articles(index_id: Argument, article_ids: Argument, parts: Argument) -> QuerySet[Unit]:
    units = Unit.objects.filter(index=index_id, article__in=article_ids, paragraph__in=parts, live=True, pinned=False)
    return units.select_related("code", "placement")


def other_units_of_article(unit: Unit) -> QuerySet[Unit]:
    """In the same index: the whole article first, and then its parts in reading order."""
    others = Unit.objects.filter(index=unit.index_id, article=unit.article_id or 0).exclude(pk=unit.pk)
    return others.order_by(F("start").asc(nulls_first=True), "pk").prefetch_related("placement__wording")


def decided_units_by_id(index: Index, ids: Collection[int]) -> dict[int, Unit]:
    """Those of the units that have a standing decision and no pending one."""
    return units_of(index).select_related("decision").filter(pending=None).exclude(decision=None).in_bulk(ids)


def sent_back_by_tree_edits(index: Index) -> QuerySet[Unit]:
    return index.units.filter(stage=Unit.Stage.SENT_BACK, recheck=Unit.Recheck.TREE)


def _other_unit(index: Index, code: str, article: str | None, part: str) -> Unit | None:
    if article is None:
        return units_of(index).filter(code__key=code, article=None).first()
    # An excerpt keeps the id that it had in its own edition.
    excerpts = units_of(index).filter(code__in=Code.objects.filter(key=code), pinned=True)
    return excerpts.filter(placement__key=article, **Part.parse(part)._asdict()).first()
