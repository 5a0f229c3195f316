"""Makes an index's units follow the editions in force. All of it runs after `lock_codes`."""

from collections.abc import Collection

from django.db.models import QuerySet

from legalindex.bulk import in_batches, insert_rows, update_rows
from legalindex.hints import listed
from legalindex.indexing.filing.parts import align_parts
from legalindex.indexing.filing.pins import follow_unchanged_texts, make_way_for_whole_codes
from legalindex.indexing.filing.units import FILED_KINDS
from legalindex.indexing.filing.writer import update_units
from legalindex.indexing.models import ProvisionalFiling, Shortlist, Unit
from legalindex.legislation.memberships import withhold_public_codes
from legalindex.legislation.models import Import, IndexedCode, Placement
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index


def join_index(
    *,
    index: Index,
    code_ids: Collection[int],
    source: Import | None = None,
    managed: bool = False,
    excerpts_only: bool = False,
) -> set[int]:
    """Returns the ids of the codes that were new to the index."""
    joining = set(code_ids) - set(index.indexed_codes.filter(code__in=listed(code_ids)).values_list("code", flat=True))
    IndexedCode.objects.bulk_create(
        IndexedCode(index=index, code_id=pk, source=source, managed=managed, excerpts_only=excerpts_only)
        for pk in sorted(joining)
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
    tree = hold_tree(index)
    excerpted = _excerpted(index)
    for batch in in_batches(sorted(set(code_ids) - excerpted), 200):
        update_units(tree, [*_align_articles(index, batch), *_align_whole_codes(index, batch)])
    for batch in in_batches(sorted(excerpted.intersection(code_ids)), 200):
        update_units(tree, follow_unchanged_texts(index, batch))


def units_for(index: Index, placements: Collection[Placement]) -> dict[int, Unit]:
    """By article id. Whatever is filed becomes a unit, a preamble too."""
    articles = {placement.article_id: placement for placement in placements}
    units: dict[int, Unit] = {}
    for batch in in_batches(articles):
        found = index.units.filter(article__in=batch, paragraph="", as_of=None).select_related("decision")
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


def _align_articles(index: Index, code_ids: Collection[int]) -> list[int]:
    """Returns the ids of the units whose state may have changed."""
    in_force = _in_force().filter(code__in=code_ids)
    ordinary = index.units.filter(code__in=code_ids, pinned=False).exclude(article=None)
    with_parts = set(ordinary.exclude(paragraph="").values_list("article", flat=True))
    units = list(ordinary.filter(paragraph="").values_list("pk", "article", "live", "placement", "placement__wording"))
    places = in_force.values_list("article", "pk", "wording", "position")
    current = {article: place for article, *place in places} if units else {}
    # Most articles of a new edition only move, which takes no object for each.
    moved, altered = [], []
    for pk, article, live, placement, wording in units:
        new_placement, new_wording, position = current.get(article, (None, None, None))
        if new_placement == (placement if live else None):
            continue
        if live and new_wording == wording and article not in with_parts:
            moved.append((new_placement, position, pk))
        else:
            altered.append(pk)
    update_rows(Unit, ["placement", "position"], moved)
    changed = [pk for batch in in_batches(altered) for pk in _alter(batch, with_parts)]
    if index.unit == Index.UnitKind.ARTICLE:
        known = {article for _pk, article, *_rest in units}
        wanted = in_force.filter(kind__in=FILED_KINDS).order_by("code", "position")
        rows = wanted.values_list("article", "code", "pk", "position")
        names = ["index", "article", "code", "placement", "position"]
        insert_rows(Unit, names, [(index.pk, *row) for row in rows if row[0] not in known])
    return changed


def _alter(unit_ids: Collection[int], with_parts: Collection[int | None]) -> list[int]:
    """Articles that were repealed, restored or reworded, or whose paragraphs must follow. Returns all their units."""
    units = list(Unit.objects.filter(pk__in=unit_ids).select_related("placement"))
    current = {placement.article_id: placement for placement in _in_force().filter(article__units__in=unit_ids)}
    reworded = set()
    for unit in units:
        placement = current.get(unit.article_id or 0)
        unit.live = placement is not None
        if placement and unit.placement:
            if placement.wording_id != unit.placement.wording_id:
                reworded.add(unit.pk)
            unit.placement, unit.position = placement, placement.position
    update_rows(Unit, ["live", "placement", "position"], [(u.live, u.placement_id, u.position, u.pk) for u in units])
    changed = list(unit_ids)
    for unit in units:
        if unit.article_id in with_parts:
            changed += (parts := align_parts(unit))
            reworded.update(parts if unit.pk in reworded else ())
    # What the machine made of the old wording says nothing of the new.
    Shortlist.objects.filter(unit__in=listed(reworded)).delete()
    ProvisionalFiling.objects.filter(unit__in=listed(reworded)).delete()
    return changed


def _align_whole_codes(index: Index, code_ids: Collection[int]) -> list[int]:
    """Returns the ids of these codes' units."""
    if index.unit == Index.UnitKind.CODE:
        having = index.units.filter(code__in=code_ids, article=None).values_list("code", flat=True)
        insert_rows(Unit, ["index", "code"], [(index.pk, pk) for pk in sorted(set(code_ids) - set(having))])
    units = list(index.units.filter(code__in=code_ids, article=None, pinned=False).values_list("pk", "code__repealed"))
    update_rows(Unit, ["live"], [(not repealed, pk) for pk, repealed in units])
    return [pk for pk, _repealed in units]
