"""Numbers of articles and paragraphs, which one drafter writes "2-bis" and another "2 bis"."""

import datetime
import re

LATIN = (
    r"(?:bis|ter|quater|quinquies|sexies|septies|octies|no[nv]ies"
    r"|(?:un|duo|ter|quater|quinquies|quin|sexies|sex|septies|octies|no[nv]ies|duode|unde)?-?(?:de|vi|tri)cies"
    r"(?:[- ]?(?:semel|bis|ter|quater|quinquies|sexies|septies|octies|no[nv]ies))?)"
)
_SPANISH = "primero segundo tercero cuarto quinto sexto séptimo octavo noveno décimo"
SPANISH_ORDINALS = {word: str(number) for number, word in enumerate(_SPANISH.split(), 1)}
_IN_WORDS = SPANISH_ORDINALS | {"premier": "1"}
_ORNAMENT = re.compile(
    r"^(?:art(?:ikel|icolo|icle|[íi]culo)?|sec(?:tion)?|§)\.?|\.?[°ºª]|[\s()]|[-/.](?=[a-z]{3})|\.$"
    # The French "1er" and "L. 111-1".
    r"|(?<=\b1)er\b|(?<=^[lrda])(?:[. ]*\*+|\.(?= |\d{3}))"
)


def number_key(number: str) -> str:
    """The form in which numbers are compared: "2bis" for "Art. 2-bis."."""
    if number.isdigit():
        return number
    key = _ORNAMENT.sub("", number.strip().lower().replace("–", "-").replace("‑", "-"))
    return _IN_WORDS.get(key, key)


def written(key: str) -> str:
    """A number's key as an Italian drafter writes it: "2-bis", "237-vicies-quater"."""
    return re.sub(r"(?:(?<=\d)|(?<=cies))(?=[a-z]{3})", "-", key)


def leading_number(number: str) -> int:
    """For putting articles in order: 2 for "2-bis", and 0 where it has no digits."""
    return int(found[0]) if (found := re.search(r"\d{1,9}", number)) else 0


def full_year(digits: str) -> str:
    return digits if len(digits) != 2 else ("20" if digits < "35" else "19") + digits


def iso_day(year: str, month: int, day: str) -> str:
    """Empty for a day that does not exist."""
    try:
        return datetime.date(int(year), month, int(day)).isoformat()
    except ValueError:
        return ""


def series(item: str, joint: str) -> str:
    """The pattern of a list of bounded length."""
    return rf"{item}(?:{joint}{item}){{0,14}}"
