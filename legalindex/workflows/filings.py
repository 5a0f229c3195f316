"""An existing index moves in from a spreadsheet. Rows that cannot be filed wait for an admin."""

import datetime
import hashlib
import json
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict, replace
from difflib import get_close_matches

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.folding import fold
from legalindex.formats.filings import ParsedFiling
from legalindex.formats.messages import at_line
from legalindex.indexing.alignment import join_index, units_for
from legalindex.indexing.imported import ImportedFilings, Provenance, import_filings
from legalindex.indexing.locks import lock_codes
from legalindex.indexing.models import Origin, Unit
from legalindex.indexing.parts import can_split, paragraph_unit, split_article
from legalindex.indexing.state import current_topics
from legalindex.jobs.kinds import Progress, ignore_progress
from legalindex.legislation.models import Code, Content, Import, OpenRow, Placement
from legalindex.legislation.naming import Unmatched
from legalindex.legislation.services import lock_library
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index, Topic
from legalindex.workflows.editions import follow_up, whole_unit
from legalindex.workflows.filing_matches import Match, Matcher
from legalindex.workflows.imports import Outcome, allow_branches, finish_import, start_import
from legalindex.workflows.publishing import withheld_notes

CORRECTABLE = ("code", "article", "part", "chapter", "annex", "topics")


class FilingImport:
    """Making one matches the rows; `carry_out` writes, in one transaction."""

    def __init__(
        self, rows: Sequence[ParsedFiling], *, index: Index, by: User | None, progress: Progress = ignore_progress
    ) -> None:
        self.index, self.by, self.rows, self.progress = index, by, rows, progress
        self._match()

    def _match(self) -> None:
        self.library = _library_stamp()
        self.index.refresh_from_db()
        closed = dict(_open_rows(self.index).filter(closed=True).values_list("digest", "cells"))
        matcher, self.matches = Matcher(self.index, self.by), []
        for done, row in enumerate(self.rows):
            self.progress(0.6 * done / len(self.rows))
            if not _is_decision(row):
                continue
            # What an admin made of this row at an earlier import holds again.
            if (cells := closed.get(digest := _digest(row))) != {}:
                self.matches.append(matcher.match(ParsedFiling(**cells) if cells else row, digest))

    @transaction.atomic
    def carry_out(self, file_name: str) -> Outcome:
        lock_library()
        if self.library != _library_stamp():
            self._match()
        source = start_import(Content.FILINGS, file_name, self.index, self.by)
        filed, notes = _file(self.index, self.matches, source, adding=False)
        left = {m.digest: m for m in self.matches if m.problem and m.row.status.lower() != "replaced"}
        # Rows that waited from an earlier import of this file move here, or go if they are filed now.
        digests = {match.digest for match in self.matches}
        earlier = [row for row in _open_rows(self.index).defer("cells") if row.digest in digests]
        news = left.keys() - {row.digest for row in earlier}
        if changed := bool(filed.recorded or news):
            for row in (row for row in earlier if not row.closed):
                row.delete()
            OpenRow.objects.bulk_create(
                OpenRow(source=source, cells=asdict(m.row), digest=m.digest, problem=m.problem, conflict=m.conflict)
                for m in left.values()
            )
        conflicts = sum(match.conflict for match in left.values())
        counts = {
            "read": len(self.rows),
            "added": filed.added,
            "unmatched": len(left) - conflicts,
            "conflicts": conflicts,
        }
        summary = _(
            "Rows read: %(read)d. Filings added: %(added)d. Rows not matched: %(unmatched)d. "
            "Conflicts with an expert: %(conflicts)d."
        )
        if skipped := sum(not _is_decision(row) for row in self.rows):
            notes.append(_("Rows left out because they are the machine's, were undone or name no topic: %d.") % skipped)
        notes += filter(None, dict.fromkeys(row.warning for row in self.rows))
        self.problems = [f"{at_line(file_name, match.row.line)}: {match.problem}" for match in left.values()]
        return finish_import(source, [summary % counts, *notes], changed=changed)


@transaction.atomic
def resolve_row(*, row: OpenRow, corrections: dict[str, str], by: User, alike: bool = False) -> int:
    """File a row as corrected. `alike` gives the same corrections to rows that had the same in those cells.

    Returns how many rows were filed.
    """
    lock_library()
    if not OpenRow.objects.filter(pk=row.pk).exists():
        raise ValidationError(_("This import has been reversed, or the row was imported again. Nothing was filed."))
    row.refresh_from_db()
    if row.closed:
        return 0
    index = Index.objects.get(pk=row.source.index_id or 0)
    changed = {name: value for name, value in corrections.items() if value != row.cells[name]}
    others = row.source.open_rows.filter(closed=False, conflict=False).exclude(pk=row.pk) if alike else []
    # An article's number means something only within its act.
    shared = {*changed, "code"} if changed.keys() - {"code", "topics"} else changed.keys()
    rows = [row, *(other for other in others if all(other.cells[name] == row.cells[name] for name in shared))]
    matcher = Matcher(index, by)
    matches = [matcher.match(replace(ParsedFiling(**each.cells), **changed), each.digest) for each in rows]  # type: ignore[arg-type]
    if matches[0].problem:
        raise ValidationError(matches[0].problem)
    _file(index, matches, row.source, adding=True)
    for each, match in zip(rows, matches, strict=True):
        each.cells, each.conflict, each.closed = asdict(match.row), match.conflict, not match.problem
        each.problem = match.problem
        each.save()
    return sum(each.closed for each in rows)


def suggestions_for(*, row: OpenRow, index: Index, by: User) -> tuple[list[Code], list[Topic]]:
    """Acts and topics that the row may mean, for those of its cells that match none."""
    matcher, codes = Matcher(index, by), []
    try:
        matcher.code_named(row.cells["code"])
    except Unmatched:
        titles = {fold(code.title)[:100]: code for code in matcher.by_key.values() if code.pk in matcher.members}
        codes = [titles[title] for title in get_close_matches(fold(row.cells["code"])[:100], titles, 5, cutoff=0)]
    return codes, matcher.topics.near(row.cells["topics"])


def set_aside(*, row: OpenRow) -> None:
    OpenRow.objects.filter(pk=row.pk, closed=False).update(closed=True, cells={})


def _file(index: Index, matches: list[Match], source: Import, *, adding: bool) -> tuple[ImportedFilings, list[str]]:
    """Rows that name one unit add up. `adding` counts this import's earlier rows among them. Marks the conflicts."""
    good = [match for match in matches if match.code]
    notes = allow_branches(index, {pk for match in good for pk in match.topics}, source)
    code_ids = {match.code.pk for match in good if match.code}
    lock_codes(code_ids, joining=index)
    tree = hold_tree(index)
    joined = join_index(index=index, code_ids=code_ids, source=source)
    if joined:
        notes.append(_("Acts from the library that were added to this index: %d.") % len(joined))
        notes += withheld_notes(index)
    standing: defaultdict[Unit, list[Match]] = defaultdict(list)
    replaced: defaultdict[Unit, list[Match]] = defaultdict(list)
    for unit, match in _units(index, good, source):
        (replaced if match.row.status.lower() == "replaced" else standing)[unit].append(match)
    filings = {unit: {pk for match in own for pk in match.topics} for unit, own in standing.items()}
    for unit in filings if adding else ():
        if earlier := source.decisions.filter(unit=unit).order_by("pk").last():
            filings[unit] |= set(earlier.topics)
    provenance = {
        unit: replace(_provenance(own), earlier=[(match.topics, _provenance([match])) for match in replaced[unit]])
        for unit, own in standing.items()
    }
    outcome = import_filings(index=index, filings=filings, source=source, provenance=provenance)
    for unit in outcome.conflicts:
        chosen = current_topics(tree, unit.decision.topics if unit.decision else ())
        facts = {"unit": unit, "topics": "; ".join(map(str, chosen)) or _("no topic")}
        for match in standing[unit]:
            match.conflict = True
            match.problem += _("%(unit)s: an expert chose %(topics)s, and that stays. ") % facts
    if outcome.added or joined:
        follow_up([], [index])
    return outcome, notes


def _units(index: Index, matches: list[Match], source: Import) -> list[tuple[Unit, Match]]:
    placements: list[Placement] = [placement for match in matches for placement, _label in match.provisions or ()]
    articles = units_for(index, placements)
    whole = {placement.article_id for match in matches for placement, label in match.provisions or () if not label}
    found = []
    for match in matches:
        if match.code and not match.provisions:
            found.append((whole_unit(index, match.code), match))
        for placement, label in match.provisions or ():
            unit = articles[placement.article_id]
            # In an export, an article of which only paragraphs are filed had been split.
            only_parts = match.row.by_id and placement.article_id not in whole
            if label and only_parts and unit.live and not (unit.decision_id or unit.pending_id) and can_split(unit):
                split_article(unit, source=source)
                unit.divided = True
            found.append(((label and unit.live and paragraph_unit(unit, label)) or unit, match))
    return found


def _provenance(matches: list[Match]) -> Provenance:
    authors, notes = (
        dict.fromkeys(filter(None, (getattr(m.row, name) for m in matches))) for name in ("author", "note")
    )
    dates = [datetime.datetime.fromisoformat(match.row.date) for match in matches if match.row.date]
    known = [date if date.tzinfo else timezone.make_aware(date) for date in dates if 1 < date.year < 9999]
    return Provenance("; ".join(authors), max(known, default=None), "\n".join(notes))


def _is_decision(row: ParsedFiling) -> bool:
    standing = row.origin.lower() != Origin.MACHINE and row.status.lower() not in ("undone", "overruled")
    return standing and bool(row.topics or row.no_topic)


def _open_rows(index: Index) -> QuerySet[OpenRow]:
    return OpenRow.objects.filter(source__index_id=index.pk)


def _library_stamp() -> list[int | None]:
    return list(Code.objects.order_by("pk").values_list("edition", flat=True))


def _digest(row: ParsedFiling) -> str:
    return hashlib.sha256(json.dumps([getattr(row, name) for name in (*CORRECTABLE, "status")]).encode()).hexdigest()
