"""CSV, TSV and XLSX files as rows of text, each with the line that a person would look for it on."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from legalindex.formats import limits
from legalindex.formats.layouts import Layout
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError
from legalindex.formats.rows import Row, filled_rows
from legalindex.formats.unpacking import ZIP, decode, unpack

# How far down a header may be, below a title and notes.
HEADER_WITHIN = 30
_ROWS_SHOWN = 12
_TABLE_FILES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods")

# A cell may hold a whole annex; the default is 128 kB.
csv.field_size_limit(limits.MAX_FILE_BYTES)


@dataclass(slots=True)
class Table:
    header: Row
    # The position of each column that was asked for and found.
    columns: dict[str, int]
    rows: list[Row]

    def record(self, row: Row) -> dict[str, str]:
        return {column: row.cell(position) for column, position in self.columns.items()}


def find_table(
    sheets: list[list[Row]], columns: Mapping[str, Collection[str]], required: Collection[str]
) -> Table | None:
    """The table under the first header that has the `required` columns. `columns` gives each one's other names."""
    for rows in sheets:
        for position, row in enumerate(rows[:HEADER_WITHIN]):
            names = [header_name(cell[:200]) for cell in row.cells]
            found: dict[str, int] = {}
            for column, others in columns.items():
                for candidate in map(header_name, (column, *others)):
                    if candidate in names and names.index(candidate) not in found.values():
                        found.setdefault(column, names.index(candidate))
            if all(column in found for column in required):
                # Files that were joined end to end repeat their header.
                return Table(row, found, [each for each in rows[position + 1 :] if each.cells != row.cells])
    return None


def set_notes_aside(table: Table, name: str) -> list[str]:
    """Takes out what stands beside the table, and returns a warning if anything does.

    In a CSV file, a line that is longer than the header's has more likely been split in the wrong place.
    """
    width, named = len(table.header.cells), [at for at, cell in enumerate(table.header.cells) if cell]
    for row in table.rows:
        if len(row.cells) > width and row.width > table.header.width:
            raise FormatError(
                gettext(
                    "{place}: this row has {cells} cells, but the header names {columns}. Put double quotes around "
                    "text that holds the separator, or name the extra column.",
                    place=row.place(name),
                    cells=len(row.cells),
                    columns=width,
                )
            )
    noted = [row for row in table.rows if len(row.cells) > width or not any(map(row.own, named))]
    warnings = [note_warning(row, name) for row in noted[:5]]
    table.rows = [row for row in table.rows if any(map(row.own, named))]
    for row in noted:
        del row.cells[width:]
    return warnings


def note_warning(row: Row, name: str) -> str:
    return gettext(
        '{place}: "{note}" stands beside the table, and was not read.', place=row.place(name), note=row.cells[-1][:60]
    )


def unread_sheets(sheets: Iterable[list[Row]]) -> list[str]:
    """A warning about these sheets, if there are any."""
    names = ", ".join(f'"{rows[0].sheet}"' for rows in sheets)
    return [gettext("These sheets were not read, as they hold no table like the others: {names}.", names=names)] * bool(
        names
    )


def unread_columns(table: Table, used: Collection[int]) -> list[str]:
    """A warning if columns that hold something are passed over."""
    others = ((at, name) for at, name in enumerate(table.header.cells) if at not in used)
    names = [f'"{name[:60] or at + 1}"' for at, name in others if any(row.cell(at) for row in table.rows)]
    warning = gettext(
        "These columns were not read, as their names are not known: {names}.", names=", ".join(names[:20])
    )
    return [warning] if names else []


def header_name(cell: str) -> str:
    """The names "Parent_ID " and "parent id" are the same column."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", cell.casefold())))


def read_sheets(data: bytes, name: str, layout: Layout | None = None, most_rows: int | None = None) -> list[list[Row]]:
    """The rows that are not empty, for each visible sheet that has any. A CSV file is one sheet."""
    data = unpack(data, name)
    if data.startswith(ZIP):
        from legalindex.formats.workbooks import read_workbook

        sheets = read_workbook(data, name, most_rows)
    else:
        sheets = [rows[:most_rows]] if (rows := split_rows(decode(data, name), name)) else []
    return [layout.applied(sheets, name)] if layout else sheets


def first_rows(data: bytes, name: str, encoding: str) -> list[dict[str, Any]]:
    """The top of each sheet, from which a person can tell its columns. Nothing for a file that is no table."""
    if not name.lower().removesuffix(".gz").endswith(_TABLE_FILES):
        return []
    try:
        sheets = read_sheets(unpack(data, name, encoding), name, most_rows=_ROWS_SHOWN)
    except FormatError:
        return []
    if name.lower().endswith(".txt") and not all(len(row.cells) > 1 for rows in sheets for row in rows[-3:]):
        return []
    return [
        {"name": rows[0].sheet, "rows": [{"line": r.line, "cells": [cell[:80] for cell in r.cells]} for r in rows]}
        for rows in sheets
    ]


def split_rows(text: str, name: str) -> list[Row]:
    text = text.rstrip("\x1a")
    # Excel reads, and some programs write, a first line that names the separator.
    stated = re.match(r'"?sep=([^\r\n"])"?(?=[\r\n])', text)
    text = text[stated.end() :] if stated else text
    separator = stated[1] if stated else max(",;\t|", key=lambda each: _fit(text[:100_000], each))
    # The mark at the end shows whether the last quoted cell was closed.
    reader = _reader(text + "\n\x1a", separator if stated or _fit(text[:100_000], separator) else "\x1f")
    numbered, line = [], 1
    for cells in reader:
        numbered.append((line, cells))
        line = reader.line_num + 1
        limits.check_count(len(numbered), limits.MAX_ROWS, gettext_noop("rows"), name)
    line, cells = numbered.pop()
    if cells != ["\x1a"]:
        raise FormatError(
            gettext(
                "{name}, line {line}: a double quote is opened and never closed. The file may be cut short. Close or "
                "remove the quote.",
                name=name,
                line=line,
            )
        )
    return list(filled_rows((Row(line, cells, len(cells)) for line, cells in numbered), name))


def _reader(text: str, separator: str) -> Any:
    return csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)


def _fit(sample: str, separator: str) -> float:
    """How well a separator explains the text: it splits most rows, and into the same number of cells."""
    widths = Counter(len(cells) for cells in islice(_reader(sample, separator), 200) if cells)
    unsplit = widths.pop(1, 0)
    if widths.total() * 2 < unsplit or not widths:
        return 0
    width, agreeing = widths.most_common(1)[0]
    return (widths.total() + agreeing) / (widths.total() + unsplit) + min(width, 50) / 1000
