"""Filings that come from a file. They never override an expert, and leave again with their import."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from legalindex.indexing.decisions import reopen
from legalindex.indexing.entries import current_topics, derive_entries
from legalindex.indexing.models import Decision, Origin, Unit
from legalindex.indexing.texts import as_read
from legalindex.legislation.models import Import
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index


@dataclass(frozen=True)
class Provenance:
    """What a file says about a filing, besides its topics."""

    author: str = ""
    made_at: datetime | None = None
    note: str = ""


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
    outcome, decisions, now = ImportedFilings(), [], timezone.now()
    for unit, topics in filings.items():
        if standing := unit.decision:
            same = set(current_topics(tree, standing.topics)) == set(current_topics(tree, topics))
            if standing.origin == Origin.EXPERT and not same:
                outcome.conflicts.append(unit)
            if same or standing.origin == Origin.EXPERT:
                continue
        told = (provenance or {}).get(unit, Provenance())
        decisions.append(
            Decision(
                unit_id=unit.pk,
                origin=Origin.IMPORTED,
                source=source,
                topics=sorted(set(topics)),
                author=told.author,
                note=told.note,
                made_at=told.made_at or now,
                settled=unit.recheck,
                **as_read(unit),
            )
        )
    Decision.objects.bulk_create(decisions)
    Unit.objects.bulk_update([Unit(pk=d.unit_id, recheck="") for d in decisions if d.settled], ["recheck"], 200)
    derive_entries(tree, sorted(decision.unit_id for decision in decisions))
    outcome.added = len(decisions)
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
        decisions.delete()
        derive_entries(tree, touched)
        reopen(tree, standing)
    return indexes
