"""The day whose version a pasted address shows."""

import datetime
import re
from urllib.parse import unquote

from legalindex.formats.dates import parse_date
from legalindex.formats.messages import gettext
from legalindex.sources.connection import SourceError

_DAY = re.compile(
    # Normattiva's URNs, ELIs and pages.
    r"(?:!vig=|/CONSOLIDATED/|dataVigenza="
    # wetten.overheid.nl, and a jci, in which "g" is the day in force.
    r"|\bBWB[RV]\d{7}/(?:geldigheidsdatum_)?|[&?]g="
    # An EU act's ELI, and the CELEX number of a consolidation.
    r"|europa\.eu/eli/(?:\w+/){2,3}|\b0\d{4}[A-Z]{1,2}(?:\d{4}(?:\(\d\d\))?|/TXT)-)"
    r"(?:(?P<iso>\d{4}-\d\d-\d\d|\d{8})|(?P<day>\d\d)[-/](?P<month>\d\d)[-/](?P<year>\d{4}))(?!\d)",
    re.I,
)


def day_in(address: str) -> datetime.date | None:
    if not (match := _DAY.search(unquote(address))):
        return None
    written = match["iso"] or f"{match['year']}-{match['month']}-{match['day']}"
    if day := parse_date(written):
        return day
    raise SourceError(gettext('The address has the date "{date}", and there is no such day.', date=written))
