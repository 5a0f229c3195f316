"""What a title is about: "Judicial power" for "TITLE V. Of the Judicial power"."""

import re
from functools import lru_cache

from legalindex.formats.structure.words import any_of

_DIVISION = rf"(?:(?i:sub-?)?{any_of('division')}|§+)"
_FIGURE = r"(?:\d[\w.]*|[IVXLC]+[a-z]?|[A-Z][a-z]?)(?:[ -](?i:bis|ter|quater))?"
_NUMBER = rf"(?:{_FIGURE}|{any_of('ordinal')})"
_NUMBERINGS = [
    rf"{_DIVISION}(?:\s+|(?=\d)){_NUMBER}(?![\w'’])",
    rf"{_NUMBER}\.?\s+{any_of('division', 'division after')}(?!\w)",
    r"第\w{1,5}?[编編章节節]",
    # A word for a chapter in a language that the tables lack.
    r"[^\W\d]+\s+(?:\d+|[IVXLC]+)\s*[.:–—-](?=\s|$)",
    r"(?:\d[\d.]*[A-Za-z]?[.)]?|(?:[IVXLC]+|[A-Za-z])[.)])(?=\s|$)",
]
_NUMBERING = re.compile(rf"\W*?(?:{'|'.join(_NUMBERINGS)})")
# Codes in the civil-law tradition call a chapter "Of the Courts".
_OF_THE = re.compile(
    r"(?i)(?:(?:of|on|the|van|de|het|del|dell[aeo]|dei|degli|il|l[aeo]s?|gli|du|des|der|die|das|vo[nm]|el|d[ao]s?)\s+"
    r"|(?:dell|l)['’]\s*)+"
)
_EDGES = " .:;,-–—*[]"


@lru_cache(maxsize=4096)
def subject_of(title: str) -> str:
    """Empty for a title that is only a number."""
    title = " ".join(title.split())
    while numbering := _NUMBERING.match(title):
        title = title[numbering.end() :].lstrip(_EDGES)
    title = title.strip(_EDGES)
    while title.startswith("(") and title.endswith(")"):
        title = title[1:-1].strip(_EDGES)
    return title[opening.end() :] if (opening := _OF_THE.match(title)) else title
