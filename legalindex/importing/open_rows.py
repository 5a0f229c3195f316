"""Rows of a sheet that wait for an admin.

Each import keeps its own rows and its own copy of earlier corrections. Which rows wait is derived from the imports and
decisions in effect, so that these can be taken back in any order.
"""

import hashlib
import json
from collections.abc import Collection, Sequence
from dataclasses import asdict, replace

from django.db.models import Exists, OuterRef, QuerySet

from legalindex.formats.filings import ParsedFiling
from legalindex.importing.models import OpenRow, RowConflict
from legalindex.importing.sheet_matching import Match
from legalindex.indexing.models import Unit
from legalindex.legislation.models import Import
from legalindex.topics.models import Index

CORRECTABLE = ("code", "article", "part", "chapter", "annex", "topics")


def waiting_rows() -> QuerySet[OpenRow]:
    """A row waits at the latest import that had it, and a conflict only while the expert's decision stands."""
    later = OpenRow.repeated_by.through.objects.filter(openrow=OuterRef("pk"), import__reversed_at=None)
    conflicts = RowConflict.objects.filter(row=OuterRef("pk"))
    lasting = conflicts.filter(Exists(Unit.objects.filter(decision=OuterRef("decision_id"))))
    rows = OpenRow.objects.filter(closed=False, source__reversed_at=None)
    return rows.filter(~Exists(later), ~Exists(conflicts) | Exists(lasting))


def set_aside(*, row: OpenRow) -> None:
    OpenRow.objects.filter(pk=row.pk, closed=False).update(closed=True, cells={})


def digest_of(row: ParsedFiling) -> str:
    """The same for a row in any file that has it."""
    cells = [getattr(row, name) for name in (*CORRECTABLE, "status")] + [row.fingerprint] * bool(row.fingerprint)
    return hashlib.sha256(json.dumps(cells).encode()).hexdigest()


def latest_rows(index: Index) -> dict[str, OpenRow]:
    """By digest, the last that became of each row that ever waited."""
    return {row.digest: row for row in _rows_of(index).order_by("pk")}


def as_corrected(row: ParsedFiling, earlier: OpenRow) -> ParsedFiling:
    names = (*CORRECTABLE, "confirmed", "edition")
    return replace(row, **{name: earlier.cells[name] for name in names if name in earlier.cells})


def record_rows(index: Index, source: Import, digests: Collection[str], left: Sequence[Match]) -> None:
    """`digests` are those of all the file's rows, and `left` are the rows that could not be filed."""
    still_open = {match.digest for match in left}
    closed = [
        OpenRow(source=source, cells=row.cells, digest=digest, closed=True)
        for digest, row in latest_rows(index).items()
        if digest in digests and digest not in still_open
    ]
    unclosed = _rows_of(index).filter(closed=False).values_list("pk", "digest")
    through = OpenRow.repeated_by.through
    through.objects.bulk_create(through(openrow_id=pk, import_id=source.pk) for pk, each in unclosed if each in digests)
    rows = [_filled(OpenRow(source=source, digest=match.digest), match) for match in left]
    OpenRow.objects.bulk_create([*closed, *rows])
    _record_conflicts(rows, left)


def update_open_rows(rows: Sequence[OpenRow], matches: Sequence[Match]) -> None:
    for row, match in zip(rows, matches, strict=True):
        _filled(row, match).save()
        row.conflicts.all().delete()
    _record_conflicts(rows, matches)


def _filled(row: OpenRow, match: Match) -> OpenRow:
    row.cells, row.problem = asdict(match.row), match.problem
    row.conflict, row.closed = bool(match.conflicts), not match.problem
    return row


def _record_conflicts(rows: Sequence[OpenRow], matches: Sequence[Match]) -> None:
    pairs = zip(rows, matches, strict=True)
    RowConflict.objects.bulk_create(RowConflict(row=row, decision_id=pk) for row, m in pairs for pk in m.conflicts)


def _rows_of(index: Index) -> QuerySet[OpenRow]:
    return OpenRow.objects.filter(source__index=index.pk, source__reversed_at=None)
