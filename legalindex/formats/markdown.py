"""Markdown, with or without YAML front matter."""

import re
from contextlib import ExitStack

import yaml
from markdown_it import MarkdownIt

from legalindex.formats.dates import parse_date
from legalindex.formats.lines import CELL_SEPARATOR, Line, LineWriter, tidy
from legalindex.formats.parsed import ParsedCode
from legalindex.formats.structure import marks
from legalindex.formats.structure.finder import find_code
from legalindex.formats.text import unwrapped

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,20000}?)\n(?:---|\.\.\.)[ \t]*\n", re.S)
_KEYS = {
    "title": ("title", "titolo", "titel", "titre", "citeertitel"),
    "key": ("identifier", "id", "urn", "celex", "bwb_id", "bwb", "eli"),
    "language": ("language", "lang", "lingua", "taal", "langue", "sprache"),
    "jurisdiction": ("jurisdiction", "country"),
    "date": ("last_updated", "date", "data", "datum", "publication_date"),
    "alias": ("short_title", "abbreviation", "afkorting"),
}
# Blocks are read here rather than by the library, since converted laws write "###Artikel 1" without the space,
# and their paragraph numbers must stay as they are instead of becoming a list.
_INLINE = MarkdownIt("commonmark").enable("strikethrough")


def read_markdown(text: str, name: str) -> ParsedCode:
    text = "\n".join(text.splitlines())
    stated: dict[str, str] = {}
    if (front := _FRONT_MATTER.match(text)) and (stated := _stated(front[1])):
        text = text[front.end() :]
    rows: list[tuple[str, Line]] = []
    for row in text.split("\n"):
        if rows and rows[-1][1].text and re.fullmatch(r"(?:={3,}|-{3,})\s*", row) and len(rows[-1][0]) < 200:
            rows[-1][1].level = 1 if row[0] == "=" else 2
        else:
            rows.append((row, _line(row)))
    lines = unwrapped(rows)
    first = lines[0] if lines else Line("")
    if first.level == 1 and sum(line.level == 1 for line in lines) == 1 and not marks.division_of(first):
        first.role = "" if marks.head_of(first) else "title"
    code = find_code(lines, name)
    code.title = stated.get("title", code.title)
    code.key = stated.get("key", "" if "title" in stated else code.key)
    code.language = stated.get("language", "")
    code.jurisdiction = stated.get("jurisdiction", "")
    code.date = parse_date(stated.get("date", "")) or code.date
    code.aliases += (stated["alias"],) if "alias" in stated else ()
    return code


def _stated(front_matter: str) -> dict[str, str]:
    try:
        # This loader makes nothing but text, lists and mappings, so an id like 01.10 stays as it is.
        values = yaml.load(front_matter, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError):
        return {}
    if not isinstance(values, dict):
        return {}
    texts = {str(key).lower(): tidy(value) for key, value in values.items() if isinstance(value, str)}
    stated = {field: next((texts[key] for key in keys if texts.get(key)), "") for field, keys in _KEYS.items()}
    return {"front matter": "yes"} | {field: value for field, value in stated.items() if value}


def _line(row: str) -> Line:
    row = row.strip()
    row = row.lstrip("> ")
    if not row.strip("-*_=|:`~ ") or re.match(r"\[\^\w+\]:", row):
        return Line("")
    level = len(row) - len(row.lstrip("#"))
    row = row.strip("#").strip() if level else row
    if row.startswith("|"):
        row = CELL_SEPARATOR.join(cell.strip() for cell in row.strip("|").split("|"))
    elif bullet := re.match(r"[-*+]\s+", row):
        item = row[bullet.end() :]
        row = item if marks.starts_item(item.replace("*", "").replace("\\", "")) else f"- {item}"
    line = _inline(re.sub(r"\[\^\w+\]", "", row)) if re.search(r"[*_\[<&\\`~]", row) else Line(tidy(row))
    line.level = level
    line.prominent = bool(re.fullmatch(r"\*\*[^*]+\*\*|\*\*\d+\w*\.\*\*.*", row))
    return line


def _inline(row: str) -> Line:
    writer = LineWriter()
    struck = False
    with ExitStack() as link, ExitStack() as raised:
        for token in _INLINE.parseInline(row)[0].children or ():
            if token.type in ("s_open", "s_close"):
                struck = token.type == "s_open"
            elif struck:
                continue
            elif token.type == "link_open":
                link.enter_context(writer.link(str(token.attrs["href"])))
            elif token.type == "link_close":
                link.close()
            elif token.type in ("text", "code_inline"):
                writer.write(token.content)
            elif token.type == "html_inline" and token.content.lower() == "<sup>":
                raised.enter_context(writer.raised())
            elif token.type == "html_inline" and token.content.lower() == "</sup>":
                raised.close()
            elif token.type == "html_inline" and re.match(r"</?(?:br|p|td|li)\b", token.content):
                writer.write(" ")
    return next(iter(writer.finish()), Line(""))
