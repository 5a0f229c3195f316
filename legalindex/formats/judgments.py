"""Judgments of Italy's Constitutional Court: JSON Lines, the Court's open data, or one judgment as a document."""

import datetime
import json
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from legalindex.formats import limits
from legalindex.formats.dates import find_date, stated_date
from legalindex.formats.markup import drop_namespaces, parse_xml
from legalindex.formats.messages import at_line, gettext, gettext_noop
from legalindex.formats.parsed import FormatError
from legalindex.formats.records import records
from legalindex.formats.unpacking import ZIP, decode, open_zip, storable, unpack

# The longest real judgments have about half a million characters.
MAX_CHARACTERS = 5_000_000
_ECLI = re.compile(r"ECLI:IT:COST:(\d{4}):(\d{1,4})", re.I)
_HEADING = re.compile(r"\b(sentenza|ordinanza)\s+(?:n\.?\s*)?(\d{1,4})\s*(?:/|del|anno)\s*(\d{4})\b", re.I)
_PRONOUNCED = re.compile(r"pronunciato\s+la\s+seguente\s+(sentenza|ordinanza)\b", re.I)
# Our own words, the Court's, and the letters of its open data.
_KINDS = dict.fromkeys(["judgment", "sentenza", "s"], "judgment") | dict.fromkeys(["order", "ordinanza", "o"], "order")
_DECIDED = re.compile(r"cos[ìíi]'?\s+deciso(.{0,250})", re.I | re.S)
# JSON Lines under a stray first line, which must not pass for the text of one judgment.
_RECORD = re.compile(r'^\{ *"', re.M)
_DAY_FIRST = re.compile(r"(\d\d?)/(\d\d?)/(\d{4})")


@dataclass(slots=True)
class ParsedJudgment:
    key: str
    year: int
    number: int
    decided: datetime.date | None
    # Either may be empty, but not both.
    ruling: str
    text: str
    # "judgment", "order", or empty where the file does not say.
    kind: str = ""


def read_judgments(data: bytes, name: str) -> list[ParsedJudgment]:
    found = list(_read(unpack(data, name), name, [0], depth=0))
    if not found:
        raise FormatError(
            gettext("{name} holds no judgments. The Court's files of headnotes (massime) have none either.", name=name)
        )
    return found


def read_judgment_text(text: str, name: str, *, year: int | None = None, number: int | None = None) -> ParsedJudgment:
    """One judgment, or only its ruling. Its number and year are in its heading, unless they are given."""
    head = _head(text)
    if ecli := _ECLI.search(head):
        year, number = year or int(ecli[1]), number or int(ecli[2])
    elif heading := _HEADING.search(head):
        year, number = year or int(heading[3]), number or int(heading[2])
    if not (year and number):
        raise FormatError(
            gettext(
                '{name} does not begin with its number and year. Add a first line such as "Sentenza 193/2013".',
                name=name,
            )
        )
    return _judgment({"year": year, "number": number, "text": text}, name)


def kind_of(text: str) -> str:
    """Whether a whole text calls itself a judgment or an order."""
    named = _HEADING.search(_head(text)) or _PRONOUNCED.search(text[:5000])
    return _KINDS.get(named[1].lower(), "") if named else ""


def _head(text: str) -> str:
    """Further down, a number and year cite another judgment."""
    return re.split(r"(?i)ha pronunciato|ritenuto|considerato|per questi motivi|dichiara", text[:1500])[0]


def _read(data: bytes, name: str, unpacked: list[int], depth: int) -> Iterator[ParsedJudgment]:
    if data.startswith(ZIP):
        yield from _archive(data, name, unpacked, depth)
    elif data.startswith(b"%PDF"):
        from legalindex.formats.pdf import plain_text

        yield read_judgment_text(plain_text(data, name), name)
    elif (text := decode(data, name).lstrip()).startswith("<"):
        for count, ruling in enumerate(
            drop_namespaces(parse_xml(data, name)).iterfind(".//pronuncia[pronuncia_testo]"), 1
        ):
            fields = {str(element.tag): "".join(element.itertext()) for element in ruling.iter("*")}
            yield _judgment(fields, f"{name}, judgment {count}")
    elif re.match(r'\{\s*"elenco_pronunce"', text):
        for count, record in enumerate(_court_list(text, name), 1):
            yield _judgment(record, f"{name}, judgment {count}")
    elif text.startswith(("{", "[")) or _RECORD.search(text):
        if not re.match(r'\{\s*"corte_costituzionale_archiviomassime"', text):
            yield from (_judgment(record, at_line(name, line)) for line, record in records(text, name))
    else:
        yield read_judgment_text(text, name)


def _archive(data: bytes, name: str, unpacked: list[int], depth: int) -> Iterator[ParsedJudgment]:
    """The Court publishes a ZIP of yearly ZIPs."""
    limits.check_count(depth + 1, limits.MAX_ARCHIVE_DEPTH, gettext_noop("levels of ZIP files"), name)
    with open_zip(data, name) as archive:
        if "word/document.xml" in archive.namelist():
            document = drop_namespaces(parse_xml(archive.read("word/document.xml"), name))
            yield read_judgment_text("\n".join("".join(p.itertext("t")) for p in document.iter("p")), name)
            return
        for member in archive.infolist():
            if not member.is_dir() and not re.search(r"__MACOSX|(?:^|/)\.|\.(?:xsd|dtd)$", member.filename):
                unpacked[0] += member.file_size
                limits.check_unpacked(unpacked[0], name)
                yield from _read(archive.read(member), f"{name}/{member.filename}", unpacked, depth + 1)


def _court_list(text: str, name: str) -> list[Any]:
    try:
        listed = json.loads(text, strict=False)["elenco_pronunce"]
    except (ValueError, RecursionError):
        listed = None
    if not isinstance(listed, list):
        raise FormatError(gettext("{name} is damaged or cut short. Download it again.", name=name))
    return listed


def _judgment(record: Any, place: str) -> ParsedJudgment:
    """From our own keys, or the Court's."""
    if not isinstance(record, dict):
        raise FormatError(
            gettext('{place}: this is not a judgment. Each needs "year", "number" and "ruling".', place=place)
        )
    record = {str(key).strip().lower(): value for key, value in record.items()}

    def given(*keys: str) -> str:
        value = next((record[key] for key in keys if record.get(key) not in (None, "")), "")
        if not isinstance(value, str | int | float):
            raise FormatError(gettext('{place}: "{key}" must be text or a number.', place=place, key=keys[0]))
        limits.check_count(len(str(value)), MAX_CHARACTERS, gettext_noop("characters"), place)
        return re.sub(r"(?:&#13;|\r)+\n?", "\n", unicodedata.normalize("NFC", storable(str(value)))).strip()

    key = given("id", "ecli")[: limits.MAX_KEY_LENGTH]
    ecli = _ECLI.fullmatch(key)
    year = given("year", "anno_pronuncia").removesuffix(".0") or (ecli[1] if ecli else "")
    number = given("number", "numero_pronuncia").removesuffix(".0") or (ecli[2] if ecli else "")
    if not (re.fullmatch(r"[12][0-9]{3}", year) and re.fullmatch(r"[0-9]{1,6}", number)):
        raise FormatError(
            gettext(
                '{place}: the judgment needs a "year" of four digits and a "number". Add or correct them.', place=place
            )
        )
    ruling = given("ruling", "dispositivo")
    text = given("text") or "\n".join(filter(None, [given("epigrafe"), given("testo")]))
    if not (ruling or text):
        raise FormatError(gettext('{place}: the judgment has neither a "ruling" nor a "text". Add one.', place=place))
    # The Court writes the day first.
    day = _DAY_FIRST.sub(r"\3-\2-\1", given("data_decisione")) or given("decided")
    closing = _DECIDED.search(ruling or text)
    decided = stated_date(day, place) or (find_date(" ".join(closing[1].split())) if closing else None)
    kind = _KINDS.get(given("kind", "tipologia_pronuncia").lower()) or kind_of(text)
    key = key or f"ECLI:IT:COST:{year}:{int(number)}"
    return ParsedJudgment(key, int(year), int(number), decided, ruling, text, kind)
