"""The title and date of a law, from the lines above its first article, and its short title."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import replace

from legalindex.formats import dates
from legalindex.formats.lines import Line
from legalindex.formats.parsed import Provision
from legalindex.formats.structure import marks
from legalindex.formats.structure.markers import begins_small
from legalindex.formats.structure.words import ACT, ACT_IN_ANY_LANGUAGE, AMENDS, CITED_AS, CONTENTS, IN_FORCE, PREAMBLE

_SEARCHED_LINES = 40


def find_title(front: Sequence[Line], stated_titles: Sequence[str] = ()) -> str:
    if stated := [line.text for line in front if line.role == "title"]:
        return " ".join(dict.fromkeys(stated))
    # A web page's title is the act's with the site's before or after it.
    parts = [part for title in stated_titles for part in re.split(r" [|–—-] | :: ", title) if part]
    named = [part for part in parts if _names_an_act(part) and len(part.split()) > 1]
    printed = {line.text.casefold().rstrip(".") for line in front}
    if agreed := next((part for part in named if part.casefold().rstrip(".") in printed), ""):
        return agreed
    found = _printed_title(front)
    if _names_an_act(found):
        return found
    headings = [line.text for line in front if line.level == 1 and _may_be_title(line, first=True)]
    shown = [part for part in parts if part.casefold() in printed]
    return next(iter([*named, *shown, *headings, *filter(None, [*stated_titles, found])]), "")


def _printed_title(front: Sequence[Line]) -> str:
    paragraphs = [replace(line, text=line.text.rstrip("⁰¹²³⁴⁵⁶⁷⁸⁹")) for line in front[:_SEARCHED_LINES]]
    candidates = [at for at, line in enumerate(paragraphs) if _may_be_title(line, first=at == 0)]
    named = [at for at in candidates if _names_an_act(paragraphs[at].text)]
    if not named:
        return paragraphs[0].text if 0 in candidates else ""
    at = next((at for at in named[:3] if marks.stands_out(paragraphs[at]) and at < named[0] + 3), named[0])
    title = paragraphs[at].text
    # The title of an EU act goes on with its date and subject.
    for line in paragraphs[at + 1 : at + 4]:
        if not begins_small(line.text) or (marks.is_sentence(line.text) and not line.text.endswith(" r.")):
            break
        title, at = f"{title} {line.text}", at + 1
    # A word or two ("LEGGE", "Bundesgesetz") would make different laws look like editions of one.
    for line in paragraphs[at + 1 : at + 3]:
        if (
            len(title.split()) > (2 if ACT.search(title) else 5)
            or len(line.text) > 300
            or not _may_continue(title, line)
        ):
            break
        title = line.text if line.text.casefold().startswith(title.casefold()) else f"{title} {line.text}"
    return title


def find_short_title(provisions: Sequence[Provision]) -> str:
    """It is given in one of the last articles, in a sentence or two. A longer one may quote another act's."""
    last = [provision.text for provision in provisions if provision.kind == "article"][-3:]
    names = [
        match[1]
        for text in last
        if len(text) < 400 and not AMENDS.search(text.split("\n")[0]) and (match := CITED_AS.search(text))
    ]
    return re.split(r",? (?:en treedt|met vermelding|of)\b", names[-1])[0].strip() if names else ""


def find_date(front: Sequence[Line]) -> datetime.date | None:
    """The day from which this text is in force, if it says so."""
    for line in front[:_SEARCHED_LINES]:
        if len(line.text) < 200 and (stated := IN_FORCE.search(line.text)):
            # The publishers who print these words put the day first.
            figures = re.match(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})", stated[1])
            if date := dates.parse_date(".".join(figures.groups()) if figures else stated[1]):
                return date
    return None


def _names_an_act(text: str) -> bool:
    return any(not begins_small(word[0]) or word.start() < 20 for word in ACT_IN_ANY_LANGUAGE.finditer(text[:200]))


def _may_be_title(line: Line, *, first: bool) -> bool:
    # Belgium and Hungary put the date or the year first.
    dated = bool(re.match(r"(?:\d\d?(?:er)? \w+ )?\d{4}\. ", line.text, re.I))
    if PREAMBLE.fullmatch(line.text) or CONTENTS.fullmatch(line.text) or marks.division_of(line):
        return False
    if marks.head_of(line) and not dated:
        return False
    long_title = (
        (first or dated or marks.stands_out(line) or line.text[:9].isupper())
        and len(line.text) < 1000
        and not line.text.endswith((",", ";", ":"))
    )
    return marks.reads_as_heading(line.text) or (long_title and bool(ACT_IN_ANY_LANGUAGE.search(line.text[:80])))


def _may_continue(title: str, line: Line) -> bool:
    if line.text.casefold().startswith(title.casefold()):
        return True
    if not ACT.search(title):
        # "ЗАКОН УКРАЇНИ" and "LEI Nº 77" have their subject on the next line.
        says_kind_only = title.isupper() and not re.search(r"(?i)[ck]on?stit|конст|c[oó]d|кодекс", title)
        return says_kind_only and _may_be_title(Line(line.text.removesuffix(".")), first=True)
    if IN_FORCE.search(line.text) or not ACT.fullmatch(title):
        return False
    return not (PREAMBLE.fullmatch(line.text) or marks.division_of(line) or line.text.startswith("Geraadpleegd"))
