"""Reads a topic tree from a file, telling its format from its content."""

import re

from legalindex.formats import limits
from legalindex.formats.languages import language_code
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError, ParsedTree
from legalindex.formats.records import is_json
from legalindex.formats.tables import Row, read_sheets, split_rows
from legalindex.formats.topics.lines import read_topic_lines
from legalindex.formats.topics.outlines import has_depth, path_separator, read_outline, read_staircase
from legalindex.formats.topics.skos import read_skos
from legalindex.formats.topics.tables import read_tree_table
from legalindex.formats.unpacking import ZIP, decode, open_zip, unpack

_XML = re.compile(r"\s*<(\?xml|!|(?!urn:)(\w+:)?\w+[\s>])")
_TURTLE = re.compile(r"^\s*(@prefix\s|@base\s|(PREFIX\s+\S*|BASE)\s*<|<\S+>\s+(<\S+>|a)\s+[<\"_])", re.M | re.I)


def read_tree(data: bytes, name: str, *, language: str = "") -> ParsedTree:
    """`language` chooses the main labels of a tree that has several languages."""
    tree = _read(unpack(data, name), name, language_code(language))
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
        sheets = [rows for rows in read_sheets(data, name) if rows]
        return read_tree_table(sheets, name, language) or _without_header(sheets[0] if sheets else [], name)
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


def _without_header(rows: list[Row], name: str) -> ParsedTree:
    if any(any(row.cells[:-1]) for row in rows):
        raise FormatError(
            gettext(
                '{name}: no header row was found. Name the columns in the first row: "id", "parent", "label" and '
                '"description"; or "level 1", "level 2" and so on; or "path".',
                name=name,
            )
        )
    return read_staircase(rows, name)


def _plain_xml(data: bytes, name: str) -> bytes:
    """In UTF-8 and without entities, so that the RDF parser meets only what the guarded XML parser let through."""
    from lxml import etree

    from legalindex.formats.markup import parse_xml

    root = parse_xml(data, name)
    if etree.QName(root).localname not in ("RDF", "Concept", "ConceptScheme"):
        raise FormatError(gettext("{name} is XML, but not a SKOS tree. Check that it is the right file.", name=name))
    return etree.tostring(root, encoding="utf-8")
