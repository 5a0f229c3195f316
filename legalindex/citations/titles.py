"""Text in the forms in which it is matched: plain characters, and titles as folded words."""

import re
from collections.abc import Iterator

from classifier.words import fold
from legalindex.citations.grammar import always

# Each keeps its place, so that offsets hold. The letters are those that match another when case is ignored.
_LOOK_ALIKES = tuple(zip("\xa0\u202f\u2009\t’‑‒−ıİſ\u212a", "    '-––iIsK", strict=True))
_WORD = re.compile(r"[^\W_]+")
_TOKEN = re.compile(r"[^\W_]+|[,()]")
_CLAUSE = re.compile(r"[^.;:\n«»“”\"\[\]—]{0,160}")


def plain(text: str) -> str:
    if not text.isascii() or "\t" in text:
        for look_alike, character in _LOOK_ALIKES:
            text = text.replace(look_alike, character)
    return text


def title_words(title: str) -> str:
    return " ".join(_WORD.findall(fold(title))).removeprefix("the ")


def open_title(text: str, start: int, sure: int, may_follow: re.Pattern[str], longest: int = 16) -> str:
    """The title that has the characters `start` to `sure` and may go on, with "|" before whatever `may_follow` one."""
    title = title_words(text[start:sure])
    clause = always(_CLAUSE, text, sure)[0]
    for token in _TOKEN.findall(clause)[:longest]:
        if token in ",()":
            title += "|"
        else:
            title += f"| {fold(token)}" if may_follow.fullmatch(token) else f" {fold(token)}"
    return title.strip("| ").replace("||", "|")


def subject_at(text: str, start: int, sure: int, may_follow: re.Pattern[str]) -> str:
    """The open title of the subject that follows an act's date, without the short title in brackets after it."""
    return open_title(text[start : start + 200].partition("(")[0], 0, sure - start, may_follow)


def readings(title: str) -> Iterator[str]:
    """What an open title may be, longest first."""
    pieces = title.split("|")
    return ("".join(pieces[:count]) for count in range(len(pieces), 0, -1))
