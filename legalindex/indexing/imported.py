"""Filings that come from a file. They never override an expert, and leave again with their import."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from legalindex.bulk import insert_rows
from legalindex.indexing.decisions import reopen
from legalindex.indexing.entries import current_topics, derive_entries
from legalindex.indexing.models import Decision, Origin, Unit
from legalindex.indexing.texts import as_read
from legalindex.legislation.models import Import
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index

_READ = ("wording_id", "start", "end", "edition_id")


@dataclass(frozen=True)
class Provenance:
    """What a file says about a filing, besides its topics."""

    author: str = ""
    made_at: datetime | None = None
    note: str = ""
    # Decisions that the file says this one replaced, oldest first. They are kept only for a unit that has none.
    earlier: Sequence[tuple[Collection[int], "Provenance"]] = ()


@dataclass
class ImportedFilings:
    added: int = 0
    # Units that an expert has decided otherwise. They keep the expert's topics.
    conflicts: list[Unit] = field(default_factory=list)


def import_filings(
    *,
    index: Index,
    filings: Mapping[Unit, Collection[int]],
    source: Import,
    provenance: Mapping[Unit, Provenance] | None = None,
) -> ImportedFilings:
    """Record a file's topic ids as imported decisions, where they are news. Call it in the import's transaction."""
    tree = hold_tree(index)
    outcome, decisions, filed, now = ImportedFilings(), [], [], timezone.now()
    for unit, topics in filings.items():
        if standing := unit.decision:
            same = set(current_topics(tree, standing.topics)) == set(current_topics(tree, topics))
            if standing.origin == Origin.EXPERT and not same:
                outcome.conflicts.append(unit)
            if same or standing.origin == Origin.EXPERT:
                continue
        told = (provenance or {}).get(unit, Provenance())
        read = as_read(unit)
        for chosen, by in [*(() if standing else told.earlier), (topics, told)]:
            when = min(by.made_at or now, now)
            own = (unit.pk, sorted(set(chosen)), by.author, by.note, when, unit.recheck)
            decisions.append((Origin.IMPORTED.value, source.pk, *own, *map(read.get, _READ)))
        filed.append(unit)
    insert_rows(
        Decision, ["origin", "source", "unit", "topics", "author", "note", "made_at", "settled", *_READ], decisions
    )
    Unit.objects.bulk_update([Unit(pk=unit.pk, recheck="") for unit in filed if unit.recheck], ["recheck"], 200)
    derive_entries(tree, sorted(unit.pk for unit in filed))
    outcome.added = len(filed)
    return outcome


@transaction.atomic
def remove_filings(*, source: Import) -> list[Index]:
    """Delete an import's decisions, so that those before them stand again. Returns the indexes to retrain."""
    indexes = list(Index.objects.filter(pk__in=source.decisions.values("unit__index")).order_by("pk"))
    for index in indexes:
        tree = hold_tree(index)
        decisions = source.decisions.filter(unit__index=index)
        touched = sorted(set(decisions.values_list("unit", flat=True)))
        standing = dict(index.units.filter(decision__source=source).values_list("pk", "decision__settled"))
        Decision.objects.filter(undoes__in=decisions).delete()
        decisions.delete()
        derive_entries(tree, touched)
        reopen(tree, standing)
    return indexes
