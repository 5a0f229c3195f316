"""Publishers' identifiers and addresses: reading them, and making the one that a citation determines."""

import re
from urllib.parse import unquote

from legalindex.citations.cited import Act, Citation
from legalindex.citations.grammar import listed
from legalindex.citations.numbers import number_key
from legalindex.citations.regions import region_in

_BWB = re.compile(r"\bBWB[RV]\d{7}\b", re.I)
_NIR = re.compile(r"urn:nir:([^:]+):([^:]+):(\d{4})(-\d\d-\d\d)?(?:;(\d{1,6}))?(:\d)?", re.I)
_ITALIAN_AKN = re.compile(r"/akn/it/act/([\w.-]+)/([\w.-]+)/(\d{4})(-\d\d-\d\d)?/(\d{1,6})", re.I)
_CELEX = re.compile(r"(?:^|celex[:/])[03](\d{4})([RLDF])(\d{4})(?:-\d{8})?(?![\w(])", re.I)
_ELI = re.compile(
    r"(?:europa\.eu/eli|/akn/eu/act)/(reg|dir|dec_framw|dec)\w*/(?:\w+/)??(\d{4})(?:-\d\d-\d\d)?/(\d{1,4})\b"
)
_BRITISH = re.compile(r"(?:^|legislation\.gov\.uk/(?:id/)?)((?:uk\w\w|ukpga|asp|ssi|wsi|ni\w{1,2}|anaw|asc)/\d{4}/\d+)")
_WORK = re.compile(r"/akn/[\w-]+/act/(?:[\w.-]+/){0,2}?\d{4}(?:-\d\d-\d\d)?/[\w-]+|^/us/(?:pl/\d+/\d+|usc/t\d+)")
_ARTICLE = re.compile(
    r"(?:[&?]artikel=|[~#/](?:art(?:ikel|icle)?|sec(?:tion)?|regulation)[-_/]?|(?<=\d)/s)"
    r"(\d[^\W_]{0,12}(?:[.:]\d[^\W_]{0,5}){0,4}(?:-(?!com)[a-z]{3,15})?|(?<==)[IVXLC]+[a-z]?)",
    re.I,
)
_PARAGRAPH = re.compile(r"(?:&lid=|-com|__(?:para|subsec)_|/)(\d[^\W_]{0,12})")
_DIVISION = re.compile(r"&(hoofdstuk|afdeling|paragraaf|titeldeel|bijlage)=([\w.]{1,12})")
_EUROPEAN_KINDS = {"r": "regulation", "l": "directive", "d": "decision", "f": "decision"}
# Framework decisions are numbered among the decisions, but have a letter of their own in CELEX.
_FRAMEWORK = re.compile(r"(?i)framework|kader|quadro|cadre|rahmen|marco")
_ON_NORMATTIVA = listed(
    "legge legge.costituzionale decreto.legge decreto.legislativo regio.decreto regio.decreto.legge "
    "decreto.del.presidente.della.repubblica"
)
# The old codes are annexes to the decrees that enacted them.
_ITALIAN_CODES = {
    "costituzione": "costituzione:1947-12-27",
    "codice civile": "regio.decreto:1942-03-16;262:2",
    "codice penale": "regio.decreto:1930-10-19;1398:1",
    "codice di procedura civile": "regio.decreto:1940-10-28;1443:1",
    "codice di procedura penale": "decreto.del.presidente.della.repubblica:1988-09-22;447",
}
_COUNTRIES = re.compile(r"(?P<nl>BWB)|(?P<it>urn:nir)|(?P<gb>uk\w+/|asp/)|(?:/akn)?/?(?P<named>[a-z]{2})[-/]")


def act_at(address: str) -> Act:
    """The act that an identifier or an address names, in one form for all its spellings."""
    # Older Akoma Ntoso addresses lack the prefix.
    address = re.sub(r"^(?=/[a-z]{2}(?:-\w+)?/act/)", "/akn", unquote(address.strip()))
    if match := _BWB.search(address):
        return Act(identifier=match[0].upper(), label=match[0].upper())
    # Normattiva gives the Constitution a URN without a date.
    address = re.sub(r"(?i)(?<=urn:nir:stato:)costituzione(?![:.\w])", _ITALIAN_CODES["costituzione"], address)
    if match := _NIR.search(address):
        return _italian(match[1], match[2], match[3], match[4], match[5], match[6]) or Act(identifier=match[0].lower())
    if match := _ITALIAN_AKN.search(address):
        kind = re.sub(r"(?<=[a-z])(?=[A-Z])|[_-]", ".", match[1])
        return _italian(match[2], kind, match[3], match[4], match[5], None) or Act(identifier=match[0].lower())
    if match := _CELEX.search(address):
        return _european(match[2].lower(), match[1], match[3])
    if match := _ELI.search(address):
        return _european({"reg": "r", "dir": "l", "dec": "d", "dec_framw": "f"}[match[1]], match[2], match[3])
    if match := _BRITISH.search(address) or _WORK.search(address):
        return Act(identifier=match[match.lastindex or 0], label=match[match.lastindex or 0])
    return Act(identifier=re.sub(r"^https?://|#.*", "", address)[:300])


def code_enacted_by(address: str) -> str:
    """The name of the Italian code that the decree with this identifier enacted, or ""."""
    act = act_at(address)
    decree = f"{act.kind}:{act.date};{act.number}:"
    return next((title for title, name in _ITALIAN_CODES.items() if f"{name}:".startswith(decree)), "")


def citation_at(address: str, start: int, end: int) -> Citation:
    """What a publisher's link cites. One that starts with "#" stays within its act."""
    citation = Citation(start, end, None if address.startswith("#") else act_at(address), address=address[:1000])
    address = unquote(address[:1000])
    in_annex = re.search(r"bijlage=|schedule|annex|#(?:att|sch)", address, re.I)
    if not in_annex and (article := _ARTICLE.search(address.replace("__art", "#art").replace("__sec", "#sec"))):
        citation.article = article[1]
        paragraph = _PARAGRAPH.match(article.string, article.end())
        citation.paragraph = number_key(paragraph[1]) if paragraph else ""
    elif division := _DIVISION.search(address):
        citation.division = f"{division[1]} {division[2].lower()}"
    return citation


def official_address(citation: Citation, language: str) -> str:
    """Where the official site has what is cited, if the citation or its publisher's link determines that."""
    is_page = re.fullmatch(r"https?://[\w-][^\s\x00-\x1f]+", citation.address)
    return _determined_address(citation, language) or (citation.address if is_page else "")


def _determined_address(citation: Citation, language: str) -> str:
    act = citation.act
    if act is None:
        return ""
    article = number_key(citation.article)
    if act.identifier.startswith("BWB"):
        place = f"&artikel={citation.article}" if re.fullmatch(r"[\w.:]+", citation.article, re.A) else ""
        return f"https://wetten.overheid.nl/jci1.3:c:{act.identifier}{place}"
    if act.kind.startswith("eu.") and act.number:
        letter = next(letter for letter, kind in _EUROPEAN_KINDS.items() if act.kind == f"eu.{kind}")
        letter = "f" if letter == "d" and _FRAMEWORK.search(act.label) else letter
        celex = f"3{act.year}{letter.upper()}{act.number.zfill(4)}"
        shown = language.upper() if language in ("de", "es", "fr", "it", "nl") else "EN"
        return f"https://eur-lex.europa.eu/legal-content/{shown}/TXT/?uri=CELEX:{celex}"
    if act.kind in _ON_NORMATTIVA and act.number and act.year:
        name = f"{act.kind}:{act.date or act.year};{act.number}"
    else:
        name = _ITALIAN_CODES.get(act.title, "") if language == "it" else ""
    place = f"~art{article}" if re.fullmatch(r"\d+[a-z]*", article, re.A) else ""
    return f"https://www.normattiva.it/uri-res/N2Ls?urn:nir:stato:{name}{place}" if name else ""


def country_of(identifier: str) -> str:
    """The country that a code's id shows, or ""; EU acts belong to every country."""
    match = _COUNTRIES.match(identifier)
    country = (match["named"] or match.lastgroup or "") if match else ""
    return {"eu": "", "uk": "gb"}.get(country, country)


def _european(letter: str, year: str, number: str) -> Act:
    kind = _EUROPEAN_KINDS[letter]
    name = "Framework Decision" if letter == "f" else kind.capitalize()
    return Act(f"eu.{kind}", str(int(number)), year, label=f"{name} {year}/{int(number)}")


def _italian(issuer: str, kind: str, year: str, day: str | None, number: str | None, annex: str | None) -> Act | None:
    issuer, kind, region = issuer.lower(), kind.lower(), region_in(issuer)
    for title, name in _ITALIAN_CODES.items():
        is_its_annex = name.startswith(f"{kind}:{year}") and name.endswith(f";{number}{annex}")
        if is_its_annex or kind == title.replace(" ", "."):
            return Act("costituzione" if kind == title else "", title=title, label=title.capitalize())
    if region and kind.startswith("legge"):
        kind = "legge.provinciale" if issuer.startswith("provincia") else "legge.regionale"
    elif (issuer, kind) == ("presidente.repubblica", "decreto"):
        kind = "decreto.del.presidente.della.repubblica"
    elif issuer != "stato":
        return None
    label = f"{kind.replace('.', ' ')} {number or ''}/{year}"
    return Act(kind, str(int(number)) if number else "", year, year + day if day else "", region, label=label)
