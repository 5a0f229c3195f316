"""CSV, TSV and XLSX files as rows of text, each with the line that a person would look for it on."""

import csv
import datetime
import io
import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

from legalindex.formats import limits
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError
from legalindex.formats.unpacking import ZIP, decode, open_zip, storable, unpack

# How far down a header may be, below a title and notes.
HEADER_WITHIN = 30

# A cell may hold a whole annex; the default is 128 kB.
csv.field_size_limit(limits.MAX_FILE_BYTES)


@dataclass(slots=True)
class Row:
    line: int
    # Trimmed, with no empty cells at the end.
    cells: list[str]

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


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


def check_widths(table: Table, name: str) -> None:
    for row in table.rows:
        if len(row.cells) > len(table.header.cells):
            raise FormatError(
                gettext(
                    "{name}, line {line}: this row has {cells} cells, but the header names {columns}. Put double quotes"
                    " around text that holds the separator, or name the extra column.",
                    name=name,
                    line=row.line,
                    cells=len(row.cells),
                    columns=len(table.header.cells),
                )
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


def read_sheets(data: bytes, name: str) -> list[list[Row]]:
    """The rows that are not empty, for each visible sheet. A CSV file is one sheet."""
    data = unpack(data, name)
    return _workbook(data, name) if data.startswith(ZIP) else [split_rows(decode(data, name), name)]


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
    return _rows(iter(numbered), name)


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


def _rows(numbered: Iterator[tuple[int, list[str]]], name: str) -> list[Row]:
    rows = []
    for line, cells in numbered:
        limits.check_count(line, limits.MAX_ROWS * 2, gettext_noop("lines"), name)
        # No-break spaces come along from web pages, and NULs pad the cells of fixed-width exports.
        cells = [storable(cell.replace("\xa0", " ").strip("\x00")).strip() for cell in cells]
        cells = [unicodedata.normalize("NFC", cell) for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            limits.check_count(len(cells), limits.MAX_COLUMNS, gettext_noop("columns"), name)
            rows.append(Row(line, cells))
    limits.check_count(len(rows), limits.MAX_ROWS, gettext_noop("rows"), name)
    return rows


def _workbook(data: bytes, name: str) -> list[list[Row]]:
    import openpyxl

    with open_zip(data, name) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise FormatError(gettext("{name} is not an Excel workbook. Save the table as .xlsx or .csv.", name=name))
    sheets = []
    try:
        with warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True).worksheets:
                if sheet.sheet_state == "visible":
                    # The size that a sheet declares is often wrong.
                    sheet.reset_dimensions()
                    cells = ([_shown(cell) for cell in row] for row in sheet.iter_rows())
                    sheets.append(_rows(enumerate(cells, 1), name))
    except FormatError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged workbook.
        raise FormatError(
            gettext("{name} is damaged, and cannot be opened. Open it in Excel and save it again.", name=name)
        ) from error
    return sheets


def _shown(cell: Any) -> str:
    """A cell as the spreadsheet shows it: 1.1 in the format 00.00 is the id 01.10."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return value.replace("_x000D_", "").replace("\r\n", "\n")
    if isinstance(value, datetime.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) in (int, float):
        if digits := re.fullmatch(r"0+(?:\.(0+))?", cell.number_format or ""):
            return f"{value:0{len(digits[0])}.{len(digits[1] or '')}f}"
        return f"{value:.15g}"
    return str(value)
