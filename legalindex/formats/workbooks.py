"""Excel workbooks as they look: cells in their number formats, with their merges and indents."""

import datetime
import io
import re
import warnings
import zipfile
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl
from openpyxl.utils import range_boundaries

from legalindex.formats import limits
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError
from legalindex.formats.rows import Row, filled_rows
from legalindex.formats.unpacking import open_zip

_MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s[^>]*?ref=["']([A-Z]{1,3}\d+:[A-Z]{1,3}\d+)""")
# "Strict Open XML" differs from the usual kind in its namespaces, and openpyxl knows only the usual ones.
_STRICT = re.compile(rb"http://purl\.oclc\.org/ooxml/(\w+)/")


def read_workbook(data: bytes, name: str, most_rows: int | None) -> list[list[Row]]:
    with open_zip(data, name) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise FormatError(gettext("{name} is not an Excel workbook. Save the table as .xlsx or .csv.", name=name))
        if _STRICT.search(archive.read("xl/workbook.xml")):
            data = _not_strict(archive)
    try:
        with warnings.catch_warnings(action="ignore"):
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            visible = (sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible")
            sheets = {sheet.title: rows for sheet in visible if (rows := _read_sheet(sheet, name, most_rows))}
    except FormatError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged workbook.
        raise FormatError(
            gettext("{name} is damaged, and cannot be opened. Open it in Excel and save it again.", name=name)
        ) from error
    for title, rows in sheets.items() if len(sheets) > 1 else ():
        for row in rows:
            row.sheet = title
    return list(sheets.values())


def _not_strict(archive: zipfile.ZipFile) -> bytes:
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as copy:
        for member in dict.fromkeys(archive.namelist()):
            copy.writestr(member, _STRICT.sub(rb"http://schemas.openxmlformats.org/\1/2006/", archive.read(member)))
    return saved.getvalue()


def _read_sheet(sheet: Any, name: str, most_rows: int | None) -> list[Row]:
    # The size that a sheet declares is often wrong.
    sheet.reset_dimensions()
    rows = list(islice(filled_rows(_typed_rows(sheet), name), most_rows))
    # A workbook that is opened for reading only does not tell its merges.
    with sheet._get_source() as source:
        _fill_merges(rows, _MERGE.findall(source.read()), name)
    return rows


def _typed_rows(sheet: Any) -> Iterator[Row]:
    for line, cells in enumerate(sheet.iter_rows(), 1):
        row = Row(line, [_shown(cell) for cell in cells])
        for column, (cell, text) in enumerate(zip(cells, row.cells, strict=True)):
            # People indent with Excel's button, or with spaces.
            if text and (indent := 4 * int(cell.alignment.indent) + len(text) - len(text.lstrip())):
                row.indents[column] = indent
        yield row


def _fill_merges(rows: list[Row], ranges: list[bytes], name: str) -> None:
    lines = [row.line for row in rows]
    filled = 0
    for merge in ranges:
        left, top, _right, bottom = range_boundaries(merge.decode())
        first = bisect_left(lines, top)
        if first < len(rows) and lines[first] == top and (text := rows[first].own(left - 1)):
            covered = rows[first + 1 : bisect_right(lines, bottom)]
            filled += len(covered)
            limits.check_count(filled, 10 * limits.MAX_ROWS, gettext_noop("merged cells"), name)
            for row in covered:
                row.merged[left - 1] = text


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
