"""A row of a CSV file or a workbook, with the place where a person would look for it."""

import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from legalindex.formats import limits
from legalindex.formats.messages import at_line, gettext, gettext_noop
from legalindex.formats.unpacking import storable


@dataclass(slots=True)
class Row:
    line: int
    # Trimmed, with no empty cells at the end.
    cells: list[str]
    # In a CSV file, how many cells its line has, empty ones included. A workbook's rows are endless.
    width: int = 0
    # Named only where a workbook has several.
    sheet: str = ""
    # By column: the text of a merged cell that reaches down into this row, and how far a cell is indented.
    merged: dict[int, str] = field(default_factory=dict)
    indents: dict[int, int] = field(default_factory=dict)

    def own(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""

    def cell(self, column: int) -> str:
        return self.own(column) or self.merged.get(column, "")

    def place(self, name: str) -> str:
        within = gettext('{name}, sheet "{sheet}"', name=name, sheet=self.sheet) if self.sheet else name
        return at_line(within, self.line)

    def rearranged(self, columns: Iterable[int | None]) -> "Row":
        """With these of its columns, in this order. None stands for an empty one."""
        places = {new: old for new, old in enumerate(columns) if old is not None}
        cells = [self.own(places[at]) if at in places else "" for at in range(max(places, default=-1) + 1)]
        while cells and not cells[-1]:
            cells.pop()
        merged = {new: self.merged[old] for new, old in places.items() if old in self.merged}
        indents = {new: self.indents[old] for new, old in places.items() if old in self.indents}
        return Row(self.line, cells, 0, self.sheet, merged, indents)


def filled_rows(rows: Iterable[Row], name: str) -> Iterator[Row]:
    """Those that are not empty, with their cells cleaned."""
    count = 0
    for row in rows:
        limits.check_count(row.line, limits.MAX_ROWS * 2, gettext_noop("lines"), name)
        # No-break spaces come along from web pages, and NULs pad the cells of fixed-width exports.
        cells = [storable(cell.replace("\xa0", " ").strip("\x00")).strip() for cell in row.cells]
        row.cells = [unicodedata.normalize("NFC", cell) for cell in cells]
        while row.cells and not row.cells[-1]:
            row.cells.pop()
        if row.cells:
            limits.check_count(len(row.cells), limits.MAX_COLUMNS, gettext_noop("columns"), name)
            limits.check_count(count := count + 1, limits.MAX_ROWS, gettext_noop("rows"), name)
            yield row
