"""From a cited provision to its text as it stood when it was judged, and on into the review queue."""

import datetime
from collections.abc import Collection
from functools import cache

from django.db.models import Q, QuerySet

from legalindex.bulk import in_batches
from legalindex.citations.cited import Act
from legalindex.citations.numbers import number_key
from legalindex.citations.resolve import Home
from legalindex.indexing.filing.excerpts import excerpt_unit, whole_act_unit, withdraw_excerpts
from legalindex.indexing.filing.locks import lock_codes
from legalindex.indexing.models import Unit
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
    """An excerpt that no object needs any more leaves the queue, unless an expert has answered on it."""
    for batch in in_batches(unit_ids):
        withdraw_excerpts(list(Unit.objects.filter(pk__in=batch, pinned=True, live=True, excerpts=None)))


def edition_on(code_id: int, day: datetime.date) -> int | None:
    """The edition to which a judgment of that day resolves."""
    return _in_force(_editions_of(code_id), day)


def _resolve(provisions: QuerySet[RuledProvision]) -> set[Index]:
    rows = list(
        provisions.select_related("decision__judgment").defer("decision__judgment__text", "decision__judgment__ruling")
    )
    library, editions_of, articles_of = Library(), cache(_editions_of), cache(_articles_of)
    library.load(Act(**row.act) for row in rows)
    moved, code_ids = [], {row.code_id for row in rows}
    for row in rows:
        code = library.code_of(Act(**row.act), ITALY)
        edition = _in_force(editions_of(code), row.decision.judgment.day) if code else None
        placement = articles_of(edition).get(number_key(row.article)) if edition and row.article else None
        if (row.code_id, row.placement_id) != (target := (code if edition else None, placement)):
            row.code_id, row.placement_id = target
            moved.append(row)
    lock_codes(list(filter(None, code_ids | {row.code_id for row in moved})))
    RuledProvision.objects.bulk_update(moved, ["code", "placement"], batch_size=200)
    outdated: list[int] = []
    for batch in in_batches(moved):
        outdated += (stale := Excerpt.objects.filter(provision__in=batch)).values_list("unit", flat=True)
        stale.delete()
    indexes = _cut_out(provisions)
    withdraw_unwanted(outdated)
    return indexes


def _editions_of(code_id: int) -> list[Edition]:
    return list(Edition.objects.filter(code=code_id).order_by("in_force_from", "pk"))


def _in_force(editions: list[Edition], day: datetime.date) -> int | None:
    """A text without a date is all that there is to go by. One that is dated later is not what the Court saw."""
    begun = [edition for edition in editions if edition.in_force_from <= day]
    found = begun[-1:] or [edition for edition in editions[:1] if not edition.dated]
    return found[0].pk if found else None


def _articles_of(edition_id: int) -> dict[str, int]:
    """A number that repeats names no one article."""
    rows = Placement.objects.filter(edition=edition_id, kind=Placement.Kind.ARTICLE).values_list("number", "pk")
    found: dict[str, list[int]] = {}
    for number, pk in rows:
        found.setdefault(number_key(number), []).append(pk)
    return {number: ids[0] for number, ids in found.items() if len(ids) == 1}


def _cut_out(provisions: QuerySet[RuledProvision]) -> set[Index]:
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
                unit = excerpt_unit(index=index, placement=row.placement, paragraph=row.paragraph)
            else:
                unit = whole_act_unit(index=index, code=row.code)
            Excerpt.objects.create(provision=row, unit=unit)
            touched.add(index)
    return touched
