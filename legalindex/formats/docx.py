"""Word files, read as they look with tracked changes accepted."""

import re
import zipfile

from legalindex.formats.docx_fields import Fields
from legalindex.formats.docx_numbering import Look, Numbering, read_styles, setting, switched_on
from legalindex.formats.docx_shown import keep_what_is_shown
from legalindex.formats.lines import CELL_SEPARATOR, LineWriter
from legalindex.formats.markup import Element, drop_namespaces, parse_xml, text_of
from legalindex.formats.parsed import ParsedCode
from legalindex.formats.structure import marks
from legalindex.formats.structure.finder import find_code

# Settings, and text boxes, which are read after their paragraph.
_SKIPPED = frozenset({"pPr", "rPr", "sdtPr", "txbxContent"})
_CHARACTERS = {"tab": " ", "ptab": " ", "noBreakHyphen": "-"}
_CONTENTS_STYLE = re.compile(r"toc(?!shorttitle)|inhopg|sommario|verzeichnis")


def read_docx(archive: zipfile.ZipFile, main: str, name: str) -> ParsedCode:
    def part(path: str) -> Element:
        return drop_namespaces(parse_xml(archive.read(path) if path in archive.namelist() else b"<none/>", name))

    document = _Document(
        read_styles(part("word/styles.xml")),
        Numbering(part("word/numbering.xml")),
        {each.get("Id"): each.get("Target") for each in part(f"word/_rels/{main.removeprefix('word/')}.rels")},
    )
    body = part(main)
    warnings = keep_what_is_shown(body, document.looks)
    document.write_blocks(body)
    code = find_code(document.writer.finish(), name)
    code.warnings += warnings
    return code


class _Document:
    def __init__(self, looks: dict[str, Look], numbering: Numbering, addresses: dict[str, str]) -> None:
        self.looks, self.numbering, self.addresses = looks, numbering, addresses
        self.writer = LineWriter()
        self.fields = Fields(self.writer, numbering)

    def write_blocks(self, parent: Element) -> None:
        for child in parent.iterchildren("*"):
            if child.tag == "p":
                self._write_paragraph(child)
                for box in child.xpath(".//txbxContent"):
                    if next(box.iterancestors("p")) is child:
                        self.write_blocks(box)
            elif child.tag == "tr":
                self._write_row(child)
            elif child.tag not in _SKIPPED:
                self.write_blocks(child)

    def _write_row(self, row: Element) -> None:
        cells = row.xpath("tc | sdt/sdtContent/tc")
        texts = [text_of(cell) for cell in cells]
        filled = [text for text in texts if text]
        # A table that only lays out a number beside its text is read as text.
        if len(filled) == 1 or (len(filled) == 2 and marks.is_label(filled[0])):
            for cell, text in zip(cells, texts, strict=True):
                if len(filled) == 2 and text is filled[0]:
                    self.writer.write_label(text)
                else:
                    self.write_blocks(cell)
            return
        with self.writer.row():
            for position, cell in enumerate(cells):
                self.writer.write(CELL_SEPARATOR if position else "")
                self.write_blocks(cell)

    def _write_paragraph(self, paragraph: Element) -> None:
        writer = self.writer
        style = setting(paragraph.find("pPr/pStyle")) or ""
        look = self.looks.get(style, Look()).under(paragraph.find("pPr"))
        runs = [run for run in paragraph.iter("r") if run.findtext("t", "").strip()]
        if _CONTENTS_STYLE.match(look.name):
            return
        first = len(writer.lines)
        # A paragraph that is struck out still takes its number, as it does on the page.
        label = self.numbering.label(look, style)
        writer.write(f"{label} " if paragraph.get("struck") is None else "")
        self.fields.start_paragraph(look.level)
        _remove_footnote_brackets(paragraph)
        self._write_runs(paragraph)
        self.fields.end_paragraph()
        writer.end_line()
        bold = [switched_on(run.find("rPr/b")) if run.find("rPr/b") is not None else look.bold for run in runs]
        for line in writer.lines[first:]:
            line.level = look.level if len(line.text) < 250 and not _is_sentence(line.text) else 0
            line.prominent = bool(bold) and all(bold)
            line.role = "title" if look.name in ("title", "tocshorttitle") else ""

    def _write_runs(self, parent: Element) -> None:
        writer = self.writer
        for child in parent.iterchildren("*"):
            tag = child.tag
            if tag in ("fldChar", "instrText", "fldSimple"):
                self._follow_field(child)
            elif tag == "t" and self.fields.hides_text:
                self.fields.instruct(child.text or "")
            elif tag == "t" and parent.get("raised") is not None:
                with writer.raised():
                    writer.write(child.text)
            elif tag == "t":
                writer.write(child.text)
            elif tag in _CHARACTERS:
                writer.write(_CHARACTERS[tag])
            elif tag in ("br", "cr"):
                writer.end_line()
            elif tag == "hyperlink" and (address := self.addresses.get(setting(child, "id") or "")):
                with writer.link(address):
                    self._write_runs(child)
            elif tag not in _SKIPPED:
                self._write_runs(child)

    def _follow_field(self, element: Element) -> None:
        fields = self.fields
        if element.tag == "instrText":
            fields.instruct(element.text or "")
        elif element.tag == "fldSimple":
            fields.begin(setting(element, "instr") or "")
            fields.separate()
            self._write_runs(element)
            fields.end()
        elif (mark := setting(element, "fldCharType")) == "begin":
            fields.begin()
        elif mark == "separate":
            fields.separate()
        else:
            fields.end()


def _remove_footnote_brackets(paragraph: Element) -> None:
    """British instruments type brackets around a footnote's mark, which is left out."""
    if paragraph.find(".//footnoteReference") is None:
        return
    parts = list(paragraph.iter("t", "footnoteReference"))
    for before, mark, after in zip(parts, parts[1:], parts[2:], strict=False):
        if mark.tag != "t" and (before.text or "").endswith("(") and (after.text or "").startswith(")"):
            before.text, after.text = before.text[:-1], after.text[1:]


def _is_sentence(text: str) -> bool:
    """Drafters use heading styles for numbered paragraphs too."""
    return len(text.split()) > 12 and text.endswith((".", ";", ":", ",", "—"))
