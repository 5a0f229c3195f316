"""The numbers of EU acts, which are written alike in every language."""

import re

from legalindex.citations.cited import Act
from legalindex.citations.numbers import full_year

_TREATY = r"(?:EU|UE|EC|CE|EG|EEC|CEE|EEG|EWG|Euratom|EURATOM|CECA|ECSC|EGKS|JHA|JBZ|GAI|JAI|JI|CFSP|GBVB|PESC|GASP)"
_NUMBER = re.compile(
    rf" ?(?P<treaty>\(?{_TREATY}(?:, ?{_TREATY}){{0,2}}\)? ?)?(?P<counted>(?:n\.?[°º]|[Nn][or]?\.?) ?)?"
    rf"(?P<first>\d{{1,4}}) ?/ ?(?P<second>\d{{1,4}})(?P<suffix>[ /]{{1,3}}{_TREATY}\b)?"
)
_NEXT = re.compile(r"(?:,? [a-z]{1,4}|,) (?=[(\d])")


def read_european(kind: str, text: str, start: int, position: int) -> tuple[Act, int] | None:
    """The regulation, directive or decision whose word has the characters `start` to `position`."""
    match = _NUMBER.match(text, position)
    if not match:
        return None
    year, number = match["first"], match["second"]
    marked = match["treaty"] or match["suffix"]
    if not marked and kind != "directive" and not (kind == "regulation" and len(year) == 4 and year >= "2015"):
        return None  # Towns and agencies number their regulations and decisions in the same way.
    # Regulations had their number first until 2015, and so had decisions that say "No".
    if kind == "regulation":
        number_first = not (_is_year(year) and year >= "2015" and len(year) == 4) or bool(
            match["counted"] and _is_year(number) and len(number) == 4 and number < "2015"
        )
    else:
        number_first = not _is_year(year) or bool(match["counted"] and kind == "decision" and _is_year(number))
    if number_first and _is_year(number):
        year, number = number, year
    if not _is_year(year):
        return None
    return Act(f"eu.{kind}", str(int(number)), full_year(year), label=text[start : match.end()]), match.end()


def read_next_european(text: str, position: int, before: Act) -> tuple[Act, int, int] | None:
    """The second of "Directives 95/46/EC and 2002/58/EC", with its start and end."""
    joint = _NEXT.match(text, position)
    read = joint and read_european(before.kind.removeprefix("eu."), text, joint.end(), joint.end())
    if not (joint and read and re.search(_TREATY, read[0].label)):
        return None
    return read[0]._replace(label=f"{before.label.split()[0]} {read[0].label}"), joint.end(), read[1]


def _is_year(digits: str) -> bool:
    return len(digits) == 2 or (len(digits) == 4 and "1952" <= digits <= "2060")
