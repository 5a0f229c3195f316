"""Reading an act that is named as in French, German and Spanish: by type with a number or a date, or by title."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from classifier.words import fold
from legalindex.citations.abbreviations import read_abbreviation
from legalindex.citations.cited import UNNAMED, VAGUE, Act
from legalindex.citations.european import read_european
from legalindex.citations.grammar import SAME, THIS, always
from legalindex.citations.numbers import full_year, iso_day
from legalindex.citations.titles import open_title, subject_at, title_words

_FIRST_WORD = re.compile(r"[\w-]{1,60}")


@dataclass(frozen=True)
class ActForms:
    # One of the groups this, same (its noun), european (its noun), title (words that name an act by themselves) and
    # type (a word such as "loi", which needs a number, a date or a subject).
    head: re.Pattern[str]
    # The kind of act for a folded word that the head contains. The first that fits is taken.
    kinds: Mapping[str, str]
    european: Mapping[str, str]
    # What may follow the head, all of it optional: the groups number and serial_year, then day, month and year.
    particulars: re.Pattern[str]
    months: list[str]
    # The start of a subject, up to its first telling word: " sur la protection".
    subject: re.Pattern[str]
    # A word before which a title may have ended.
    may_follow: re.Pattern[str]
    abbreviation: re.Pattern[str]
    # What, after "article 5 of", names a text rather than going on with the sentence.
    like_an_act: re.Pattern[str]
    # Takes a title's folded words, and gives them in the one form in which they are compared.
    uninflected: Callable[[str], str] = str

    def read_act(self, text: str, start: int, own_title: str) -> tuple[Act, int] | None:
        head = self.head.match(text, start)
        if not head:
            return None
        form = head.lastgroup or ""
        words = fold(head[form])
        if form == "this":
            return Act(THIS), head.end()
        if form == "same":
            return Act(SAME, title=_kind(words, self.kinds).partition(".")[0] or words), head.end()
        if form == "european":
            return read_european(_kind(words, self.european), text, head.start(form), head.end())
        return self._read_named(text, head, form)

    def _read_named(self, text: str, head: re.Match[str], form: str) -> tuple[Act, int] | None:
        start, kind = head.start(form), _kind(fold(head[form]), self.kinds)
        given = always(self.particulars, text, head.end())
        parts, end = given.groupdict(), given.end()
        date = self._date(parts) if parts["day"] else ""
        if parts.get("number"):
            year = date[:4] or full_year(parts["serial_year"])
            return Act(kind, str(int(parts["number"])), year, date, label=text[start:end]), end
        subject = self.subject.match(text, end)
        if form == "type" and not (date or subject):
            return None
        title = self.uninflected(title_words(head[form])) if form == "title" else ""
        if subject and not (title and date):
            title = f"{title or kind.replace('.', ' ')} {subject_at(text, end, subject.end(), self.may_follow)}"
            end = end if date else subject.end()
        return Act(kind if date else "", year=date[:4], date=date, title=title, label=text[start:end]), end

    def _date(self, parts: Mapping[str, str]) -> str:
        word = fold(parts["month"])
        month = next(number for number, name in enumerate(self.months, 1) if fold(name).startswith(word))
        # Spanish gives the year once: "Ley 39/2015, de 1 de octubre".
        return iso_day(parts["year"] or parts["serial_year"] or "", month, parts["day"])

    def read_vague(self, text: str, start: int, after_of: bool) -> tuple[Act, int] | None:
        if short := read_abbreviation(self.abbreviation, text, start):
            return short
        if not after_of or not self.like_an_act.match(text, start):
            return None
        word = _FIRST_WORD.match(text, start)
        if not word:
            return UNNAMED, start
        return Act(VAGUE, title=self.uninflected(open_title(text, start, word.end(), self.may_follow))), word.end()


def month_pattern(months: list[str]) -> str:
    """Their names, and the first three or four letters with a full stop."""
    short = dict.fromkeys(month[:length] for length in (5, 4, 3) for month in months)
    return rf"(?P<month>(?i:{'|'.join(months)})\b|(?i:{'|'.join(short)})(?=\.))\.?"


def _kind(words: str, kinds: Mapping[str, str]) -> str:
    return next((kind for word, kind in kinds.items() if word in words), "")
