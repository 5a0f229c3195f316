"""Extracts and tables as Excel workbooks that can be read, filtered and printed as they are."""

import io
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import IO, Any

from django.utils.translation import gettext as _

from legalindex.exporting.extracts import Extract, Passage, Section
from legalindex.exporting.letterhead import Letterhead
from legalindex.formats.writing import xml_safe

# A cell holds 32,767 UTF-16 units, and a character may take two. A longer text runs on in the next row.
LONGEST_CELL = 16_000
# About as much as the tallest row shows in one of several columns.
LONGEST_IN_VIEW = 900
COLUMNS_A_PAGE = 4
LOGO_HEIGHT = 48
# In points.
LINE_HEIGHT, TALLEST_ROW = 15, 409


def write_extract(
    file: IO[bytes], extract: Extract, sections: Iterable[tuple[Section, list[Passage]]], head: Letterhead
) -> None:
    book, loaded = _Workbook(extract.title, head), list(sections)
    if extract.in_columns and (filled := [(section, passages) for section, passages in loaded if passages]):
        columns = [
            [piece for each in passages for piece in _pieces(_in_full(each, head), LONGEST_IN_VIEW)]
            for _section, passages in filled
        ]
        rows = [[section.title for section, _passages in filled], [section.remark for section, _passages in filled]]
        book.add_sheet(
            _("Side by side"),
            [*rows, *zip_longest(*columns)],
            [60] * len(filled),
            fits_page=len(filled) <= COLUMNS_A_PAGE,
        )
    widths = {_("Jurisdiction"): 16, _("Citation"): 26, _("Heading"): 20, _("Text"): 90}
    widths |= {_("Edition"): 12, _("Status"): 16, _("Permanent link"): 36}
    if titled := any(section.title for section in extract.sections):
        widths = {_("Item"): 24} | widths | {_("Note"): 36}
    table: list[Sequence[Any]] = [list(widths)]
    for section, passages in loaded:
        own = [row for passage in passages for row in _rows(passage, head)]
        table += [[section.title, *row, section.remark] for row in own or [[None] * 7]] if titled else own
    sheet = book.add_sheet(_("Provisions"), table, list(widths.values()))
    sheet.auto_filter.ref = sheet.dimensions
    book.save(file, extract.address, extract.remarks)


def write_table(
    file: IO[bytes], title: str, address: str, remarks: list[str], cells: Sequence[Sequence[str]], head: Letterhead
) -> None:
    """All but the first row and column are numbers."""
    book = _Workbook(title, head)
    rows = [cells[0], *([name, *map(float, figures)] for name, *figures in cells[1:])]
    book.add_sheet(_("Compare"), rows, [36] + [14] * (len(cells[0]) - 1))
    book.save(file, address, remarks)


def _rows(passage: Passage, head: Letterhead) -> list[list[Any]]:
    named = [passage.jurisdiction, passage.citation, passage.heading]
    source = [passage.edition.day or _("Unknown"), "; ".join(passage.warnings), head.origin + passage.permanent_address]
    return [[*named, piece, *source] for piece in _pieces(passage.text)]


def _in_full(passage: Passage, head: Letterhead) -> str:
    lines = [passage.citation, passage.heading, *passage.warnings, passage.text, passage.dated]
    return "\n".join(filter(None, [*lines, head.origin + passage.permanent_address]))


def _pieces(text: str, longest: int = LONGEST_CELL) -> list[str]:
    """Cut after a space where there is one. Together they are the text."""
    return re.findall(rf"(?s).{{1,{longest}}}(?:\Z|(?<=\s))|.{{1,{longest}}}", text) or [""]


def _lines_in(value: Any, width: int) -> int:
    """About how many it takes in a column. Wrapping at spaces leaves a tenth of each line unused."""
    lines = value.split("\n") if isinstance(value, str) else [""]
    return sum(1 + int(len(line) / (0.9 * width)) for line in lines)


class _Workbook:
    def __init__(self, title: str, head: Letterhead) -> None:
        # Imported here because it takes a while to load, and every command loads this package.
        from openpyxl import Workbook

        self._title, self._head, self._book = title, head, Workbook()
        self._book.remove(self._book.worksheets[0])
        self._book.properties.title, self._book.properties.creator = xml_safe(title), xml_safe(head.name)

    def add_sheet(self, name: str, rows: Iterable[Sequence[Any]], widths: list[int], *, fits_page: bool = True) -> Any:
        """The first row is its heading."""
        from openpyxl.styles import Alignment, Font
        from openpyxl.utils import get_column_letter
        from openpyxl.worksheet.properties import PageSetupProperties

        sheet = self._book.create_sheet(name[:31])
        wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(bold=True, name="Calibri", size=11)
        for number, row in enumerate(rows, 1):
            for column, value in enumerate(row, 1):
                if value is not None and value != "":
                    cell = self._put(sheet.cell(number, column), value)
                    cell.alignment = wrapped
                    if number == 1:
                        cell.font = bold
            # LibreOffice does not fit the rows to their text by itself.
            sheet.row_dimensions[number].height = min(LINE_HEIGHT * max(map(_lines_in, row, widths)), TALLEST_ROW)
        for column, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(column)].width = width
        sheet.freeze_panes, sheet.print_title_rows = "A2", "1:1"
        sheet.page_setup.orientation, sheet.page_setup.paperSize = "landscape", sheet.PAPERSIZE_A4
        sheet.sheet_properties.pageSetUpPr = PageSetupProperties(fitToPage=fits_page)
        sheet.page_setup.fitToHeight = 0
        sheet.print_options.gridLines = len(widths) > 1
        # In a page's header, an ampersand starts a code.
        sheet.oddHeader.left.text = xml_safe(self._head.name).replace("&", "&&")
        sheet.oddFooter.right.text = "&P"
        return sheet

    def save(self, file: IO[bytes], address: str, remarks: list[str]) -> None:
        from openpyxl.drawing.image import Image

        head = self._head
        lines = [self._title, *remarks, head.taken, head.origin + address, *head.disclaimer.split("\n\n")]
        about = self.add_sheet(_("About"), [[line] for line in lines], [110])
        if head.logo:
            logo = Image(io.BytesIO(head.logo))
            logo.width, logo.height = logo.width * LOGO_HEIGHT // logo.height, LOGO_HEIGHT
            about.add_image(logo, f"A{len(lines) + 2}")
        self._book.save(file)

    def _put(self, cell: Any, value: Any) -> Any:
        if not isinstance(value, str):
            cell.value = value
            return cell
        # Typed by hand, or openpyxl would take some texts for formulas or error values.
        cell.value, cell.data_type = xml_safe(value), "s"
        if value.startswith(("=", "+", "-", "@")):
            cell.quotePrefix = True
        elif value.startswith(f"{self._head.origin}/") and len(value.split()) == 1:
            cell.hyperlink = cell.value
        return cell
