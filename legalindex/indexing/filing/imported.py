"""Filings that come from a file. Every row is recorded, none overrides an expert, and a reversal undoes them."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime

from django.utils import timezone

from legalindex.bulk import in_batches, insert_rows
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.filing.texts import as_read
from legalindex.indexing.filing.writer import update_units
from legalindex.indexing.models import Decision, Origin, Unit
from legalindex.legislation.models import Content, Import
from legalindex.prepared import rows_of
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index

_TEXT_READ = ("wording_id", "start", "end", "edition_id")
_COLUMNS = ("origin", "source", "unit", "topics", "author", "note", "made_at", "recheck", *_TEXT_READ)


@dataclass(frozen=True)
class Provenance:
    """What a file says about a filing, besides its topics."""

    author: str = ""
    made_at: datetime | None = None
    note: str = ""
    # One of `Unit.Recheck`, if the file says that the filing has yet to be checked again.
    recheck: str = ""
    # The id of the wording that was filed, if the article has had another since.
    wording_id: int | None = None
    # Decisions that the file says this one replaced, oldest first. They are kept for a unit that has no such history.
    earlier: Sequence[tuple[Collection[int], "Provenance"]] = ()

    @classmethod
    def stated(cls, author: str = "", date: str = "", note: str = "", recheck: str = "") -> "Provenance":
        """From a file's own words. The date is in ISO form."""
        made_at = datetime.fromisoformat(date) if date else None
        if made_at and not 1 < made_at.year < 9999:
            made_at = None
        elif made_at and not made_at.tzinfo:
            made_at = timezone.make_aware(made_at)
        return cls(author, made_at, note, recheck if recheck in Unit.Recheck.values else "")

    @property
    def may_be_outgrown(self) -> bool:
        """Whether its topic may have been split since. Such a filing says nothing of how the team files."""
        # An amendment is the more pressing reason, and hides the other.
        return self.recheck in (Unit.Recheck.TREE, Unit.Recheck.AMENDED)


@dataclass
class ImportedFilings:
    # Counts of units: all that the file names, and those whose filing is now the file's.
    recorded: int = 0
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
    """Record a file's topic ids as imported decisions. The units must have been read after `lock_codes`."""
    tree = hold_tree(index)
    outcome, rows, now = ImportedFilings(recorded=len(filings)), [], timezone.now()
    provenance = provenance or {}
    with_history = _with_history([unit.pk for unit, told in provenance.items() if told.earlier])
    for unit, topics in filings.items():
        standing = unit.decision
        by_expert = standing is not None and standing.origin == Origin.EXPERT
        if standing and by_expert and set(current_topics(tree, standing.topics)) != set(current_topics(tree, topics)):
            outcome.conflicts.append(unit)
        told = provenance.get(unit, Provenance())
        read = as_read(unit) | ({"wording_id": told.wording_id} if told.wording_id else {})
        text_read = [*map(read.get, _TEXT_READ)]
        for chosen, about in [*(() if unit.pk in with_history else told.earlier), (topics, told)]:
            particulars = (about.author, about.note, min(about.made_at or now, now), about.recheck)
            rows.append((Origin.IMPORTED.value, source.pk, unit.pk, sorted(set(chosen)), *particulars, *text_read))
    insert_rows(Decision, _COLUMNS, rows)
    before = {unit.pk: unit.decision_id for unit in filings}
    update_units(tree, before)
    for batch in in_batches(before):
        outcome.added += sum(now != before[pk] for pk, now in rows_of(Unit, "pk", batch, ("pk", "decision")))
    return outcome


def _with_history(unit_ids: Collection[int]) -> set[int]:
    """Those that an expert or a file of filings has decided. A file of legislation gives only the latest decision."""
    decisions = decisions_in_effect().exclude(source__content=Content.CODES)
    return {pk for ids in in_batches(unit_ids) for pk in decisions.filter(unit__in=ids).values_list("unit", flat=True)}


def undo_filings(*, source: Import, units: Collection[Unit] | None = None) -> list[Index]:
    """Undo an import's rows, or those on some units, after `lock_codes`. Returns the indexes that had some."""
    in_effect = decisions_in_effect().filter(source=source)
    if units is not None:
        in_effect = in_effect.filter(unit__in=units)
    indexes = list(Index.objects.filter(pk__in=in_effect.values("unit__index")).order_by("pk"))
    for index in indexes:
        rows = list(in_effect.filter(unit__index=index).order_by("pk").values_list("unit", "pk"))
        undos = [(Origin.IMPORTED.value, source.pk, unit, pk) for unit, pk in rows]
        insert_rows(Decision, ["origin", "source", "unit", "undoes"], undos)
        update_units(hold_tree(index), {unit for unit, _pk in rows})
    return indexes
