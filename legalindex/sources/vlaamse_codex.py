"""The Vlaamse Codex, which has Flemish rules from 1959."""

import datetime
import json
import re
from collections.abc import Iterator
from typing import Any

import lxml.html

from classifier.words import fold
from legalindex.formats.identity import complete
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import ParsedCode, Provision
from legalindex.formats.unpacking import storable
from legalindex.sources.connection import Connection, SourceError
from legalindex.sources.source import Source, Wanted

HOST = "codex.opendata.api.vlaanderen.be"
API = f"https://{HOST}/api"
PAGE, MOST_RESULTS = 100, 5000
MONTHS = [
    "januari",
    "februari",
    "maart",
    "april",
    "mei",
    "juni",
    "juli",
    "augustus",
    "september",
    "oktober",
    "november",
    "december",
]
_ID = re.compile(
    r"(?:^(?:vlaamse-codex-)?|vlaanderen\.be/.*?(?:DID=|WetgevingDocument/|Documenten/))(\d{7}|\d{10})\b", re.I
)
_CITATION = re.compile(
    rf"(?:decreet|besluit van de vlaamse regering) van (\d\d?) ({'|'.join(MONTHS)}) (\d{{4}}),? ?(.*)"
)
_NAME = re.compile(r"[\w -]*(?:decreet|vlaamse codex)[\w -]*")
Record = dict[str, Any]


def identify(text: str) -> str | None:
    """The Codex's own id, the gazette's ten-digit number, or a citation or name to search for."""
    if match := _ID.search(text):
        return match[1]
    words = " ".join(text.lower().split()).removeprefix("het ")
    return words if _CITATION.fullmatch(words) or _NAME.fullmatch(words) else None


def download(connection: Connection, wanted: Wanted) -> tuple[ParsedCode, str]:
    number = wanted.identifier if wanted.identifier.isdecimal() else _search(connection, wanted.identifier)
    codex_id = int(_read(connection, f"numac/{number}")["Id"] if len(number) == 10 else number)
    whole = _read(connection, f"{codex_id}/VolledigDocument", params={"datum": wanted.on.isoformat()})
    document = whole["Document"]
    if int(number) not in (document["Id"], document.get("Numac")):
        raise SourceError(gettext("The Vlaamse Codex sent another act than {number}.", number=number))
    if not document["HeeftInhoud"]:
        raise SourceError(gettext("The Vlaamse Codex lists {number}, but does not have its text.", number=number))
    provisions, since = _provisions(whole, wanted.on.isoformat())
    day = datetime.date.fromisoformat(document["Datum"][:10])
    title = (
        f"{document['WetgevingDocumentType']} van {day.day} {MONTHS[day.month - 1]} {day.year} {document['Opschrift']}"
    )
    aliases = (str(document["Numac"]),) if document.get("Numac") else ()
    code = ParsedCode(f"vlaamse-codex-{codex_id}", _plain(title), provisions, "nl", aliases, "be", since)
    return complete(
        code, code.key, "nl"
    ), f"https://codex.vlaanderen.be/Zoeken/Document.aspx?DID={codex_id}&param=inhoud"


def _read(connection: Connection, path: str, **options: Any) -> Record:
    answer = connection.get(f"{API}/v2/WetgevingDocument/{path}", accept=(200, 404), **options)
    if answer.status == 404:
        raise SourceError(
            gettext("The Vlaamse Codex has no act with that number. Check it, or paste the act's address.")
        )
    return json.loads(answer.content)


def _search(connection: Connection, words: str) -> str:
    cited = _CITATION.fullmatch(words)
    day = f"{cited[3]}-{MONTHS.index(cited[2]) + 1:02}-{int(cited[1]):02}" if cited else ""
    subject = cited[4].rstrip(" .…") if cited else words
    found = [
        result["Id"]
        for result in _results(connection, subject or words)
        if result["Datum"].startswith(day)
        and (
            fold(subject) in fold(result["Opschrift"]) if cited else fold(result["Opschrift"]).strip() == fold(subject)
        )
    ]
    if len(found) != 1:
        raise SourceError(
            gettext(
                'The Vlaamse Codex has {count} acts that match "{words}". Paste the address of the act.',
                count=len(found),
                words=words,
            )
        )
    return str(found[0])


def _results(connection: Connection, words: str) -> list[Record]:
    """All pages, since the act may be on the last, and so may a second one that fits as well."""
    results: dict[int, Record] = {}
    skip = 0
    while skip < MOST_RESULTS:
        query = {"zoekTerm": words, "skip": skip, "take": PAGE}
        page = json.loads(connection.get(f"{API}/WetgevingDocument/Zoeken", params=query).content)
        listed, known = page["ResultatenLijst"], len(results)
        results |= {result["Id"]: result for result in listed}
        skip += len(listed)
        if len(results) == known or (len(listed) < PAGE and skip >= page.get("GevondenDocumenten", 0)):
            return list(results.values())
    raise SourceError(
        gettext('The Vlaamse Codex finds too many acts for "{words}". Paste the address of the act.', words=words)
    )


def _provisions(whole: Record, day: str) -> tuple[list[Provision], datetime.date | None]:
    """The articles in force on a day, in the order of the contents, and the day since which they have all stood."""
    content = whole["Inhoud"]
    current = [entry["ArtikelVersie"] for entry in content["ArtikelVersies"]]
    # The form of the date that the Codex takes is not documented, so see that it was heeded.
    if any((version["StartDatum"] or "")[:10] > day for version in current):
        raise SourceError(
            gettext("The Vlaamse Codex did not give the text as it stood on {day}. Try a later day.", day=day)
        )
    versions = {
        version["Id"]: version
        for version in [*current, *(content.get("ToekomstigeArtikelVersies") or [])]
        if (version["StartDatum"] or "")[:10] <= day <= (version["EindDatum"] or "9999")[:10]
    }
    if not versions:
        raise SourceError(gettext("The Vlaamse Codex has no article of this act in force on {day}.", day=day))
    since = max((version["StartDatum"] or "")[:10] for version in versions.values())
    titles = {
        entry["HoofdstukVersie"]["Id"]: entry["HoofdstukVersie"]["Titel"]
        for entry in content.get("HoofdstukVersies") or []
    }
    provisions = []
    for ids, path in _articles(whole["Inhoudstafel"]["Items"], titles, ()):
        if own := [versions.pop(version_id) for version_id in ids if version_id in versions]:
            provisions.append(_provision(max(own, key=lambda version: version["StartDatum"] or ""), path))
    # Text that the contents leave out is still law.
    provisions += [_provision(version, ()) for version in versions.values()]
    return provisions, datetime.date.fromisoformat(since) if since else None


def _articles(items: list[Record], titles: dict[int, str], path: tuple[str, ...]) -> Iterator[tuple[list[int], tuple]]:
    for item in items:
        ids = [version["Id"] for version in item.get("Versions") or []]
        if item["ItemType"] == "A":
            yield ids, path
        else:
            title = _plain(item["Titel"] or next((titles[found] for found in ids if titles.get(found)), ""))
            yield from _articles(item["Items"] or [], titles, (*path, title) if title else path)


def _provision(version: Record, path: tuple[str, ...]) -> Provision:
    kind = "annex" if version["ArtikelType"] == "BIJLAGE" else "article"
    return Provision(
        "", _plain(version["ArtikelNummer"] or "").rstrip("."), "", _plain(version["Tekst"] or ""), path, kind
    )


def _plain(markup: str) -> str:
    fragment = lxml.html.fragment_fromstring(" ".join(storable(markup).split()), create_parent=True)
    for element in fragment.iterdescendants("br", "p", "div", "li", "tr", "td", "th"):
        element.tail = (" " if element.tag in ("td", "th") else "\n") + (element.tail or "")
    return "\n".join(filter(None, (" ".join(line.split()) for line in fragment.text_content().split("\n"))))


CREDIT = gettext_noop("Vlaamse Codex, which is not an official publication.")
SOURCE = Source("vlaamse-codex", "The Vlaamse Codex", (HOST,), 1, CREDIT, identify, download)
