"""The Dutch government's XML (Basiswettenbestand)."""

import re

from lxml import etree

from legalindex.formats.dates import parse_date
from legalindex.formats.dialect import Dialect, names, one_line, read_provisions
from legalindex.formats.markup import Element
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError, ParsedCode

_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
BWB = Dialect(
    articles=(names("artikel enig-artikel wijzig-artikel"), names("circulaire.divisie divisie")),
    labels=names("label nr lidnr li.nr"),
    headings=names("titel subtitel tussenkop title"),
    heading_groups=names("kop"),
    blocks=names(
        "al lid li lijst artikel wijzig-artikel wijzig-lid wat wijziging artikeltekst table divisie considerans.al "
        "circulaire.divisie wij wie definitie-item dagtekening koning ondertekening functie naam plaatje bijschrift"
    ),
    preambles=names("aanhef circulaire.aanhef"),
    closings=names("wetsluiting regeling-sluiting circulaire-sluiting"),
    annexes=names("bijlage"),
    quotations=names("wijziging artikeltekst"),
    skipped=names("meta-data noot.nr"),
    footnotes=names("noot"),
    links=names("extref intref"),
)


def read_bwb(root: Element, name: str, language: str) -> ParsedCode:
    act = next(root.iter("wetgeving"), None)
    if act is None:
        raise FormatError(
            gettext(
                "{name} is a BWB file without the text of the law. Download the XML of one version of it.", name=name
            )
        )
    long_title, title = (one_line(act.findall(tag), BWB) for tag in ("intitule", "citeertitel"))
    etree.strip_elements(act, "intitule", "citeertitel")
    for number in act.iter("lidnr"):
        if not len(number) and (number.text or "").strip().isalnum():
            number.text = f"{number.text.strip()}."
    for word in act.iter("voornaam", "plaats", "term"):
        word.tail = f" {word.tail or ''}"
    key = root.get("bwb-id") or act.get("bwb-id", "")
    dated = re.match(r"\w+ van \d+ \w+ \d{4}", long_title)
    code = ParsedCode(
        key=key,
        title=title or long_title,
        provisions=[],
        language="nl",
        aliases=(key, dated[0] if dated else ""),
        jurisdiction="nl",
        date=parse_date(root.get("inwerkingtreding") or act.get("inwerkingtredingsdatum", "")),
    )
    # A treaty comes in its authentic languages and in translation, one after the other.
    if versions := act.findall("verdrag"):
        chosen = min(versions, key=lambda each: (each.get(_LANGUAGE) != language, each.get(_LANGUAGE) != "nl"))
        code.language = chosen.get(_LANGUAGE, "nl")
        others = [each for each in versions if each.get(_LANGUAGE, "nl") != code.language]
        for other in others:
            act.remove(other)
        if others:
            code.warnings.append(
                gettext(
                    'The file holds this treaty in several languages. The text in "{language}" was read.',
                    language=code.language,
                )
            )
        for text in act.findall("verdrag/verdragtekst")[:1]:
            for title_again in text.findall("kop"):
                text.remove(title_again)
    code.provisions = read_provisions(act, BWB)
    return code
