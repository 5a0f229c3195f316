"""The Publications Office's Cellar, which EUR-Lex shows. EUR-Lex itself turns programs away."""

import datetime
import json
import re
from urllib.parse import quote, unquote

import lxml.html

from legalindex.citations.addresses import act_at, official_address
from legalindex.citations.cited import Citation
from legalindex.formats.batch import read_batch
from legalindex.formats.celex import key_by_celex
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError, ParsedCode
from legalindex.sources.connection import Connection, SourceError
from legalindex.sources.source import Source, Wanted

HOST = "publications.europa.eu"
# A document may exist in only one of these.
FORMATS = ("application/xhtml+xml", "text/html", "application/xml;type=fmx4", "application/zip;mtype=fmx4")
# Cellar takes the terminological codes: "nld", never "dut".
LANGUAGES = {
    code[:2]: code[3:]
    for code in [
        "bg:bul",
        "cs:ces",
        "da:dan",
        "de:deu",
        "el:ell",
        "en:eng",
        "es:spa",
        "et:est",
        "fi:fin",
        "fr:fra",
        "ga:gle",
        "hr:hrv",
        "hu:hun",
        "it:ita",
        "lt:lit",
        "lv:lav",
        "mt:mlt",
        "nl:nld",
        "pl:pol",
        "pt:por",
        "ro:ron",
        "sk:slk",
        "sl:slv",
        "sv:swe",
    ]
}
MOST_PARTS = 50
Files = list[tuple[str, bytes]]
CONSOLIDATIONS = """PREFIX cdm: <http://publications.europa.eu/ontology/cdm#>
SELECT DISTINCT ?celex WHERE {
  ?act cdm:resource_legal_id_celex ?id . FILTER(STR(?id) = "%s")
  ?text cdm:act_consolidated_based_on_resource_legal ?act ; cdm:resource_legal_id_celex ?celex .
}"""

IN_THE_JOURNAL = """PREFIX cdm: <http://publications.europa.eu/ontology/cdm#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
SELECT DISTINCT ?celex WHERE {
  ?act owl:sameAs <http://publications.europa.eu/resource/oj/%s> ; cdm:resource_legal_id_celex ?celex .
}"""
BY_PAGE = """PREFIX cdm: <http://publications.europa.eu/ontology/cdm#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
SELECT DISTINCT ?celex WHERE {
  ?text owl:sameAs <http://publications.europa.eu/resource/uriserv/%s> ; cdm:expression_belongs_to_work ?act .
  ?act cdm:resource_legal_id_celex ?celex .
}"""
# After the sector: a treaty as a whole, or else a year, a type and a number.
_ACT = r"\d{4}[A-Z]{1,2}(?:/TXT|\d{4}(?:\(\d\d\))?)"
_CELEX = re.compile(rf"(?:^|celex[:/] ?)([0-3]{_ACT}(?:-\d{{8}})?)(?![\w(])", re.I)
_JOURNAL = re.compile(r"\boj[:/](L_\d{9}|JOL_\d{4}_\d{3}_R_\d{4}(?:_\d\d)?)(?!\w)", re.I)
# Until 2023, an address named one language's text by its year, issue and page.
_URISERV = re.compile(r"\boj\.L_\.\d{4}\.\d{3}\.\d\d\.\d{4}\.\d\d\.[A-Z]{3}\b", re.I)
_TREATY_ELI = re.compile(r"europa\.eu/eli/treaty/(tfeu|teu|char|euratom)_(\d{4})", re.I)
_TREATY_LETTERS = {"tfeu": "E", "teu": "M", "char": "P", "euratom": "A"}
_TREATY_NAMES = {
    "12016E/TXT": "tfeu|tfue|vweu|aeuv|treaty on the functioning of the european union",
    "12016M/TXT": "teu|tue|veu|euv|treaty on european union",
    "12016P/TXT": "charter of fundamental rights of the european union",
}


def identify(text: str) -> str | None:
    text = unquote(text)
    if treaty := _TREATY_ELI.search(text):
        return f"1{treaty[2]}{_TREATY_LETTERS[treaty[1].lower()]}/TXT"
    if (act := act_at(text)).kind.startswith("eu.") and "/eli/" in text:
        text = official_address(Citation(0, 0, act), "en")
    if match := _CELEX.search(text):
        return match[1].upper()
    if match := _JOURNAL.search(text):
        return f"OJ:{match[1].upper()}"
    if match := _URISERV.search(text):
        return match[0].upper()
    return next((celex for celex, names in _TREATY_NAMES.items() if re.fullmatch(names, text, re.I)), None)


def download(connection: Connection, wanted: Wanted) -> tuple[ParsedCode, str]:
    language = wanted.language or "en"
    if language not in LANGUAGES:
        raise SourceError(
            gettext(
                'The EU does not publish in the language "{language}". Use two letters, such as "it".',
                language=language,
            )
        )
    act = _act_of(connection, wanted.identifier)
    celex, files = _latest_text(connection, act, wanted, LANGUAGES[language])
    batch = read_batch(files, language=language)
    if batch.failures:
        raise FormatError(batch.failures[0])
    fitting = [code for code in batch.codes if _may_be(code, act)]
    code = max(fitting, key=lambda code: (code.key == act, len(code.provisions)), default=None)
    if code is None:
        raise SourceError(gettext("Cellar sent another text than {act}.", act=act))
    key_by_celex(code, act)
    if "-" in celex:
        code.date = datetime.date.fromisoformat(celex[-8:])
    if code.date and code.date > wanted.on and celex == act:
        raise SourceError(
            gettext("{act} did not exist on {day}: it is of {date}.", act=act, day=wanted.on, date=code.date)
        )
    return code, f"https://eur-lex.europa.eu/legal-content/{language.upper()}/TXT/?uri=CELEX:{act}"


def _act_of(connection: Connection, identifier: str) -> str:
    """The CELEX number of the act as it was adopted."""
    if identifier.startswith("OJ"):
        query = IN_THE_JOURNAL if identifier.startswith("OJ:") else BY_PAGE
        found = _query(connection, query % identifier.removeprefix("OJ:"))
        if not (numbers := [celex for celex in found if re.fullmatch(rf"[1-3]{_ACT}", celex)]):
            raise SourceError(gettext("Cellar has no act {celex}. Check the number.", celex=identifier))
        return min(numbers)
    if not identifier.startswith("0"):
        return identifier.partition("-")[0]
    # A consolidation has sector 0, whether it is of a treaty, an agreement or an act.
    sector = "1" if "/TXT" in identifier else "2" if identifier[5] == "A" else "3"
    return sector + identifier[1:].partition("-")[0]


def _may_be(code: ParsedCode, act: str) -> bool:
    """Cellar was asked by number, so it is believed, unless the text plainly gives itself another."""
    if not (act.startswith("3") and re.fullmatch(rf"3{_ACT}", code.key)):
        return True
    year, number = act[1:5], act[:10][-4:]
    in_title = rf"\b(?:{year[:2]})?{year[2:]}/{int(number)}\b|\b{int(number)}/(?:{year[:2]})?{year[2:]}\b"
    return (code.key[1:5], code.key[6:10]) == (year, number) or bool(re.search(in_title, code.title))


def _query(connection: Connection, query: str) -> list[str]:
    headers = {"Accept": "application/sparql-results+json"}
    answer = connection.get(f"https://{HOST}/webapi/rdf/sparql", params={"query": query}, headers=headers)
    return [row["celex"]["value"] for row in json.loads(answer.content)["results"]["bindings"]]


def _latest_text(connection: Connection, act: str, wanted: Wanted, language: str) -> tuple[str, Files]:
    """The last consolidation up to the day, or else the act as adopted. Cellar lists some that it cannot give."""
    listed = {wanted.identifier, *_query(connection, CONSOLIDATIONS % act)}
    own = (celex for celex in listed if re.fullmatch(rf"0{re.escape(act[1:])}-\d{{8}}", celex))
    texts = [*sorted((celex for celex in own if celex[-8:] <= f"{wanted.on:%Y%m%d}"), reverse=True), act]
    for celex in texts:
        if files := _files(connection, celex, language):
            if celex != texts[0]:
                connection.notes.append(_earlier_text_taken(act, texts[0], celex))
            return celex, files
    raise SourceError(
        gettext(
            "Cellar has {celex} neither as a web page nor as Formex in that language. Try another language.", celex=act
        )
    )


def _earlier_text_taken(act: str, missing: str, taken: str) -> str:
    day = datetime.date.fromisoformat(missing[-8:])
    if taken == act:
        return gettext(
            "Cellar cannot give {act} as consolidated on {day}. The text as adopted was taken, without its amendments.",
            act=act,
            day=day,
        )
    return gettext(
        "Cellar cannot give {act} as consolidated on {day}. The text of {earlier} was taken, without later amendments.",
        act=act,
        day=day,
        earlier=datetime.date.fromisoformat(taken[-8:]),
    )


def _files(connection: Connection, celex: str, language: str) -> Files:
    """Empty if Cellar has the text in no form that can be read."""
    for accepted in FORMATS:
        headers = {"Accept": accepted, "Accept-Language": language}
        answer = connection.get(
            f"https://{HOST}/resource/celex/{quote(celex, safe='')}", headers=headers, accept=(200, 300, 404, 406)
        )
        if answer.status == 200:
            return [(celex, answer.content)]
        if answer.status == 300:
            parts = lxml.html.fromstring(answer.content or b"<p/>").xpath("//li[@title='item']/a/@href")
            if len(parts) > MOST_PARTS:
                raise SourceError(
                    gettext(
                        "{celex} comes in more than {limit} files, which is the limit.", celex=celex, limit=MOST_PARTS
                    )
                )
            return [
                (f"{celex}/{part.rsplit('/')[-1]}", connection.get(part, headers=headers).content) for part in parts
            ]
        if b"not found" in answer.content and b"Resource [system" in answer.content:
            if "-" in celex:
                break
            raise SourceError(gettext("Cellar has no act {celex}. Check the number.", celex=celex))
    return []


CREDIT = gettext_noop("© European Union, reused under Decision 2011/833/EU. Only the Official Journal is authentic.")
SOURCE = Source("cellar", "Cellar", (HOST,), 0.5, CREDIT, identify, download)
