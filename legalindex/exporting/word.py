"""Extracts and tables as Word files, with real styles, so that Word's navigation pane and contents work."""

import io
import unicodedata
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import IO, TYPE_CHECKING, Any

from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.exporting.extracts import Extract, Passage, Section
from legalindex.exporting.letterhead import Letterhead
from legalindex.formats.writing import xml_safe
from legalindex.legislation.paragraphs import paragraphs_of

if TYPE_CHECKING:
    from docx.text.paragraph import Paragraph

COLUMNS_A_TABLE, FIGURES_A_TABLE = 3, 6
# In millimetres.
NAME_WIDTH, FIGURE_WIDTH = 69, 32
DEEPEST_INDENT = 3
Loaded = Iterable[tuple[Section, list[Passage]]]


def write_extract(file: IO[bytes], extract: Extract, sections: Loaded, head: Letterhead) -> None:
    document = _Document(extract.title, extract.address, extract.remarks, head, landscape=extract.in_columns)
    if extract.in_columns:
        _add_columns(document, list(sections))
    else:
        for section, passages in sections:
            _add_section(document, section, passages)
    document.save(file)


def write_table(
    file: IO[bytes], title: str, address: str, remarks: list[str], cells: Sequence[Sequence[str]], head: Letterhead
) -> None:
    """A table that is wider than the page is cut into several, each with the first column."""
    from docx.shared import Mm

    document = _Document(title, address, remarks, head, landscape=True)
    for start in range(1, max(len(cells[0]), 2), FIGURES_A_TABLE):
        rows = [[row[0], *row[start : start + FIGURES_A_TABLE]] for row in cells]
        table = document.add_table(len(rows[0]))
        for at, column in enumerate(table.columns):
            column.width = Mm(FIGURE_WIDTH if at else NAME_WIDTH)
        for at, row in enumerate(rows):
            for end, text in zip(document.add_row(table, repeats=at == 0), row, strict=True):
                document.add(text, "Provision" if at else "Citation", end)
                _remove(end)
    document.save(file)


def _add_section(document: "_Document", section: Section, passages: list[Passage]) -> None:
    if section.title:
        document.add(section.title, "Heading1")
    if section.remark:
        document.add(section.remark, "Remark")
    if not passages:
        document.add(_("There are no provisions here."), "Source")
    act = None
    for passage in passages:
        if passage.code != act and not section.title.endswith(passage.code.title):
            document.add(passage.code.title, "Heading2" if section.title else "Heading1")
        act = passage.code
        named = section.title.endswith(f", {passage.code.title}")
        document.add_passage(passage, None if named else "Heading3" if section.title else "Heading2")


def _add_columns(document: "_Document", sections: list[tuple[Section, list[Passage]]]) -> None:
    filled = [(section, passages) for section, passages in sections if passages]
    for start in range(0, len(filled), COLUMNS_A_TABLE):
        columns = filled[start : start + COLUMNS_A_TABLE]
        table = document.add_table(len(columns))
        for end, (section, _passages) in zip(document.add_row(table, repeats=True), columns, strict=True):
            document.add(section.title, "Heading2", end)
            document.add(section.remark, "Source", end)
            _remove(end)
        for row in zip_longest(*(passages for _section, passages in columns)):
            for end, passage in zip(document.add_row(table), row, strict=True):
                if passage:
                    document.add_passage(passage, "Citation", end)
                    _remove(end)
    if empty := [section for section, passages in sections if not passages]:
        document.add(_("Nothing filed"), "Heading1")
        for section in empty:
            document.add(f"{section.title}. {section.remark}", "Provision")


class _Document:
    """Paragraphs go in before an empty last one. Appending would search the whole body each time."""

    def __init__(self, title: str, address: str, remarks: list[str], head: Letterhead, *, landscape: bool) -> None:
        # Imported here because it takes a while to load, and every command loads this package.
        import docx

        self._head, self._document = head, docx.Document()
        properties = self._document.core_properties
        properties.title, properties.comments = xml_safe(title)[:255], ""
        properties.author = properties.last_modified_by = xml_safe(head.name)
        properties.created = properties.modified = timezone.now()
        self._add_styles()
        self._set_page(landscape)
        self._end = self._document.add_paragraph()
        self.add(title, "Title")
        for remark in remarks:
            self.add(remark, "Remark")
        self._add_link(self.add(f"{head.taken} ", "Source"), address)
        for paragraph in filter(None, head.disclaimer.split("\n\n")):
            self.add(paragraph, "Source")

    def add(self, text: str, style_id: str, before: "Paragraph | None" = None) -> "Paragraph":
        paragraph = (before or self._end).insert_paragraph_before(xml_safe(text))
        # By id, since python-docx searches all the styles for one that is given by name.
        paragraph._p.style = style_id
        if _is_right_to_left(text):
            paragraph._p.get_or_add_pPr().append(_element("w:bidi"))
            paragraph.runs[0].font.rtl = True
        return paragraph

    def add_passage(self, passage: Passage, title_style: str | None, before: "Paragraph | None" = None) -> None:
        if title_style:
            self.add(f"{passage.label} {passage.heading}".strip(), title_style, before)
        if passage.warnings:
            self.add("; ".join(passage.warnings), "Remark", before)
        for line in paragraphs_of(passage.text):
            depth = min(line.depth, DEEPEST_INDENT)
            self.add(passage.text[line.start : line.end], f"Provision{depth or ''}", before)
        self._add_link(self.add(f"{passage.citation}. {passage.dated}. ", "Source", before), passage.permanent_address)

    def add_table(self, columns: int) -> Any:
        table = self._document.add_table(0, columns, "Table Grid")
        table.autofit = False
        self._end._p.addprevious(table._tbl)
        # Word would join two tables that have nothing between them.
        self.add("", "Source")
        return table

    def add_row(self, table: Any, *, repeats: bool = False) -> list["Paragraph"]:
        """The empty paragraph in each of its cells. A row that repeats is on top of each page."""
        row = table.add_row()
        if repeats:
            row._tr.get_or_add_trPr().append(_element("w:tblHeader"))
        return [cell.paragraphs[0] for cell in row.cells]

    def save(self, file: IO[bytes]) -> None:
        _remove(self._end)
        self._document.save(file)

    def _add_link(self, paragraph: "Paragraph", address: str) -> None:
        """As a field, since a hyperlink's relationship would be sought among all the earlier ones."""
        address = self._head.origin + address
        _add_field(paragraph, f'HYPERLINK "{address}"', address)

    def _add_styles(self) -> None:
        from docx.enum.style import WD_STYLE_TYPE
        from docx.shared import Mm, Pt, RGBColor

        styles = self._document.styles

        def add(name: str, size: float, after: float) -> Any:
            style: Any = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.base_style, style.font.size = styles["Normal"], Pt(size)
            style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(after), 1.05
            return style

        for depth in range(DEEPEST_INDENT + 1):
            add(f"Provision{depth or ''}", 10.5, 4).paragraph_format.left_indent = Mm(6 * depth)
        remark = add("Remark", 10, 4)
        remark.font.italic = remark.paragraph_format.keep_with_next = True
        add("Source", 8.5, 8).font.color.rgb = RGBColor(0x59, 0x5F, 0x68)
        citation = add("Citation", 10.5, 3)
        citation.font.bold, citation.paragraph_format.space_before = True, Pt(4)

    def _set_page(self, landscape: bool) -> None:
        from docx.enum.section import WD_ORIENT
        from docx.shared import Mm

        page = self._document.sections[0]
        page.page_width, page.page_height = (Mm(297), Mm(210)) if landscape else (Mm(210), Mm(297))
        page.orientation = WD_ORIENT.LANDSCAPE if landscape else WD_ORIENT.PORTRAIT
        page.left_margin = page.right_margin = Mm(18 if landscape else 25)
        header = page.header.paragraphs[0]
        if self._head.logo:
            header.add_run().add_picture(io.BytesIO(self._head.logo), height=Mm(8))
            header.add_run("  ")
        header.add_run(xml_safe(self._head.name)).bold = True
        _add_field(page.footer.paragraphs[0], "PAGE", "1")


def _add_field(paragraph: "Paragraph", instruction: str, shown: str) -> None:
    field = _element("w:fldSimple", instr=instruction)
    field.append(paragraph.add_run(shown)._r)
    paragraph._p.append(field)


def _element(tag: str, **attributes: str) -> Any:
    from docx.oxml import OxmlElement
    from docx.oxml.ns import qn

    return OxmlElement(tag, {qn(f"w:{name}"): value for name, value in attributes.items()})


def _remove(paragraph: "Paragraph") -> None:
    paragraph._p.getparent().remove(paragraph._p)


def _is_right_to_left(text: str) -> bool:
    """By its first letter, as a browser decides."""
    directions = map(unicodedata.bidirectional, text)
    return next((each for each in directions if each in ("L", "R", "AL")), "L") != "L"
