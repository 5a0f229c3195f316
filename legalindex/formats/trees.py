"""Reads a topic tree from a file, telling its format from its content."""

import re
from dataclasses import replace

from legalindex.formats import limits
from legalindex.formats.languages import language_code
from legalindex.formats.layouts import Layout
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError, ParsedTree
from legalindex.formats.records import is_json
from legalindex.formats.rows import Row
from legalindex.formats.tables import header_name, note_warning, read_sheets, split_rows, unread_sheets
from legalindex.formats.topics.lines import read_topic_lines
from legalindex.formats.topics.outlines import OUTLINE_NUMBER, has_depth, path_separator, read_outline, read_staircase
from legalindex.formats.topics.skos import read_skos
from legalindex.formats.topics.tables import COLUMNS, read_tree_table
from legalindex.formats.unpacking import ZIP, decode, open_zip, unpack

_XML = re.compile(r"\s*<(\?xml|!|(?!urn:)(\w+:)?\w+[\s>])")
# A statement's predicate and object must share a line, since each line of Annif's TSV also begins with an address.
_TURTLE = re.compile(
    r'^\s*(@prefix\s|@base\s|(PREFIX\s+\S*|BASE)\s*<|<\S+>\s+(<\S+>[ \t]+[<"_]|a[ \t]+<))', re.M | re.I
)


def read_tree(
    data: bytes, name: str, *, language: str = "", encoding: str = "", layout: Layout | None = None
) -> ParsedTree:
    """`language` chooses the main labels of a tree that has several languages."""
    data, language = unpack(data, name, encoding), language_code(language)
    tree = _from_sheets(read_sheets(data, name, layout), name, language) if layout else _read(data, name, language)
    if not tree.topics:
        raise FormatError(gettext("{name} has no topics. Add a row for each topic.", name=name))
    limits.check_count(len(tree.topics), limits.MAX_TOPICS, gettext_noop("topics"), name)
    return tree


def _read(data: bytes, name: str, language: str) -> ParsedTree:
    if data.startswith(b"%PDF"):
        raise FormatError(
            gettext("{name} is a PDF. Save the tree as a spreadsheet, an indented text file or SKOS.", name=name)
        )
    if data.startswith(ZIP):
        with open_zip(data, name) as archive:
            # Thesauri are often published as one file in a ZIP.
            if len(members := archive.namelist()) == 1 and not (inner := archive.read(members[0])).startswith(ZIP):
                return _read(inner, name, language)
        return _from_sheets(read_sheets(data, name), name, language)
    text = decode(data, name)
    if _XML.match(text):
        return read_skos(_plain_xml(data, name), name, language, xml=True)
    if is_json(text, name):
        return read_topic_lines(text, name)
    if _TURTLE.search(text[:20_000]):
        return read_skos(text, name, language, xml=False)
    try:
        rows = split_rows(text, name)
    except FormatError:
        # In an outline, a quote that is never closed is just a character.
        if not has_depth(text):
            raise
        return read_outline(text, name)
    if tree := read_tree_table([rows], name, language):
        return tree
    is_staircase = any(not row.cells[0] for row in rows) and all(not any(row.cells[:-1]) for row in rows)
    is_table = sum(len(row.cells) > 2 and bool(row.cells[0]) for row in rows) > 0.8 * len(rows)
    if not (is_staircase or is_table) and (has_depth(text) or path_separator(text.splitlines()[:200])):
        return read_outline(text, name)
    return _without_header(rows, name)


def _from_sheets(sheets: list[list[Row]], name: str, language: str) -> ParsedTree:
    if tree := read_tree_table(sheets, name, language):
        return tree
    # Beside sheets that have levels, one without any is likelier to hold notes than topics.
    read = [rows for rows in sheets if any(len(row.cells) > 1 or row.indents for row in rows)] or sheets
    tree = _without_header([row for rows in read for row in rows], name)
    if len(read) > 1:
        names = ", ".join(f'"{rows[0].sheet}"' for rows in read)
        tree.warnings.append(gettext("Topics were read from each of these sheets: {names}.", names=names))
    tree.warnings += unread_sheets(rows for rows in sheets if rows not in read)
    return tree


def _without_header(rows: list[Row], name: str) -> ParsedTree:
    """One topic a row, maybe after its number."""
    topics = []
    warnings: list[str] = []
    labels = {header_name(label) for label in ("label", "topics", *COLUMNS["label"])}
    for at, row in enumerate(rows):
        first = next(column for column, cell in enumerate(row.cells) if cell)
        if OUTLINE_NUMBER.fullmatch(row.cells[first]) and row.own(first + 1):
            row = replace(
                row, cells=[*row.cells[:first], " ".join(row.cells[first : first + 2]), *row.cells[first + 2 :]]
            )
        if row.own(first + 1) or len(warnings) > 2 + len(rows) / 10:
            raise FormatError(
                gettext(
                    '{name}: no header row was found. Name the columns in the first row: "id", "parent", "label" and '
                    '"description"; or "level 1", "level 2" and so on; or "path". Or choose them after uploading it.',
                    name=name,
                )
            )
        if len(row.cells) > first + 1:
            warnings.append(note_warning(row, name))
        is_header = (at == 0 or row.sheet != rows[at - 1].sheet) and header_name(row.cells[first]) in labels
        if not is_header:
            topics.append(replace(row, cells=row.cells[: first + 1]))
    return replace(read_staircase(topics, name), warnings=warnings)


def _plain_xml(data: bytes, name: str) -> bytes:
    """In UTF-8 and without entities, so that the RDF parser meets only what the guarded XML parser let through."""
    from lxml import etree

    from legalindex.formats.markup import parse_xml

    root = parse_xml(data, name)
    if etree.QName(root).localname not in ("RDF", "Concept", "ConceptScheme"):
        raise FormatError(gettext("{name} is XML, but not a SKOS tree. Check that it is the right file.", name=name))
    return etree.tostring(root, encoding="utf-8")
