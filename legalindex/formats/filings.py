"""Filings as a team keeps them in a spreadsheet, and as this program exports them."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import dataclass

from legalindex.formats import limits
from legalindex.formats.cells import joined, unguarded
from legalindex.formats.dates import parse_date
from legalindex.formats.layouts import Layout
from legalindex.formats.messages import at_line, gettext, gettext_noop
from legalindex.formats.parsed import FormatError
from legalindex.formats.records import is_json, records, text_in, texts_in
from legalindex.formats.rows import Row
from legalindex.formats.tables import (
    Table,
    find_table,
    header_name,
    read_sheets,
    set_notes_aside,
    unread_columns,
    unread_sheets,
)
from legalindex.formats.unpacking import ZIP, decode, unpack

COLUMNS = {
    name: others.split(",")
    for name, others in {
        "code": "code id,act id,act,law,statute,legislation,instrument,regulation,wet,regeling,atto,legge,loi,acte,"
        "gesetz,act title,code title,title",
        "article": "articles,article id,article number,provision,provisions,section,sections,art,artikel,artikelen,"
        "articolo,articoli,bepaling,number",
        "number": "article number",
        "part": "paragraph,subsection,lid,comma,alinéa,absatz",
        "chapter": "hoofdstuk,capo,chapitre,kapitel",
        "annex": "schedule,bijlage,allegato,annexe,anhang",
        "topics": "topic ids,topic id,topic,subjects,subject,keywords,keyword,descriptors,descriptor,topic path,"
        "onderwerpen,onderwerp,trefwoorden,trefwoord,argomenti,argomento,materia,materie,sujets,sujet,themen,thema",
        "no_topic": "no topics",
        "origin": "origin",
        "author": "by,filed by,indexed by,indexer,expert,auteur,autore,autor,door,behandelaar,medewerker,"
        "ingedeeld door,redattore,bearbeiter",
        "date": "filed on,indexed on,datum,data",
        "note": "notes,comment,comments,remark,remarks,opmerking,opmerkingen,notitie,toelichting,"
        "nota,remarque,anmerkung",
    }.items()
}
# What only this program's exports say. A team's own column with such a name means something else.
_EXPORTED = ("status", "recheck", "heading", "fingerprint", "retired_topics")
_MARKS = ("repealed", "split", "excerpt")
_WHOLE_NUMBERS = {"part", "chapter", "annex"}
_SLASHED = re.compile(r"(\d\d?)[-/](\d\d?)[-/](\d{4})\b.*")
_YES = ("1", "true", "yes", "x", "ja", "si", "oui", "waar", "vero")


@dataclass(slots=True)
class ParsedFiling:
    line: int
    code: str
    article: str = ""
    part: str = ""
    chapter: str = ""
    annex: str = ""
    topics: str = ""
    no_topic: bool = False
    origin: str = ""
    status: str = ""
    author: str = ""
    # In ISO form.
    date: str = ""
    note: str = ""
    # True in this program's exports, where `article` is an id and not a number.
    by_id: bool = False
    # The rest comes only in exports. First, why the filing had yet to be checked again.
    recheck: str = ""
    # What tells the article from another that has taken its id.
    heading: str = ""
    fingerprint: str = ""
    # Those of `topics` that had been retired.
    retired_topics: str = ""
    # Whether the text was out of force, its article was filed by paragraph, or it was filed as it once stood.
    repealed: bool = False
    split: bool = False
    excerpt: bool = False
    # True once an admin has said which article is meant.
    confirmed: bool = False
    # The id of the edition whose numbers it uses, once an admin has said so.
    edition: str = ""
    # What was passed over in the row's table.
    warning: str = ""


def read_filings(data: bytes, name: str, *, encoding: str = "", layout: Layout | None = None) -> list[ParsedFiling]:
    data = unpack(data, name, encoding)
    text = "" if data.startswith(ZIP) else decode(data, name)
    filings = _from_lines(text, name) if is_json(text, name) else _from_table(read_sheets(data, name, layout), name)
    if not filings:
        raise FormatError(gettext("{name} has no filings. Add a row for each.", name=name))
    limits.check_count(len(filings), limits.MAX_ROWS, gettext_noop("rows"), name)
    _settle_dates(filings, name)
    return filings


def _from_table(sheets: list[list[Row]], name: str) -> list[ParsedFiling]:
    found = [(rows, _table_in(rows)) for rows in sheets]
    if not (tables := [table for _rows, table in found if table]):
        raise FormatError(
            gettext(
                '{name}: no header row with "act" and "topics" was found. Name the columns in the first row (act, '
                "article, topics, author, date, note), or choose them after uploading it.",
                name=name,
            )
        )
    unread = unread_sheets(rows for rows, table in found if not table)
    return [filing for table in tables for filing in _filings_in(table, name, unread)]


def _table_in(rows: list[Row]) -> Table | None:
    """In a workbook with a sheet for each act, the sheet's name stands in for the column."""
    known: dict[str, list[str]] = COLUMNS | {column: [] for column in (*_EXPORTED, *_MARKS)}
    table = find_table([rows], known, ("code",))
    if rows[0].sheet and not (table and _topic_columns(table)):
        table = find_table([rows], known, ("article",))
    return table if table and _topic_columns(table) else None


def _topic_columns(table: Table) -> list[int]:
    """Also "Topic 1", "Topic 2" and so on."""
    names = {header_name(each) for each in ("topics", *COLUMNS["topics"])}
    headers = enumerate(map(header_name, table.header.cells))
    further = [at for at, cell in headers if cell[-1:].isdigit() and cell.rstrip("0123456789") in names]
    return [table.columns["topics"], *further] if "topics" in table.columns else further


def _filings_in(table: Table, name: str, warnings: list[str]) -> Iterator[ParsedFiling]:
    columns, notes = _topic_columns(table), set_notes_aside(table, name)
    if not (by_id := {"number", "origin"} <= table.columns.keys()):
        table.columns = {column: at for column, at in table.columns.items() if column in COLUMNS}
        notes += unread_columns(table, {*table.columns.values(), *columns})
    warning, above = " ".join([*warnings, *notes]), None
    for row in table.rows:
        cells = {column: unguarded(cell) for column, cell in table.record(row).items()}
        names_act = "code" in cells and row.own(table.columns["code"])
        cells.setdefault("code", row.sheet)
        cells["topics"] = "\n".join(filter(None, (unguarded(row.cell(at)) for at in columns)))
        # Programs that took a column for numbers write 2 as 2.0. An article may really have such a number.
        cells |= {column: re.sub(r"^(\d+)\.0$", r"\1", cells[column]) for column in cells.keys() & _WHOLE_NUMBERS}
        marks = {mark: header_name(cells.pop(mark, "")) in _YES for mark in ("no_topic", *_MARKS)}
        cells.pop("number", None)
        filing = ParsedFiling(row.line, **cells, **marks, by_id=by_id, warning=warning)  # type: ignore[arg-type]
        # An act, and an article with several topics, is often written only in its first row.
        if above and not names_act:
            filing.code = filing.code or above.code
            if not (filing.article or filing.chapter or filing.annex):
                filing.article, filing.chapter, filing.annex = above.article, above.chapter, above.annex
                filing.part = filing.part or above.part
        yield (above := filing)


def _from_lines(text: str, name: str) -> list[ParsedFiling]:
    filings = []
    for line, record in records(text, name):
        place = at_line(name, line)
        if not isinstance(record, dict) or "code" not in record:
            raise FormatError(
                gettext('{place}: this is not a filing. Each line needs "code", "article" and "topics".', place=place)
            )
        if isinstance(topics := record.get("topics"), list) and any(isinstance(topic, dict) for topic in topics):
            raise FormatError(
                gettext(
                    "{place}: these are the machine's suggestions, which cannot be imported as decisions.", place=place
                )
            )
        lists = ("topics", "retired_topics")
        keys = ("code", "article", "part", "origin", "author", "date", "note", *_EXPORTED)
        cells = {key: text_in(record, key, place).strip() for key in keys if key not in lists}
        cells |= {key: joined(texts_in(record, key, place)) for key in lists}
        marks = {mark: record.get(mark) is True for mark in ("no_topic", *_MARKS)}
        filings.append(ParsedFiling(line, **cells, **marks, by_id=True))  # type: ignore[arg-type]
    return filings


def _settle_dates(filings: list[ParsedFiling], name: str) -> None:
    """Whether 01/02/2024 is in January or February shows from the other dates in the column."""
    slashed = [match for filing in filings if (match := _SLASHED.fullmatch(filing.date))]
    day_first, month_first = (any(int(match[at]) > 12 for match in slashed) for at in (1, 2))
    for filing in (filing for filing in filings if filing.date):
        text = filing.date
        if (match := _SLASHED.fullmatch(text)) and day_first != month_first:
            text = f"{match[3]}-{match[1 + day_first]}-{match[2 - day_first]}"
        try:
            filing.date = datetime.datetime.fromisoformat(text).isoformat()
        except ValueError:
            if (date := parse_date(text)) is None:
                raise FormatError(
                    gettext(
                        '{name}, line {line}: the date "{date}" is unclear. Write it year first, as in 2024-01-31.',
                        name=name,
                        line=filing.line,
                        date=filing.date,
                    )
                ) from None
            filing.date = f"{date}T00:00:00"
