"""Lines and rows as files, a piece at a time."""

import csv
import io
import json
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import IO, Any

from legalindex.formats.cells import guarded

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """XML cannot hold control characters. Each becomes one space, so that offsets into the text still hold."""
    return _NOT_XML.sub(" ", text)


def as_jsonl(lines: Iterable[dict[str, Any]]) -> Iterator[bytes]:
    return (json.dumps(line).encode() + b"\n" for line in lines)


def as_csv(rows: Iterable[Sequence[str]]) -> Iterator[bytes]:
    # Without the byte order mark, Excel takes UTF-8 for the local encoding.
    yield "\ufeff".encode()
    waiting = iter(rows)
    while batch := list(islice(waiting, 500)):
        text = io.StringIO()
        csv.writer(text).writerows([guarded(cell) for cell in row] for row in batch)
        yield text.getvalue().encode()


def as_xlsx(rows: Iterable[Sequence[str]]) -> Iterator[bytes]:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.freeze_panes = "A2"

    def cell(text: str) -> Any:
        if not text.startswith(("=", "#")):
            # The reader takes a guard off, so text that looks guarded gets one more.
            return xml_safe(guarded(text) if text.startswith("'") else text) or None
        # openpyxl would take it for a formula or an error value.
        typed = WriteOnlyCell(sheet, xml_safe(text))
        typed.data_type, typed.quotePrefix = "s", True
        return typed

    for row in rows:
        sheet.append([cell(text) for text in row])
    with tempfile.TemporaryFile() as file:
        workbook.save(file)
        yield from _pieces(file)


def as_zip(files: Iterable[tuple[str, bytes]]) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as file:
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, data in files:
                archive.writestr(name, data)
        yield from _pieces(file)


def _pieces(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while piece := file.read(1 << 16):
        yield piece
