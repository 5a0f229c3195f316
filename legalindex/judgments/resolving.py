"""From a cited provision to its text as it stood when it was judged, and on into the review queue."""

import datetime
from collections.abc import Collection, Mapping
from functools import cache

from django.db.models import Exists, OuterRef, Q, QuerySet

from legalindex.bulk import in_batches
from legalindex.citations.cited import Act
from legalindex.citations.numbers import number_key
from legalindex.citations.resolve import Home
from legalindex.indexing.filing.excerpts import excerpt_unit, whole_act_unit, withdraw_excerpts
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.filing.locks import lock_codes
from legalindex.indexing.models import Origin, Unit
from legalindex.judgments.fragments import has_cited_text
from legalindex.judgments.models import Excerpt, Judgment, RuledProvision
from legalindex.judgments.queries import closed_objects
from legalindex.legislation.models import CodeName, Edition, Placement
from legalindex.legislation.references.library import Library
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index

ITALY = Home("it", "it")


def resolve_judgments(judgment_ids: Collection[int]) -> set[Index]:
    """Call it in a transaction. Returns the indexes that got something to file."""
    batches = (RuledProvision.objects.filter(decision__judgment__in=batch) for batch in in_batches(judgment_ids))
    return set[Index]().union(*map(_resolve, batches))


def resolve_to_codes(code_ids: Collection[int]) -> set[Index]:
    """After these codes came, changed or went."""
    if not Judgment.objects.exists():
        return set()
    concerned = (
        RuledProvision.objects.filter(
            Q(code__in=batch) | Q(lookup__in=CodeName.objects.filter(code__in=batch).values("key"))
        )
        for batch in in_batches(code_ids)
    )
    return set[Index]().union(*map(_resolve, concerned))


def withdraw_unwanted(unit_ids: Collection[int]) -> None:
    """An excerpt that no object needs any more leaves the index. Its decisions return if it is needed again."""
    for batch in in_batches(unit_ids):
        withdraw_excerpts(list(_unwanted(batch)))


def edition_on(code_id: int, day: datetime.date) -> Edition | None:
    """The edition to which a judgment of that day resolves."""
    return _in_force(_editions_of(code_id), day)


def _resolve(provisions: QuerySet[RuledProvision]) -> set[Index]:
    rows = list(
        provisions.select_related("decision__judgment").defer("decision__judgment__text", "decision__judgment__ruling")
    )
    library, editions_of, articles_of = Library(), cache(_editions_of), cache(_articles_of)
    text_at = cache(_text_at)
    library.load(Act(**row.act) for row in rows)
    moved, code_ids = [], {row.code_id for row in rows}
    for row in rows:
        code = library.code_of(Act(**row.act), ITALY)
        edition = _in_force(editions_of(code), row.decision.judgment.day) if code else None
        placement = articles_of(edition.pk).get(number_key(row.article)) if edition and row.article else None
        if edition and edition.partial and placement and not has_cited_text(text_at(placement), row.paragraph):
            placement = None
        if (row.code_id, row.placement_id) != (target := (code if edition else None, placement)):
            row.code_id, row.placement_id = target
            moved.append(row)
    lock_codes(list(filter(None, code_ids | {row.code_id for row in moved})))
    RuledProvision.objects.bulk_update(moved, ["code", "placement"], batch_size=200)
    # The unit that each of them had, by the ids of the provision and the index.
    outdated: dict[tuple[int, int], int] = {}
    for batch in in_batches(moved):
        stale = Excerpt.objects.filter(provision__in=batch)
        outdated |= {(row, index): unit for row, index, unit in stale.values_list("provision", "unit__index", "unit")}
        stale.delete()
    indexes = _cut_out(provisions, outdated)
    withdraw_unwanted(set(outdated.values()))
    return indexes


def _unwanted(unit_ids: Collection[int]) -> QuerySet[Unit]:
    """One that a file of filings has named is in the index in its own right."""
    imported = decisions_in_effect().filter(unit=OuterRef("pk"), origin=Origin.IMPORTED)
    return Unit.objects.filter(~Exists(imported), pk__in=unit_ids, pinned=True, live=True, excerpts=None)


def _text_at(placement_id: int) -> str:
    return Placement.objects.values_list("wording__text", flat=True).get(pk=placement_id)


def _editions_of(code_id: int) -> list[Edition]:
    return list(Edition.objects.filter(code=code_id).order_by("in_force_from", "pk"))


def _in_force(editions: list[Edition], day: datetime.date) -> Edition | None:
    """A text without a date is all that there is to go by. One that is dated later is not what the Court saw."""
    begun = [edition for edition in editions if edition.in_force_from <= day]
    found = begun[-1:] or [edition for edition in editions[:1] if not edition.dated]
    return found[0] if found else None


def _articles_of(edition_id: int) -> dict[str, int]:
    """A number that repeats names no one article."""
    rows = Placement.objects.filter(edition=edition_id, kind=Placement.Kind.ARTICLE).values_list("number", "pk")
    found: dict[str, list[int]] = {}
    for number, pk in rows:
        found.setdefault(number_key(number), []).append(pk)
    return {number: ids[0] for number, ids in found.items() if len(ids) == 1}


def _cut_out(provisions: QuerySet[RuledProvision], outdated: Mapping[tuple[int, int], int]) -> set[Index]:
    objects = provisions.filter(role=RuledProvision.Role.OBJECT, incidental=False)
    found = objects.filter(Q(article="", code__isnull=False) | Q(placement__isnull=False))
    touched = set()
    for index in Index.objects.filter(pk__in=found.values("decision__judgment__filed_in")).order_by("pk"):
        hold_tree(index)
        waiting = found.filter(decision__judgment__filed_in=index).exclude(excerpts__unit__index=index)
        waiting = waiting.exclude(pk__in=closed_objects(index))
        for row in waiting.select_related("code", "placement__code", "placement__wording", "placement__edition"):
            assert row.code
            if row.placement and index.unit == Index.UnitKind.ARTICLE:
                former = outdated.get((row.pk, index.pk))
                spare = _unwanted([former]).first() if former else None
                unit = excerpt_unit(index=index, placement=row.placement, paragraph=row.paragraph, replacing=spare)
            else:
                unit = whole_act_unit(index=index, code=row.code)
            Excerpt.objects.create(provision=row, unit=unit)
            touched.add(index)
    return touched
