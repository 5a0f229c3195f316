"""Makes an index's units follow the editions in force: adds the new, retires the repealed, rechecks the reworded."""

from collections.abc import Collection

from django.db.models import QuerySet

from legalindex.bulk import in_batches, insert_rows, update_rows
from legalindex.indexing.models import IndexEntry, Origin, Shortlist, Unit
from legalindex.indexing.parts import align_parts
from legalindex.indexing.pins import make_way_for_whole_codes
from legalindex.indexing.texts import mark_if_reworded
from legalindex.indexing.units import FILED_KINDS
from legalindex.legislation.models import Code, Import, Placement
from legalindex.topics.models import Index, IndexedCode
from legalindex.topics.services import withhold_public_codes

_MOVED = ["live", "placement", "position", "recheck"]


def join_index(
    *, index: Index, code_ids: Collection[int], source: Import | None = None, excerpts_only: bool = False
) -> set[int]:
    """Returns the ids of the codes that were new to the index."""
    joining = set(code_ids) - set(index.indexed_codes.values_list("code", flat=True))
    IndexedCode.objects.bulk_create(
        IndexedCode(index=index, code_id=pk, source=source, excerpts_only=excerpts_only) for pk in sorted(joining)
    )
    withhold_public_codes(index=index, code_ids=joining)
    if not excerpts_only and (partial := _excerpted(index) & set(code_ids)):
        index.indexed_codes.filter(code__in=partial).update(excerpts_only=False)
        make_way_for_whole_codes(index, partial)
        joining |= partial
    align_units(index=index, code_ids=joining)
    return joining


def align_units(*, index: Index, code_ids: Collection[int]) -> None:
    """It also follows a step back, when an edition is reversed: call it before that edition's rows are deleted."""
    for batch in in_batches(sorted(set(code_ids) - _excerpted(index)), 200):
        _align_articles(index, batch)
        _align_whole_codes(index, batch)


def units_for(index: Index, placements: Collection[Placement]) -> dict[int, Unit]:
    """By article id. Whatever is filed becomes a unit, a preamble too."""
    articles = {placement.article_id: placement for placement in placements}
    units: dict[int, Unit] = {}
    for batch in in_batches(articles):
        found = index.units.filter(article__in=batch, part="").select_related("decision")
        units |= {unit.article_id or 0: unit for unit in found}
    for article, placement in articles.items():
        if article not in units:
            live = placement.current and not (placement.repealed or placement.code.repealed)
            units[article] = index.units.create(
                code_id=placement.code_id,
                article_id=article,
                placement=placement,
                position=placement.position,
                live=live,
            )
        elif units[article].placement_id == placement.pk:
            units[article].placement = placement
    return units


def _excerpted(index: Index) -> set[int]:
    return set(index.indexed_codes.filter(excerpts_only=True).values_list("code", flat=True))


def _in_force() -> QuerySet[Placement]:
    return Placement.objects.filter(current=True, repealed=False, code__repealed=False)


def _align_articles(index: Index, code_ids: Collection[int]) -> None:
    in_force = _in_force().filter(code__in=code_ids)
    own = index.units.filter(code__in=code_ids).exclude(article=None)
    columns = own.values_list("pk", "article", "live", "placement", "placement__wording", "part", "pinned")
    units = [row[:-1] for row in columns if not row[-1]]
    with_parts = {article for _pk, article, *_rest, part in units if part}
    places = in_force.values_list("article", "pk", "wording", "position")
    current = {article: place for article, *place in places} if units else {}
    # Most articles of a new edition only move, which takes no object for each.
    moved, altered = [], []
    for pk, article, live, placement, wording, part in units:
        new_placement, new_wording, position = current.get(article, (None, None, None))
        if part or (new_placement == placement if live else new_placement is None):
            continue
        if live and new_wording == wording and article not in with_parts:
            moved.append((new_placement, position, pk))
        else:
            altered.append(pk)
    update_rows(Unit, ["placement", "position"], moved)
    for batch in in_batches(altered):
        _alter(batch, with_parts)
    if index.unit == Index.UnitKind.ARTICLE:
        known = {article for _pk, article, *_rest, part in units if not part}
        wanted = in_force.filter(kind__in=FILED_KINDS).order_by("code", "position")
        rows = wanted.values_list("article", "code", "pk", "position")
        names = ["index", "article", "code", "placement", "position"]
        insert_rows(Unit, names, [(index.pk, *row) for row in rows if row[0] not in known])


def _alter(unit_ids: Collection[int], with_parts: Collection[int | None]) -> None:
    """Articles that were repealed, restored or reworded, or whose paragraphs must follow."""
    units = list(Unit.objects.filter(pk__in=unit_ids).select_related("decision__wording", "placement"))
    in_force = _in_force().filter(article__in=[unit.article_id for unit in units]).select_related("wording")
    current = {placement.article_id: placement for placement in in_force}
    reworded = []
    for unit in units:
        placement = current.get(unit.article_id or 0)
        unit.live = placement is not None
        if placement and unit.placement and placement.pk != unit.placement_id:
            if placement.wording_id != unit.placement.wording_id:
                reworded.append(unit.pk)
            unit.placement, unit.position = placement, placement.position
            mark_if_reworded(unit)
    update_rows(Unit, _MOVED, [(u.live, u.placement_id, u.position, str(u.recheck), u.pk) for u in units])
    # What the machine made of the old wording says nothing of the new.
    Shortlist.objects.filter(unit__in=reworded).delete()
    IndexEntry.objects.filter(unit__in=reworded, origin=Origin.MACHINE).delete()
    for unit in units:
        if unit.article_id in with_parts:
            align_parts(unit)


def _align_whole_codes(index: Index, code_ids: Collection[int]) -> None:
    units = list(index.units.filter(code__in=code_ids, article=None).select_related("code", "decision"))
    for unit in (unit for unit in units if not unit.pinned):
        unit.live = not unit.code.repealed
        mark_if_reworded(unit)
    update_rows(Unit, ["live", "recheck"], [(unit.live, str(unit.recheck), unit.pk) for unit in units])
    if index.unit == Index.UnitKind.CODE:
        lacking = Code.objects.filter(pk__in=set(code_ids) - {unit.code_id for unit in units}).order_by("pk")
        rows = [(index.pk, pk, not repealed) for pk, repealed in lacking.values_list("pk", "repealed")]
        insert_rows(Unit, ["index", "code", "live"], rows)
