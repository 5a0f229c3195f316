"""The Publications Office's Cellar, which EUR-Lex shows. EUR-Lex itself turns programs away."""

import datetime
import json
import re
from urllib.parse import quote, unquote

import lxml.html

from legalindex.citations.addresses import act_at, official_address
from legalindex.citations.cited import Citation
from legalindex.formats.batch import read_batch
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
CONSOLIDATIONS = """PREFIX cdm: <http://publications.europa.eu/ontology/cdm#>
SELECT DISTINCT ?celex WHERE {
  ?act cdm:resource_legal_id_celex ?id . FILTER(STR(?id) = "%s")
  ?text cdm:act_consolidated_based_on_resource_legal ?act ; cdm:resource_legal_id_celex ?celex .
}"""


def identify(text: str) -> str | None:
    text = unquote(text)
    if (act := act_at(text)).kind.startswith("eu.") and "/eli/" in text:
        text = official_address(Citation(0, 0, act), "en")
    match = re.search(r"(?:^|celex[:/] ?)([03]\d{4}[A-Z]\d{4}(?:-\d{8})?)(?![\w(])", text, re.I)
    return match[1].upper() if match else None


def download(connection: Connection, wanted: Wanted) -> tuple[ParsedCode, str]:
    language = wanted.language or "en"
    if language not in LANGUAGES:
        raise SourceError(
            gettext(
                'The EU does not publish in the language "{language}". Use two letters, such as "it".',
                language=language,
            )
        )
    act = "3" + wanted.identifier[1:].split("-")[0]
    celex = wanted.identifier if "-" in wanted.identifier else _in_force(connection, act, wanted.on)
    batch = read_batch(_files(connection, celex, LANGUAGES[language]), language=language)
    if batch.failures:
        raise FormatError(batch.failures[0])
    code = next((code for code in batch.codes if code.key == act), None)
    if code is None:
        raise SourceError(gettext("Cellar sent another text than {act}.", act=act))
    if "-" in celex:
        code.date = datetime.date.fromisoformat(celex[-8:])
    if code.date and code.date > wanted.on and celex == act:
        raise SourceError(
            gettext("{act} did not exist on {day}: it is of {date}.", act=act, day=wanted.on, date=code.date)
        )
    return code, f"https://eur-lex.europa.eu/legal-content/{language.upper()}/TXT/?uri=CELEX:{act}"


def _in_force(connection: Connection, act: str, day: datetime.date) -> str:
    """The last consolidation up to that day, or else the act as it was adopted."""
    answer = connection.get(
        f"https://{HOST}/webapi/rdf/sparql",
        params={"query": CONSOLIDATIONS % act},
        headers={"Accept": "application/sparql-results+json"},
    )
    found = [row["celex"]["value"] for row in json.loads(answer.content)["results"]["bindings"]]
    own = [celex for celex in found if re.fullmatch(rf"0{act[1:]}-\d{{8}}", celex) and celex[-8:] <= f"{day:%Y%m%d}"]
    return max(own, default=act)


def _files(connection: Connection, celex: str, language: str) -> list[tuple[str, bytes]]:
    for accepted in FORMATS:
        headers = {"Accept": accepted, "Accept-Language": language}
        answer = connection.get(
            f"https://{HOST}/resource/celex/{quote(celex)}", headers=headers, accept=(200, 300, 404)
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
            raise SourceError(gettext("Cellar has no act {celex}. Check the number.", celex=celex))
    raise SourceError(
        gettext(
            "Cellar has {celex} neither as a web page nor as Formex in that language. Try another language.",
            celex=celex,
        )
    )


CREDIT = gettext_noop("© European Union, reused under Decision 2011/833/EU. Only the Official Journal is authentic.")
SOURCE = Source("cellar", "Cellar", (HOST,), 0.5, CREDIT, identify, download)
