"""The Dutch Basiswettenbestand, which wetten.overheid.nl shows."""

import datetime
import re
from urllib.parse import quote

from legalindex.formats.codes import read_codes
from legalindex.formats.markup import Element, drop_namespaces, parse_xml
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import ParsedCode
from legalindex.sources.connection import Connection, SourceError
from legalindex.sources.source import Source, Wanted

HOST = "repository.officiele-overheidspublicaties.nl"
SEARCH_HOST = "zoekservice.overheid.nl"
# A Dutch act is cited by its title, which only the search service turns into an id.
_TITLE = re.compile(r"(?:[^\W\d]*wet(?:boek)?|besluit|regeling|[^\W\d]+(?:besluit|regeling))\b", re.I)


def identify(text: str) -> str | None:
    if match := re.search(r"\bBWB[RV]\d{7}\b", text, re.I):
        return match[0].upper()
    is_title = "/" not in text and _TITLE.search(text) and not re.search(r"(?i)vlaams|\bvan \d{1,2} \w+ \d{4}", text)
    return " ".join(text.replace('"', " ").replace("\\", " ").split()) if is_title else None


def download(connection: Connection, wanted: Wanted) -> tuple[ParsedCode, str]:
    bwb_id = wanted.identifier if wanted.identifier.startswith("BWB") else _id_of(connection, wanted)
    answer = connection.get(f"https://{HOST}/bwb/{bwb_id}/manifest.xml", accept=(200, 404))
    if answer.status == 404:
        raise SourceError(gettext("The BWB has no act {bwb_id}. Check the number.", bwb_id=bwb_id))
    label, start, repealed_on = _version(
        parse_xml(answer.content, gettext("The list of versions of {bwb_id}", bwb_id=bwb_id)), bwb_id, wanted.on
    )
    text = connection.get(f"https://{HOST}/bwb/{bwb_id}/{label}/xml/{bwb_id}_{label}.xml").content
    code = read_codes(text, bwb_id, language="nl")[0]
    if code.key != bwb_id:
        raise SourceError(gettext('The BWB sent "{title}" instead of {bwb_id}.', title=code.title, bwb_id=bwb_id))
    code.date, code.repealed_on = datetime.date.fromisoformat(start), repealed_on or code.repealed_on
    return code, f"https://wetten.overheid.nl/{bwb_id}/{start}"


def _version(manifest: Element, bwb_id: str, day: datetime.date) -> tuple[str, str, datetime.date | None]:
    """The label and first day of the version in force, which is not always the latest, and the day of any repeal."""
    versions = [
        (version.findtext(".//datum_inwerkingtreding", ""), version.findtext(".//einddatum") or "9999", version)
        for version in manifest.iter("expression")
        # A deleted item redirects for ever, and can look as if it were still in force.
        if not version.xpath("manifestation[@label='xml']/item[@_deleted='true']")
    ]
    if not versions:
        raise SourceError(
            gettext("The BWB has no text of {bwb_id}: it was withdrawn, or is not yet in force.", bwb_id=bwb_id)
        )
    in_force = [(start, version) for start, end, version in versions if start <= day.isoformat() <= end]
    last_day = max(end for _, end, _ in versions)
    repealed_on = None if last_day >= "9999" else datetime.date.fromisoformat(last_day) + datetime.timedelta(days=1)
    if repealed_on and repealed_on <= day:
        raise SourceError(
            gettext(
                "{bwb_id} has been repealed, and was last in force on {last}. Ask for it as it stood on that day.",
                bwb_id=bwb_id,
                last=last_day,
            )
        )
    if not in_force:
        first = min(start for start, *_ in versions)
        raise SourceError(
            gettext(
                "The BWB has no version of {bwb_id} in force on {day}. Its first is of {first}.",
                bwb_id=bwb_id,
                day=day,
                first=first,
            )
        )
    # A corrected text has the same dates and a higher number after them.
    start, version = max(in_force, key=lambda found: (found[0], len(found[1].get("label")), found[1].get("label")))
    if version.find("manifestation[@label='xml']") is None:
        raise SourceError(
            gettext(
                "The BWB's version of {bwb_id} of {start} is not in a form that can be read. Try a later day.",
                bwb_id=bwb_id,
                start=start,
            )
        )
    return quote(version.get("label"), safe=""), start, repealed_on


def _id_of(connection: Connection, wanted: Wanted) -> str:
    title = wanted.identifier
    words = f'overheidbwb.titel adj "{title}" and overheidbwb.geldigheidsdatum = "{wanted.on}"'
    query = {"operation": "searchRetrieve", "version": "2.0", "x-connection": "BWB", "maximumRecords": 100}
    # The service can answer 406 with a good result.
    answer = connection.get(f"https://{SEARCH_HOST}/sru/Search", params=query | {"query": words}, accept=(200, 406))
    records = drop_namespaces(parse_xml(answer.content, gettext("The BWB's search result"))).iter("record")
    found = {
        r.findtext(".//identifier", "") for r in records if r.findtext(".//title", "").casefold() == title.casefold()
    }
    if len(found) != 1 or not re.fullmatch(r"BWB[RV]\d{7}", bwb_id := found.pop()):
        raise SourceError(
            gettext(
                'The BWB has no single act titled "{title}" in force on {day}. If it was repealed, give an earlier '
                "day. Otherwise paste its address from wetten.overheid.nl.",
                title=title,
                day=wanted.on,
            )
        )
    return bwb_id


SOURCE = Source(
    "bwb", "The BWB", (HOST, SEARCH_HOST), 0.5, "Overheid.nl, Basiswettenbestand (CC0).", identify, download
)
