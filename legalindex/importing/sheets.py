"""An existing index moves in from a spreadsheet. Rows that cannot be filed wait for an admin."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from classifier.words import fold
from legalindex.accounts.models import User
from legalindex.formats.filings import ParsedFiling
from legalindex.formats.messages import at_line
from legalindex.formats.parsed import Unmatched
from legalindex.importing.editions import follow_up, whole_unit
from legalindex.importing.models import OpenRow
from legalindex.importing.open_rows import (
    as_corrected,
    digest_of,
    latest_rows,
    record_rows,
    update_open_rows,
    waiting_rows,
)
from legalindex.importing.records import Outcome, allow_branches, finish_import, start_import
from legalindex.importing.renumbering import editions_up_to_now
from legalindex.importing.sheet_matching import Match, Matcher, live_topics
from legalindex.indexing.filing.alignment import join_index, units_for
from legalindex.indexing.filing.excerpts import excerpt_unit, whole_act_unit
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.filing.fingerprints import Found
from legalindex.indexing.filing.imported import ImportedFilings, Provenance, import_filings, undo_filings
from legalindex.indexing.filing.locks import lock_codes
from legalindex.indexing.filing.parts import can_split, main_paragraphs, paragraph_unit, split_article
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.filing.statuses import Status
from legalindex.indexing.models import Origin, Unit
from legalindex.jobs.kinds import Progress, ignore_progress
from legalindex.legislation.memberships import withheld_notes
from legalindex.legislation.models import Code, Content, Edition, Import
from legalindex.legislation.services import changing_library
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index, Topic

# Rows with these statuses were never in the index, or were taken back.
_NOT_FILED = set(Status) - {Status.STANDING, Status.REPLACED}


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
        earlier, matcher = latest_rows(self.index), Matcher(self.index, self.by)
        self.matches: list[Match] = []
        self.digests: set[str] = set()
        self.out_of_force = 0
        for done, row in enumerate(self.rows):
            self.progress(0.6 * done / len(self.rows))
            if not _is_decision(row):
                continue
            self.digests.add(digest := digest_of(row))
            # What an admin made of this row at an earlier import holds again.
            if (known := earlier.get(digest)) and not known.cells:
                continue
            match = matcher.match(as_corrected(row, known) if known else row, digest)
            if row.repealed and (match.problem or row.part or row.excerpt):
                self.out_of_force += 1
            else:
                self.matches.append(match)
        matcher.doubt_renumbered(self.matches)
        _doubt_rivals(self.matches)

    @changing_library()
    def carry_out(self, file_name: str) -> Outcome:
        if self.library != _library_stamp():
            self._match()
        source = start_import(Content.FILINGS, file_name, self.index, self.by)
        filed, notes = _file(self.index, self.matches, source, adding=False)
        left = {match.digest: match for match in self.matches if match.problem and not _is_history(match.row)}
        if changed := bool(filed.recorded or left.keys() - latest_rows(self.index).keys()):
            record_rows(self.index, source, self.digests, list(left.values()))
        conflicts = sum(bool(match.conflicts) for match in left.values())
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
            notes.append(
                _("Rows left out because they are the machine's, did not stand or name no topic: %d.") % skipped
            )
        if self.out_of_force:
            notes.append(_("Rows left out because their text is no longer in force: %d.") % self.out_of_force)
        notes += filter(None, dict.fromkeys(row.warning for row in self.rows))
        self.problems = [f"{at_line(file_name, match.row.line)}: {match.problem}" for match in left.values()]
        return finish_import(source, [summary % counts, *notes], changed=changed)


@changing_library()
def resolve_row(*, row: OpenRow, corrections: dict[str, str], by: User, alike: bool = False) -> int:
    """File a row as corrected. `alike` gives the same corrections to rows that had the same in those cells.

    Returns how many rows were filed.
    """
    if OpenRow.objects.filter(pk=row.pk, closed=True).exists():
        row.refresh_from_db()
        return 0
    waiting = waiting_rows().filter(source=row.source_id)
    if not waiting.filter(pk=row.pk).exists():
        raise ValidationError(_("This row no longer waits here, or its import has been reversed. Nothing was filed."))
    row.refresh_from_db()
    index = Index.objects.get(pk=row.source.index_id or 0)
    changed = {name: value for name, value in corrections.items() if value != row.cells.get(name, "")}
    others = waiting.filter(conflict=False).exclude(pk=row.pk) if alike else []
    # An article's number means something only within its act.
    shared = {*changed, "code"} if changed.keys() - {"code", "topics"} else changed.keys()
    rows = [row, *(other for other in others if all(other.cells.get(name) == row.cells.get(name) for name in shared))]
    matcher = Matcher(index, by)
    cells = [replace(ParsedFiling(**each.cells), **changed) for each in rows]  # type: ignore[arg-type]
    # The admin has either named another article, or seen the doubt about this one and let it stand.
    if changed.keys() & {"article", "part"} or matcher.match(ParsedFiling(**row.cells), row.digest).doubtful:
        cells[0].confirmed = True
        with suppress(Unmatched):
            cells[0].edition = cells[0].edition or str(matcher.code_named(cells[0].code).edition_id)
    matches = [matcher.match(*each) for each in zip(cells, (each.digest for each in rows), strict=True)]
    matcher.doubt_renumbered(matches)
    if matches[0].problem:
        raise ValidationError(matches[0].problem)
    # A conflict was recorded behind the expert's decision, summed with other rows on its unit. They are filed afresh.
    decision_ids = row.conflicts.values("decision_id")
    fellows = list(waiting.filter(conflicts__decision_id__in=decision_ids).exclude(pk=row.pk).distinct())
    matches += [matcher.match(ParsedFiling(**each.cells), each.digest) for each in fellows]
    _file(index, matches, row.source, adding=True, afresh=list(index.units.filter(decision__in=decision_ids)))
    update_open_rows([*rows, *fellows], matches)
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


def editions_for(*, row: OpenRow, index: Index, by: User) -> list[Edition]:
    """Those whose numbers the row may use, the one in force first."""
    with suppress(Unmatched):
        return editions_up_to_now(Matcher(index, by).code_named(row.cells["code"]))
    return []


def _file(
    index: Index, matches: list[Match], source: Import, *, adding: bool, afresh: Sequence[Unit] = ()
) -> tuple[ImportedFilings, list[str]]:
    """Rows that name one unit add up. Marks the conflicts.

    `adding` counts this import's earlier rows among them, except on the units in `afresh`.
    """
    good = [match for match in matches if match.code]
    in_use = (m for m in good if not (_is_history(m.row) or m.row.repealed or _told(m.row).may_be_outgrown))
    notes = allow_branches(index, {pk for match in in_use for pk in match.topics}, source)
    code_ids = {match.code.pk for match in good if match.code}
    lock_codes({*code_ids, *(unit.code_id for unit in afresh)}, joining=index)
    tree = hold_tree(index)
    if afresh:
        undo_filings(source=source, units=afresh)
    whole = {match.code.pk for match in good if match.code and not match.row.excerpt}
    joined = join_index(index=index, code_ids=whole, source=source)
    joined |= join_index(index=index, code_ids=code_ids - whole, source=source, excerpts_only=True)
    if joined:
        notes.append(_("Acts from the library that were added to this index: %d.") % len(joined))
        notes += withheld_notes(index)
    standing: defaultdict[Unit, list[Match]] = defaultdict(list)
    told, history = defaultdict(list), defaultdict(list)
    for unit, match, found in _units(index, good, source):
        if _is_history(match.row):
            history[unit].append((match.topics, _told(match.row)))
        else:
            standing[unit].append(match)
            told[unit].append(_told(match.row, found))
    filings = {unit: {pk for match in own for pk in match.topics} for unit, own in standing.items()}
    for unit in filings if adding else ():
        if earlier := decisions_in_effect().filter(source=source, unit=unit).order_by("pk").last():
            filings[unit] |= set(earlier.topics)
            date = earlier.made_at if earlier.made_at < source.created_at else None
            told[unit].insert(0, Provenance(earlier.author, date, earlier.note, earlier.recheck))
    provenance = {unit: replace(_together(own), earlier=history[unit]) for unit, own in told.items()}
    outcome = import_filings(index=index, filings=filings, source=source, provenance=provenance)
    for unit in outcome.conflicts:
        chosen = current_topics(tree, unit.decision.topics if unit.decision else ())
        facts = {"unit": unit, "topics": "; ".join(map(str, chosen)) or _("no topic")}
        for match in standing[unit]:
            match.conflicts.append(unit.decision_id or 0)
            match.problem += _("%(unit)s: an expert chose %(topics)s, and that stays. ") % facts
    if outcome.added or joined:
        follow_up([], [index])
    return outcome, notes


def _units(index: Index, matches: list[Match], source: Import) -> Iterator[tuple[Unit, Match, Found | None]]:
    ordinary = [found for match in matches if not match.row.excerpt for found in match.provisions]
    articles = units_for(index, [found.placement for found in ordinary])
    whole = {found.placement.article_id for found in ordinary if not found.paragraph}
    for match in matches:
        row = match.row
        if match.code and not match.provisions:
            unit = whole_act_unit(index=index, code=match.code) if row.excerpt else whole_unit(index, match.code)
            yield unit, match, None
        for found in match.provisions:
            if row.excerpt:
                yield excerpt_unit(index=index, placement=found.placement, paragraph=found.paragraph), match, found
                continue
            unit = articles[found.placement.article_id]
            # Where an export does not say so, an article of which only paragraphs are filed had been split.
            implied = row.by_id and not (row.fingerprint or unit.decision_id) and unit.article_id not in whole
            by_expert = unit.pending_id or (unit.decision and unit.decision.origin == Origin.EXPERT)
            if (row.split or implied) and unit.live and not by_expert and can_split(unit):
                split_article(unit, source=source)
                unit.divided = True
            if not found.paragraph:
                yield unit, match, found
            elif unit.live:
                yield paragraph_unit(unit, found.paragraph) or unit, match, found
            else:
                match.problem += _("%s is no longer in force, so its paragraphs cannot be filed. ") % found.placement


def _doubt_rivals(matches: list[Match]) -> None:
    """Only one decision stands on a text. Where an export has several, one id stood for several articles."""
    rivals = defaultdict(list)
    for match in matches:
        if match.row.status.lower() == Status.STANDING and not match.row.confirmed and match.provisions:
            placement, label, *_rest = match.provisions[0]
            # The only paragraph of an article is that article.
            paragraph = label if label and main_paragraphs(placement.wording.text) else ""
            rivals[placement.pk, paragraph, match.row.excerpt].append(match)
    for own in rivals.values():
        for match in own if len({frozenset(match.topics) for match in own}) > 1 else ():
            message = _("Several decisions stand on %s in this file. File the right one, and set the others aside.")
            match.code, match.problem = None, message % match.provisions[0].placement


def _told(row: ParsedFiling, found: Found | None = None) -> Provenance:
    recheck = Unit.Recheck.AMENDED.value if found and found.amended else row.recheck
    told = Provenance.stated(row.author, row.date, row.note, recheck)
    return replace(told, wording_id=found.former_wording) if found and found.former_wording else told


def _together(rows: list[Provenance]) -> Provenance:
    authors, notes = (dict.fromkeys(filter(None, (getattr(row, name) for row in rows))) for name in ("author", "note"))
    made_at = max((row.made_at for row in rows if row.made_at), default=None)
    recheck = next((row.recheck for row in rows if row.recheck), "")
    return Provenance("; ".join(authors), made_at, "\n".join(notes), recheck, rows[-1].wording_id)


def _is_decision(row: ParsedFiling) -> bool:
    stood = row.origin.lower() != Origin.MACHINE and row.status.lower() not in _NOT_FILED
    return stood and bool(live_topics(row) or row.no_topic)


def _is_history(row: ParsedFiling) -> bool:
    return row.status.lower() == Status.REPLACED


def _library_stamp() -> list[tuple[int | None, bool]]:
    return list(Code.objects.order_by("pk").values_list("edition", "arriving"))
