"""Dates as publishers and people write them."""

import datetime
import re

from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError

_MONTHS = (
    "january february march april may june july august september october november december",
    "jan feb mar apr may jun jul aug sep oct nov dec",
    "januari februari maart april mei juni juli augustus september oktober november december",
    "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "januar februar märz april mai juni juli august september oktober november dezember",
)
_MONTH_NUMBERS = {month: number for months in _MONTHS for number, month in enumerate(months.split(), 1)}
_MONTH = "|".join(_MONTH_NUMBERS)
_YEAR_FIRST = re.compile(r"(\d{4})([-/.]?)(\d\d|\d(?=[-/.]))\2(\d\d?)(?:[T Z+].*)?")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4})(?: .*)?")
_DAY_FIRST = re.compile(rf"\b(\d\d?)(?:st|nd|rd|th|er|°|º|\.)?[ -]({_MONTH})\.?,?[ -](\d{{4}})\b", re.I)
_MONTH_FIRST = re.compile(rf"\b({_MONTH})\.? (\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})\b", re.I)


def parse_date(text: str) -> datetime.date | None:
    """The date that `text` spells, or None if it spells none or could be two (01/02/2024)."""
    text = text.strip()
    if re.fullmatch(r"[2-7][0-9]{4}", text):
        # A spreadsheet's count of days, as it shows in a cell that has lost its format.
        return datetime.date(1899, 12, 30) + datetime.timedelta(days=int(text))
    if match := _YEAR_FIRST.fullmatch(text):
        return _date(match[1], match[3], match[4])
    if match := _YEAR_LAST.fullmatch(text):
        readings = {_date(match[3], match[2], match[1])}
        if "." not in text[:3]:  # Nobody who writes dots puts the month first.
            readings.add(_date(match[3], match[1], match[2]))
        readings.discard(None)
        return readings.pop() if len(readings) == 1 else None
    return find_date(text)


def stated_date(text: str, place: str) -> datetime.date | None:
    """A date that the user gave: it may be left out, but not be unclear."""
    date = parse_date(text)
    if text.strip() and not date:
        raise FormatError(
            gettext(
                '{place}: the date "{text}" is unclear. Write it year first, as in 2024-01-31.', place=place, text=text
            )
        )
    return date


def find_date(text: str) -> datetime.date | None:
    """The first date in running text whose month is a word."""
    if match := _DAY_FIRST.search(text):
        return _date(match[3], _MONTH_NUMBERS.get(match[2].lower(), 0), match[1])
    if match := _MONTH_FIRST.search(text):
        return _date(match[3], _MONTH_NUMBERS.get(match[1].lower(), 0), match[2])
    return None


def _date(year: str, month: str | int, day: str) -> datetime.date | None:
    try:
        return datetime.date(int(year), int(month), int(day))
    except ValueError:
        return None
