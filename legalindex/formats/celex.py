"""The CELEX number and usual names of an EU act, from its title."""

import re

from legalindex.formats.parsed import ParsedCode

_TYPES = {
    "R": "regulation|verordening|regolamento|règlement|verordnung",
    "L": "directive|richtlijn|direttiva|richtlinie",
    "D": "decision|besluit|beschikking|decisione|décision|beschluss|entscheidung",
}
_COMMUNITY = r"(?:EU|UE|EC|CE|EG|EEC|CEE|EEG|EWG|Euratom|CFSP|PESC|GASP|GBVB|JHA|JBZ|GAI|JAI|JI)"
_CITATION = re.compile(
    rf"(?:[^\W\d]+ ){{0,3}}?(?P<name>\w*?(?P<type>{'|'.join(_TYPES.values())})(?: [^\W\d]+){{0,2}}? "
    rf"(?P<before>\({_COMMUNITY}(?:, Euratom)?\) )?(?P<no>(?:no|nr|n)[.°º]? ?)?"
    rf"(?P<first>\d{{1,4}})/(?P<second>\d{{1,4}})(?P<after>/{_COMMUNITY})?)",
    re.I,
)


def identify(code: ParsedCode, stated: str = "") -> None:
    """Key an EU act by its CELEX number, so that every format and consolidation of it is the same code."""
    match = _CITATION.match(code.title)
    if match and not (match["before"] or match["after"]):
        match = None
    # A consolidation has sector 0 and a date: 02016R0679-20160504.
    celex = re.sub(r"^0(?=\d{4}[RLDF])", "3", stated.split("-")[0]) or (_number(match) if match else "")
    if celex:
        name = re.sub(r"^\w+", lambda word: word[0].capitalize(), match["name"]) if match else ""
        code.aliases = (*code.aliases, code.key, name)
        key_by_celex(code, celex)


def key_by_celex(code: ParsedCode, celex: str) -> None:
    """Any other CELEX number among its names was a wrong guess from its title."""
    code.aliases = (*(alias for alias in code.aliases if not re.fullmatch(r"3\d{4}[A-Z]\d{4}", alias)), celex)
    code.key, code.jurisdiction, code.anonymous = celex, "eu", False
    # The EU dates each consolidation, so a text with only the act's own date is the act as adopted.
    code.title_date = None


def _number(match: re.Match[str]) -> str:
    letter = next(letter for letter, words in _TYPES.items() if re.fullmatch(words, match["type"], re.I))
    letter = "F" if letter == "D" and re.search("(?i)framework|kader|quadro|rahmen", match[0]) else letter
    year, number = int(match["first"]), int(match["second"])
    # Until 2015 regulations had the year last, and "No" before the number.
    if match["no"] or (letter == "R" and year < 2015):
        year, number = number, year
    return f"3{year + 1900 if year < 100 else year}{letter}{number:04}"
