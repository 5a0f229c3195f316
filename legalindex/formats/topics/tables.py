"""Trees in spreadsheets: with a parent column, a column a level, or paths; thesaurus exports; Annif's vocabularies."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace

from legalindex.formats import limits
from legalindex.formats.cells import listed, unguarded
from legalindex.formats.languages import language_code
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError, ParsedTopic, ParsedTree
from legalindex.formats.rows import Row
from legalindex.formats.tables import (
    HEADER_WITHIN,
    Table,
    find_table,
    header_name,
    set_notes_aside,
    unread_columns,
    unread_sheets,
)
from legalindex.formats.topics.building import Branches, add_topic, main_language, parents_first
from legalindex.formats.topics.depths import implied_parents
from legalindex.formats.topics.outlines import path_separator, steps_of
from legalindex.formats.topics.skos import key_at


def _names(names: str) -> list[str]:
    return names.split(",")


COLUMNS = {
    "id": _names("key,topic id,concept id,identifier,uri,iri,concept uri,code,codice,topic code,nr,number,nummer"),
    "uri": _names("iri,concept uri"),
    "parent": _names(
        "parent id,parent code,parent key,parent uri,parent topic,parent label,parent name,parents,ouder,bovenliggend,"
        "padre,genitore,id padre,übergeordnet,oberbegriff,broader term,bt"
    ),
    "broader": _names("has broader,skos broader,broader uri,broader concept"),
    "label": _names(
        "pref label,skos pref label,preferred label,preferred term,name,topic name,title,topic,term,subject,naam,"
        "onderwerp,nome,etichetta,denominazione,nom,libellé,bezeichnung,terms pt npt"
    ),
    "description": _names("definition,omschrijving,beschrijving,definitie,descrizione,definizione,beschreibung"),
    "scope note": _names("scope notes,note,notes,toelichting"),
    "notation": _names("code,codice,notatie,notazione"),
    "synonyms": _names("synonym,alt label,alt labels,skos alt label,used for,uf,synoniemen,sinonimi,synonymes"),
    "other parents": _names("also under"),
    "see also": _names("related,related terms,rt"),
    "path": _names("full path,topic path,hierarchy,breadcrumb,pad,percorso,chemin,pfad"),
    "level": _names("depth,niveau,livello,ebene"),
    # EuroVoc's export: the preferred term of a row that is only a synonym, and the microthesaurus.
    "use": _names("pt"),
    "mt": _names("microthesaurus"),
}
_LEVEL = re.compile(r"level|livello|niveau|ebene|stufe|tier|lvl|^l(?=\d)|categor|topic|rubriek")
_LEVEL_ID = re.compile(r"cod|notat|^id|id\d*$|nr|num|key")
_LEVEL_NOTE = re.compile(r"descri|defin|note|omschr|beschr")
_SUB = "sub|sotto|sous|unter"
_LEVEL_WORD = re.compile(
    rf"(main|top|hoofd|haupt|({_SUB})+)?(domain|area|field|branch|category|class|group|theme|subject|topic"
    r"|rechtsgebied|onderwerp|thema|categorie|rubriek|materia|categoria|argomento|tema|domaine|kategorie|gebiet)"
)
_TRANSLATION = re.compile(r"(?:pref ?_?)?(?:label|name)[ _@:(-]+([a-z]{2,3})(?:[-_][a-z]+)?\)?", re.I)
_NO_PARENT = {"", "-", "0", "null", "none", "n/a", "root", "top"}
_URI = re.compile(r"<?((?:https?|urn):[^\s<>]+)>?", re.I)


def read_tree_table(sheets: list[list[Row]], name: str, language: str) -> ParsedTree | None:
    """None if no sheet has a header that names a layout."""
    found = [(rows, _table_in(rows, name)) for rows in sheets]
    if not (tables := [table for _rows, table in found if table]):
        return None
    # Further sheets with columns like the first one's go on with the same tree.
    first = set(map(header_name, tables[0].header.cells))
    alike = [table for table in tables if len(first & set(map(header_name, table.header.cells))) >= min(2, len(first))]
    warnings = unread_sheets(rows for rows, table in found if not any(table is each for each in alike))
    for table in alike:
        warnings += set_notes_aside(table, name)
    whole = _joined(alike)
    limits.check_count(len(whole.rows), limits.MAX_TOPICS * 3, gettext_noop("rows of topics"), name)
    sheet = _Sheet(whole.header, name)
    read = sheet.reader(whole.rows[:199]) or sheet.by_parent
    sheet.take(whole.rows, language)
    tree = read()
    return replace(tree, language=sheet.language, warnings=[*tree.warnings, *warnings, *sheet.unread()])


def _table_in(rows: list[Row], name: str) -> Table | None:
    for at, header in enumerate(rows[:HEADER_WITHIN]):
        if _Sheet(header, name).reader(rows[at + 1 : at + 200]):
            return Table(header, {}, [row for row in rows[at + 1 :] if row.cells != header.cells])
    # Annif's TSV has no header: an address, a label and maybe a notation.
    starts = (at for at, row in enumerate(rows[:HEADER_WITHIN]) if _URI.fullmatch(row.cells[0]))
    if (start := next(starts, None)) is not None and len(rows[start].cells) in (2, 3):
        return Table(Row(0, ["id", "label", "notation"]), {}, rows[start:])
    return None


def _joined(tables: list[Table]) -> Table:
    """One table, with the columns of them all."""
    if len(tables) == 1:
        return tables[0]
    headers = {header_name(cell): cell for table in tables for cell in table.header.cells if cell}
    rows = []
    for table in tables:
        own = {header_name(cell): at for at, cell in enumerate(table.header.cells)}
        rows += [row.rearranged(map(own.get, headers)) for row in table.rows]
    return Table(Row(0, list(headers.values())), {}, rows)


class _Sheet:
    def __init__(self, header: Row, name: str) -> None:
        table = find_table([[header]], COLUMNS, required=())
        assert table
        self.table, self.columns, self.name, self.language = table, table.columns, name, ""
        matches = ((at, _TRANSLATION.fullmatch(cell)) for at, cell in enumerate(table.header.cells))
        self.translations = {language_code(match[1]): at for at, match in matches if match}
        self.levels = _level_columns(table.header)

    def reader(self, sample: list[Row]) -> Callable[[], ParsedTree] | None:
        labelled = "label" in self.columns or self.translations
        if labelled and self.columns.keys() & {"parent", "broader", "mt"}:
            return self.by_parent
        if len(self.levels) > 1:
            return self.by_levels
        for column in ("path", "label"):
            if column in self.columns and path_separator([row.cell(self.columns[column]) for row in sample]):
                self.columns["path"] = self.columns.pop(column)
                return self.by_paths
        if not labelled and {"id", "description"} <= self.columns.keys():
            self.columns["label"] = self.columns.pop("description")
            return self.by_parent
        indented = "label" in self.columns and any(self.columns["label"] in row.indents for row in sample)
        others = self.columns.keys() - {"label"} or (indented and len(self.table.header.cells) > 1)
        return self.by_parent if labelled and others else None

    def take(self, rows: list[Row], language: str) -> None:
        self.table.rows = [replace(row, cells=[unguarded(cell) for cell in row.cells]) for row in rows]
        if self.translations and ("label" not in self.columns or language in self.translations):
            filled = Counter({code: sum(bool(r.cell(at)) for r in rows) for code, at in self.translations.items()})
            self.language = main_language(filled, language, self.name)
            self.columns["label"] = self.translations.pop(self.language)

    def unread(self) -> list[str]:
        used = {*self.columns.values(), *self.translations.values()}
        if len(self.levels) > 1:
            used |= {at for level in self.levels for at in level.values()}
        return unread_columns(self.table, used)

    def records(self) -> Iterator[tuple[Row, dict[str, str], str]]:
        for row in self.table.rows:
            yield row, defaultdict(str, self.table.record(row)), row.place(self.name)

    def described(self, topic: ParsedTopic, row: Row, record: dict[str, str]) -> ParsedTopic:
        topic.description = "\n".join(filter(None, [record["description"], record["scope note"]]))
        topic.notation = record["notation"] or topic.notation
        topic.synonyms, topic.see_also = tuple(listed(record["synonyms"])), tuple(listed(record["see also"]))
        topic.labels = {code: row.cell(at) for code, at in self.translations.items() if row.cell(at)}
        return topic

    def by_levels(self) -> ParsedTree:
        branches = Branches()
        steps: list[ParsedTopic] = []
        # A column that belongs to a level says nothing about the row as a whole.
        used = {at for level in self.levels for at in level.values()}
        self.table.columns = {column: at for column, at in self.columns.items() if at not in used}
        for row, record, place in self.records():
            cells = [{part: row.cell(at) for part, at in level.items()} for level in self.levels]
            filled = [depth for depth, level in enumerate(cells) if level["label"]]
            if not filled:
                raise FormatError(
                    gettext("{place}: this row names no topic. Fill in a level, or remove the row.", place=place)
                )
            # Empty cells on the left repeat the row above, as merged cells do.
            steps = steps[: filled[0]]
            for level in (cells[depth] for depth in filled):
                steps.append(ParsedTopic(level.get("id", ""), None, level["label"], level.get("description", "")))
            self._finish(branches.add(steps, place), row, record)
            steps = [replace(step, key=step.key if "id" in self.levels[0] else "") for step in steps]
        return branches.tree()

    def by_paths(self) -> ParsedTree:
        branches = Branches()
        separator = path_separator([record["path"] for _, record, _ in self.records()][:199])
        for row, record, place in self.records():
            steps = steps_of(record["path"], separator)
            if record["label"] and (not steps or steps[-1].label != record["label"]):
                steps.append(ParsedTopic("", None, record["label"]))
            if not steps:
                raise FormatError(gettext("{place}: this topic has no path. Fill in the path column.", place=place))
            self._finish(branches.add(steps, place), row, record)
        return branches.tree()

    def _finish(self, topic: ParsedTopic, row: Row, record: dict[str, str]) -> None:
        topic.key = topic.key or record["id"]
        if self.translations or any(record[column] for column in record.keys() - {"id", "label", "path"}):
            self.described(topic, row, record)

    def by_parent(self) -> ParsedTree:
        self._find_unnamed_parent_column()
        has_ids = "id" in self.columns
        entries: list[tuple[ParsedTopic, dict[str, str], str]] = []
        synonyms = defaultdict(list)
        for row, record, place in self.records():
            key = key_at(match[1]) if (match := _URI.fullmatch(record["id"])) else record["id"]
            topic = self.described(ParsedTopic(key if has_ids else record["label"], None, record["label"]), row, record)
            record["indent"] = str(sum(row.indents.get(self.columns.get(column, -1), 0) for column in ("id", "label")))
            topic.label = topic.label or next(iter(topic.labels.values()), "")
            if record["use"] and record["use"] != topic.label:
                synonyms[record["use"]].append(topic.label)
            elif topic.key and topic.label:
                entries.append((topic, record, place))
            # In Annif's vocabularies, an address without a label is a subject that was retired.
            elif not (match and not self.columns.keys() & {"parent", "broader"}):
                column = "label" if topic.key or not has_ids else "id"
                raise FormatError(
                    gettext(
                        "{place}: this topic has no {column}. Fill in the {column} column.", place=place, column=column
                    )
                )
        limits.check_count(len(entries), limits.MAX_TOPICS, gettext_noop("topics"), self.name)
        topics: dict[str, ParsedTopic] = {}
        places: dict[str, str] = {}
        warnings: list[str] = []
        for (topic, record, place), parents in zip(entries, self._parents(entries, warnings), strict=True):
            for group in listed(record["mt"]):
                number, _, label = group.partition(" ")
                key, label = (f"mt-{number}", label) if number.isdigit() and label else (group, group)
                add_topic(topics, places, ParsedTopic(key, None, label, notation=number * (key != group)), [], place)
                parents.append(key)
            topic.synonyms = tuple(dict.fromkeys([*topic.synonyms, *synonyms[topic.label]]))
            if not has_ids and topic.key in topics and parents != [topics[topic.key].parent]:
                topic.key = " > ".join([*parents[:1], topic.key])
            add_topic(topics, places, topic, parents, place)
        has_parents = bool(self.columns.keys() & {"parent", "broader", "mt"}) or any(t.parent for t in topics.values())
        return ParsedTree(parents_first(topics, places), warnings, has_ids=has_ids, has_parents=has_parents)

    def _find_unnamed_parent_column(self) -> None:
        """A column under a name that is not known, but which holds the ids of other rows."""
        if "id" not in self.columns or self.columns.keys() & {"parent", "broader", "mt", "level"}:
            return
        ids = [row.cell(self.columns["id"]) for row in self.table.rows]
        for at in sorted(set(range(len(self.table.header.cells))) - set(self.columns.values())):
            values = [row.cell(at) for row in self.table.rows]
            if any(values) and not all(values) and set(values) <= {"", *ids} and not any(map(str.__eq__, ids, values)):
                self.columns["parent"] = at
                return

    def _parents(self, entries: list[tuple[ParsedTopic, dict[str, str], str]], notes: list[str]) -> Iterator[list[str]]:
        """For each entry, the keys of its parents. A row may name them by id, address, notation or label."""
        if not self.columns.keys() & {"parent", "broader", "mt"}:
            yield from implied_parents([(topic, record) for topic, record, _ in entries])
            return
        keys = {topic.key for topic, _, _ in entries}
        named = defaultdict(set)
        for topic, record, _ in entries:
            for name in filter(None, (topic.key, record["uri"], topic.notation, topic.label)):
                named[name.casefold()].add(topic.key)
        for topic, record, place in entries:
            cell = record["parent"] or record["broader"]
            parents: list[str] = []
            for name in [*([cell] if cell.casefold() in named else listed(cell)), *listed(record["other parents"])]:
                found = {name} if name in keys else named.get(name.strip("<>").casefold(), set())
                # A column with empty cells is often saved as decimals, so that the id 1 becomes 1.0.
                found = found or keys & {name.removesuffix(".0")}
                if len(found) > 1:
                    raise FormatError(
                        gettext(
                            '{place}: several topics are called "{name}". Name the parent by its id.',
                            place=place,
                            name=name,
                        )
                    )
                if not found and record["broader"] and _URI.fullmatch(name):
                    notes.append(
                        gettext(
                            '{place}: "{label}" is also under {name}, which is not in this file.',
                            place=place,
                            label=topic.label,
                            name=name,
                        )
                    )
                elif found or name.casefold() not in _NO_PARENT:
                    parents += found or [name]
            yield parents


def _level_columns(header: Row) -> list[dict[str, int]]:
    """For each level, outermost first, the positions of its "label" and maybe of its "id" and "description"."""
    names = [header_name(cell[:100]) for cell in header.cells]
    levels: defaultdict[int, dict[str, int]] = defaultdict(dict)
    for at, name in enumerate(names):
        if _LEVEL.search(name) and (number := re.search(r"\d+", name)):
            part = "id" if _LEVEL_ID.search(name) else "description" if _LEVEL_NOTE.search(name) else "label"
            levels[int(number[0])].setdefault(part, at)
    for level in levels.values():
        if "label" not in level:
            level["label"] = level.pop("description" if "description" in level else "id")
    if len(levels) > 1:
        return [levels[number] for number in sorted(levels)]
    found = []
    for at, name in enumerate(names):
        if _LEVEL_WORD.fullmatch(name):
            ids = [names.index(name + word) for word in ("id", "code") if name + word in names]
            found.append({"label": at, "id": ids[0]} if ids else {"label": at})
    # A subtopic is below its topic, wherever its column stands.
    depths = {level["label"]: len(re.findall(_SUB, names[level["label"]].removesuffix("subject"))) for level in found}
    if len(set(depths.values())) == len(found):
        found.sort(key=lambda level: depths[level["label"]])
    return found
