"""Normattiva, which has Italy's State acts and no regional ones.

Its API's article calls are never used, because they cut a text after paragraph 100 without saying so.
"""

import datetime
import json
import re
from urllib.parse import parse_qsl, quote, unquote, urlsplit

import lxml.html

from legalindex.citations.addresses import act_at
from legalindex.formats.codes import read_codes
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import ParsedCode
from legalindex.formats.unpacking import open_zip
from legalindex.sources.connection import Connection, SourceError
from legalindex.sources.source import Source, Wanted

SITE = "https://www.normattiva.it"
API = "https://api.normattiva.it/t/normattiva.api/bff-opendata/v1/api/v1"
JSON = {"Accept": "application/json"}
# An export takes about a minute.
POLLS, POLL_SECONDS = 60, 5
DONE, FAILED = 3, (4, 5)
_URN = re.compile(
    r"urn:nir:stato:(?:[a-z.]+:(?P<year>\d{4})(?:-\d\d-\d\d)?(?:;(?P<number>\d+)(?::\d+)?)?|costituzione\b)"
)
# The standard names these decrees by their issuer, while Normattiva files them under the State.
_BY_ISSUER = {
    "nir:presidente.repubblica:decreto:": "nir:stato:decreto.del.presidente.della.repubblica:",
    "nir:presidente.consiglio.ministri:decreto:": "nir:stato:decreto.del.presidente.del.consiglio.dei.ministri:",
}
# The page of an act in a browser's address bar, and its ELI, give its day in the gazette and its editorial code.
_GAZETTE = re.compile(
    r"(?:^gu:|normattiva\.it/(?:eli/id/|.*?dataPubblicazioneGazzetta=))(\d{4})[-/](\d\d)[-/](\d\d)"
    r"(?:[/:]|.*?codiceRedazionale=)(\w{6,10})\b"
)


def identify(text: str) -> str | None:
    text = unquote(text)
    if urn := _URN.search(_under_the_state(text)):
        return urn[0]
    return "gu:{}-{}-{}:{}".format(*place.groups()) if (place := _GAZETTE.search(text)) else None


def download(connection: Connection, wanted: Wanted) -> tuple[ParsedCode, str]:
    urn = _URN.fullmatch(wanted.identifier)
    if urn:
        address = f"{SITE}/uri-res/N2Ls?{urn[0]}!vig={wanted.on}"
    else:
        _, day, editorial_code = wanted.identifier.split(":")
        address = f"{SITE}/eli/id/{day.replace('-', '/')}/{editorial_code}/CONSOLIDATED/{wanted.on:%Y%m%d}"
    # The download works only with the cookie that this same act's page sets.
    page = lxml.html.fromstring(connection.get(address).content or b"<p/>")
    if links := page.xpath("//a[contains(@href, 'caricaAKN')]/@href"):
        given = dict(parse_qsl(urlsplit(links[0]).query))
        query = {"dataGU": given["dataGU"], "codiceRedaz": given["codiceRedaz"], "dataVigenza": f"{wanted.on:%Y%m%d}"}
        if not urn and not wanted.identifier.endswith(f":{query['codiceRedaz']}"):
            raise SourceError(
                gettext("Normattiva showed another act than the one asked for. Try its citation instead.")
            )
        texts = [connection.get(f"{SITE}/do/atto/caricaAKN", params=query, headers={"Referer": f"{SITE}/"}).content]
        if b"akomaNtoso" not in texts[0][:2000]:
            raise SourceError(gettext("Normattiva sent an error page instead of the act. Try again later."))
    elif urn and urn["number"] and page.xpath("//input[@name='atto.codiceRedazionale']"):
        texts = _export(connection, urn["year"], urn["number"], wanted.on)
    else:
        raise SourceError(
            gettext(
                "Normattiva has no act {identifier}. Check its type, year and number.", identifier=wanted.identifier
            )
        )
    codes = [read_codes(text, wanted.identifier, language="it")[0] for text in texts]
    # For a wrong year or type, the site shows another act with the same number, and says nothing.
    code = next((code for code in codes if not urn or _same_act(urn[0], code.key)), None)
    if code is None:
        raise SourceError(
            gettext(
                'Normattiva sent "{title}" instead of {identifier}. Check its type, year and number.',
                title=codes[0].title[:200],
                identifier=wanted.identifier,
            )
            if codes
            else gettext(
                "Normattiva has no text of {identifier}. Check its type, year and number.", identifier=wanted.identifier
            )
        )
    code.date = min(code.date or wanted.on, wanted.on)
    return code, f"{SITE}/uri-res/N2Ls?{urn[0] if urn else code.key}!vig={wanted.on}"


def _under_the_state(urn: str) -> str:
    return re.sub("|".join(map(re.escape, _BY_ISSUER)), lambda issuer: _BY_ISSUER[issuer[0]], urn.lower())


def _same_act(asked: str, received: str) -> bool:
    """An old code is an annex to its decree, and comes with it."""
    one, other = (act_at(re.sub(r"(;\d+):\d+$", r"\1", _under_the_state(urn))) for urn in (asked, received))
    return bool(other.kind) and (one.kind, one.year, one.number) == (other.kind, other.year, other.number)


def _export(connection: Connection, year: str, number: str, day: datetime.date) -> list[bytes]:
    """The version of that day of each act with this year and number, for pages that lack the download link."""
    search = {"annoProvvedimento": int(year), "numeroProvvedimento": int(number)}
    request = {
        "formato": "AKN",
        "richiestaExport": "M",
        "modalita": "C",
        "tipoRicerca": "A",
        "parametriRicerca": search,
    }
    start = f"{API}/ricerca-asincrona"
    token = connection.ask("POST", f"{start}/nuova-ricerca", json=request, headers=JSON, accept=(200, 202)).content
    name = token.decode().strip('" \r\n')
    connection.ask("PUT", f"{start}/conferma-ricerca", json={"token": name}, headers=JSON, accept=(200, 202, 204))
    for _ in range(POLLS):
        answer = connection.get(f"{start}/check-status/{quote(name, safe='')}", headers=JSON, accept=(200, 202, 303))
        state = DONE if answer.status == 303 else json.loads(answer.content)["stato"]
        if state == DONE or state in FAILED:
            break
        connection.wait(POLL_SECONDS)
    if state != DONE:
        raise SourceError(gettext("Normattiva could not prepare the act for download. Try again later."))
    data = connection.get(f"{API}/collections/download/collection-asincrona/{quote(name, safe='')}").content
    with open_zip(data, "Normattiva's export") as archive:
        versions: dict[str, tuple[str, int, str]] = {}
        for member in archive.namelist():
            if match := re.fullmatch(r"(.*?)(?:ORIGINALE|VIGENZA_([\d-]+))_V(\d+)\.xml", member):
                version = ((match[2] or "").replace("-", ""), int(match[3]), member)
                if version[0] <= f"{day:%Y%m%d}":
                    versions[match[1]] = max(version, versions.get(match[1], version))
        return [archive.read(member) for *_, member in versions.values()]


CREDIT = gettext_noop("Normattiva (CC BY 4.0). Only the printed Gazzetta Ufficiale is authentic.")
SOURCE = Source("normattiva", "Normattiva", ("www.normattiva.it", "api.normattiva.it"), 0.5, CREDIT, identify, download)
