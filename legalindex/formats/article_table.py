"""A CSV or XLSX table with an article a row, of one code or of several."""

import re
from itertools import pairwise

from legalindex.formats.cells import listed, unguarded
from legalindex.formats.dates import stated_date
from legalindex.formats.layouts import Layout
from legalindex.formats.lines import tidy
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError, ParsedCode, Provision, kind_named
from legalindex.formats.rows import Row
from legalindex.formats.structure.numbers import bare_number
from legalindex.formats.structure.words import any_of
from legalindex.formats.tables import (
    HEADER_WITHIN,
    Table,
    find_table,
    header_name,
    read_sheets,
    set_notes_aside,
    unread_columns,
    unread_sheets,
)

COLUMNS = {
    "text": ("article text", "wording", "content", "body", "tekst", "inhoud", "testo", "texte", "wortlaut"),
    "number": (
        *("article number", "article no", "no", "nr", "num", "nummer", "artikelnummer", "numero", "article"),
        *("artikel", "articolo", "art", "section number", "section"),
    ),
    "heading": ("article heading", "article title", "opschrift", "kop", "rubrica", "intitulé", "überschrift"),
    "id": ("article id",),
    "code id": ("act id", "law id"),
    "code": ("code title", "act", "act title", "law", "wet", "regeling", "legge", "atto", "loi", "gesetz"),
    "title": ("titel", "titolo", "titre"),
    "path": (),
    "kind": (),
    "language": ("taal", "lingua", "langue", "sprache"),
    "date": ("datum", "data"),
    "topics": ("topic", "onderwerpen", "argomenti", "sujets", "themen"),
}
_SPREADSHEET_ERROR = re.compile(r"#[A-Z/0]+[!?]?")
_DIVISION = re.compile(any_of("division"))


def has_header(text: str) -> bool:
    """Whether text begins like such a table, rather than like a law."""
    known = {header_name(name) for column, others in COLUMNS.items() for name in (column, *others)}
    for row in text[:20_000].splitlines()[:HEADER_WITHIN]:
        cells = [header_name(cell) for cell in re.split("[,;\t|]", row[:2000])]
        if sum(cell in known for cell in cells) >= max(2, len(cells) / 3):
            return True
    return False


def read_article_table(data: bytes, name: str, layout: Layout | None = None) -> list[ParsedCode]:
    found = [(rows, find_table([rows], COLUMNS, ("text", "number"))) for rows in read_sheets(data, name, layout)]
    if not (tables := [table for _rows, table in found if table]):
        raise FormatError(
            gettext(
                '{name}: no header row with "number" and "text" was found. Name the columns in the first row (number, '
                "heading, chapter, text), or choose them after uploading it. If this is a list of topics, import it as "
                "topics.",
                name=name,
            )
        )
    warnings = unread_sheets(rows for rows, table in found if not table)
    for table in tables:
        warnings += set_notes_aside(table, name)
        levels = (at for at, cell in enumerate(table.header.cells) if _DIVISION.fullmatch(cell))
        warnings += unread_columns(table, {*table.columns.values(), *levels})
    codes: dict[tuple[str, ...], ParsedCode] = {}
    # Sheets that name no act are parts of one, unless their numbers start again.
    firsts = [table.rows[0].cell(table.columns["number"]) for table in tables if table.rows]
    for table in tables:
        _add_rows(table, codes, name, table.header.sheet if len(set(firsts)) < len(firsts) else "")
    if not any(provision.text for code in codes.values() for provision in code.provisions):
        raise FormatError(
            gettext("{name} has a header but no article with text. Add a row for each article.", name=name)
        )
    for code in codes.values():
        # Such as a row of totals, or of notes under the header.
        if not any(provision.text for provision in code.provisions):
            raise FormatError(
                gettext(
                    "{place}: this row begins an act that has no text. Remove the row, or add the text.",
                    place=code.place,
                )
            )
        code.place, code.warnings = name, list(warnings)
        # Programs that took the column for numbers write 12 as 12.0.
        if all(re.fullmatch(r"\d+\.0|", provision.number) for provision in code.provisions):
            for provision in code.provisions:
                provision.number = provision.number.removesuffix(".0")
    return list(codes.values())


def _add_rows(table: Table, codes: dict[tuple[str, ...], ParsedCode], name: str, title: str) -> None:
    title_is = _meaning_of_title(table)
    taken = {position for column, position in table.columns.items() if column != "title" or title_is != "division"}
    levels = [at for at, cell in enumerate(table.header.cells) if _DIVISION.fullmatch(cell) and at not in taken]
    act = {"code id": "", "code": title, "date": "", "language": ""}
    _fill_empty_cells(table.rows, levels)
    keys = set()
    # Rows that hold only a chapter's title, each with its word, such as "part".
    divisions: list[tuple[str, str]] = []
    for row in table.rows:
        record, place = table.record(row), row.place(name)
        record.setdefault(title_is, record.get("title", ""))
        # People name the act once, on its first row or in a merged cell.
        if any(record.get(column) not in (None, "", act[column]) for column in ("code id", "code")):
            act, divisions = dict.fromkeys(act, ""), []
        act |= {column: tidy(record[column]) for column in act if record.get(column)}
        date = stated_date(act["date"], place)
        identity = (act["code id"], "" if act["code id"] else act["code"])
        if not (record["number"] or record["text"] or record.get("heading")):
            continue
        division = tidy(f"{record['number']} {record.get('heading', '')}")
        if not record["text"] and (word := _DIVISION.match(division)):
            words = [each for each, _title in divisions] + [word[0].lower()]
            divisions[words.index(words[-1]) :] = [(words[-1], division)]
            continue
        code = codes.setdefault(
            identity, ParsedCode(act["code id"], act["code"], [], act["language"], date=date, place=place)
        )
        provision = _provision(record, row, levels, place)
        provision.path = (*(each for _word, each in divisions), *provision.path)
        if code.provisions and table.columns["number"] in row.merged:
            _continue(code.provisions[-1], provision, has_text=table.columns["text"] not in row.merged)
            continue
        if provision.key and (identity, provision.key) in keys:
            raise FormatError(
                gettext(
                    '{place}: the id "{key}" is used twice. Give each article its own id.',
                    place=place,
                    key=provision.key,
                )
            )
        keys.add((identity, provision.key))
        code.provisions.append(provision)


def _continue(article: Provision, row: Provision, *, has_text: bool) -> None:
    """A number that is merged over several rows is that of one article, with a paragraph or a topic in each."""
    article.text = "\n".join(filter(None, [article.text, row.text if has_text else ""]))
    article.topics = tuple(dict.fromkeys([*(article.topics or ()), *(row.topics or ())])) or None


def _fill_empty_cells(rows: list[Row], levels: list[int]) -> None:
    """A chapter that is never named twice in a row is named only above its first article."""
    for depth, column in enumerate(levels):
        if any(row.cell(column) and row.cell(column) == above.cell(column) for above, row in pairwise(rows)):
            continue
        for above, row in pairwise(rows):
            if not row.cell(column) and all(row.cell(outer) == above.cell(outer) for outer in levels[:depth]):
                row.cells += [""] * (column + 1 - len(row.cells))
                row.cells[column] = above.cell(column)


def _meaning_of_title(table: Table) -> str:
    """A column "title" may hold the article's heading, a level of chapters or the name of the act."""
    values = [table.record(row).get("title", "") for row in table.rows]
    if any(values) and all(_DIVISION.match(value) for value in values if value):
        return "division"
    return "code" if "heading" in table.columns else "heading"


def _provision(record: dict[str, str], row: Row, levels: list[int], place: str) -> Provision:
    if _SPREADSHEET_ERROR.fullmatch(record["number"]):
        raise FormatError(
            gettext(
                '{place}: "{number}" is not the number of an article. Correct it.', place=place, number=record["number"]
            )
        )
    path = [*record.get("path", "").split(" > "), *map(row.cell, levels)]
    return Provision(
        key=record.get("id", ""),
        number=bare_number(tidy(record["number"])),
        heading=tidy(record.get("heading", "")),
        text=unguarded(record["text"]),
        path=tuple(filter(None, map(tidy, path))),
        kind=kind_named(record.get("kind", ""), place),
        topics=tuple(listed(record.get("topics", ""))) or None,
    )
