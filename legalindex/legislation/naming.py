"""Finds the provisions that a person names: "Art. 5(2)", "3-7, 9", "Chapter II", "Annex 1"."""

import re
from collections import defaultdict
from functools import cached_property

from django.utils.translation import gettext as _

from classifier.words import fold
from legalindex.citations.grammar import all_grammars
from legalindex.citations.numbers import LATIN
from legalindex.citations.phrases import Phrase
from legalindex.formats.parsed import Unmatched
from legalindex.legislation.models import Code, Placement
from legalindex.legislation.queries import placements_in
from legalindex.numerals import roman_value

_ARTICLE = re.compile(r"^(?:articles?|artikel(?:en|s)?|articol[oi]|artt?|sections?|secs?|ss?|§+)(?![a-z])\.?\s*")
_ANNEX = r"(?:annexe?|schedule|bijlage|allegato|anhang|anlage)\b\.?"
_DIVISIONS = {
    "chapter": "chapter chap ch hoofdstuk hfst capo chapitre kapitel",
    "title": "title titel titolo titre",
    "part": "part deel parte partie teil",
    "book": "book boek libro livre buch",
    "division": "division afdeling sezione abschnitt paragraaf",
}
_DIVISION_OF = {word: kind for kind, words in _DIVISIONS.items() for word in words.split()}
_DIVISION = re.compile(rf"({'|'.join(_DIVISION_OF)})\b\.?\s*(\w+(?:\.\d\w*)*)(?:[- ]({LATIN})\b)?")
_PARAGRAPH = re.compile(
    r"(.+?)(?:,?\s*\b(?:paragraph|para|par|lid|comma|co|alinea|al|absatz|abs)\b\.?\s*(\w+)|\s*((?:\(\w+\)\s*)+))"
)
_RANGE = re.compile(r"\s*(?:[-–—]|\.\.+|\b(?:to|through|t/m|tot en met|a|al|bis)\s)\s*")
_LIST = re.compile(r"\s*(?:[,;&\n]|\s(?:and|en|e|et|und)\s)\s*")

# A provision, with the label of one of its paragraphs or none.
Named = list[tuple[Placement, str]]


class Provisions:
    """Those of one code's edition in force, or of another edition."""

    def __init__(self, code: Code, edition_id: int | None = None) -> None:
        self.code = code
        self.placements = list(placements_in(edition_id or code.edition_id))
        self.by_key = {placement.key: placement for placement in self.placements}
        self.by_number = defaultdict(list)
        for placement in self.placements:
            placement.code = code
            if placement.kind == Placement.Kind.ARTICLE:
                self.by_number[_plain(placement.number)].append(placement)

    @cached_property
    def _former(self) -> dict[str, Placement]:
        gone = self.code.placements.exclude(article__placements__current=True).select_related("wording")
        return {placement.key: placement for placement in gone.order_by("pk")}

    def with_id(self, key: str) -> Placement:
        if found := self.by_key.get(key) or self._former.get(key):
            return found
        raise self._lacks(key)

    def named(self, text: str, *, chapter: str = "") -> Named:
        among = self.in_division(chapter) if chapter else None
        if not text:
            return [(placement, "") for placement in among or []]
        if found := self._one(text, among) or self._with_paragraphs(text, among):
            return found
        named = []
        for piece in filter(None, _LIST.split(text[:2000])):
            if not (found := self._one(piece, among)):
                raise self._lacks(piece)
            named += found
        if not named:
            raise self._lacks(text)
        return named

    def annex(self, text: str) -> list[Placement]:
        wanted = _numeral(_plain(re.sub(f"^{_ANNEX}", "", fold(text))))
        annexes = [p for p in self.placements if p.kind in (Placement.Kind.ANNEX, Placement.Kind.SCHEDULE)]
        found = [p for p in annexes if _numeral(_plain(p.number)) == wanted or (not wanted and len(annexes) == 1)]
        if len(found) != 1:
            raise self._lacks(text)
        return found

    def in_division(self, text: str) -> list[Placement]:
        """By kind and number ("Title 2, Chapter III"), by a chapter's bare number, or by its whole title."""
        steps = _divisions(text) or [("chapter", _numeral(_plain(text)))]
        branches = defaultdict(list)
        for placement in self.placements:
            waiting = list(steps)
            for depth, title in enumerate(placement.path):
                if _divisions(title)[:1] == waiting[:1]:
                    waiting.pop(0)
                if not waiting or fold(title) == fold(text):
                    branches[tuple(placement.path[: depth + 1])].append(placement)
                    break
        if len(branches) > 1:
            raise Unmatched(_('"%s" occurs more than once. Name the title or part that it is in, too.') % text)
        if not branches:
            raise self._lacks(text)
        return [placement for placement in branches.popitem()[1] if not placement.repealed]

    def _one(self, text: str, among: list[Placement] | None) -> Named:
        folded = fold(text[:500]).strip()
        bare = _ARTICLE.sub("", folded)
        if article := self._article(bare, among) or self.by_key.get(text):
            return [(article, "")]
        if re.fullmatch(rf"{_ANNEX}\s*[\w.]*", folded):
            return [(placement, "") for placement in self.annex(text)]
        if _DIVISION.match(folded) and len({kind for kind, _number in _divisions(text)}) == len(_divisions(text)):
            if re.search(r"\bart", folded) or (
                len(_divisions(text)) == 1 and re.search(r"[,&–-] ?\d| to \d| and \d", folded)
            ):
                raise self._lacks(text)
            return [(placement, "") for placement in self.in_division(text)]
        if (match := _PARAGRAPH.fullmatch(bare)) and (article := self._article(match[1], among)):
            return [(article, match[2] or "-".join(re.findall(r"\w+", match[3])))]
        for dash in _RANGE.finditer(bare):
            first = self._article(bare[: dash.start()], among)
            last = self._article(_ARTICLE.sub("", bare[dash.end() :]), among)
            if first and last and first.position < last.position:
                between = self.placements[first.position : last.position + 1]
                return [(p, "") for p in between if p.kind == Placement.Kind.ARTICLE and not p.repealed]
        return [(p, "") for p in self.placements if p.kind == folded == Placement.Kind.PREAMBLE]

    def _with_paragraphs(self, text: str, among: list[Placement] | None) -> Named:
        """As legislation cites them: "5, eerste lid", or "5, paragraphs 1 and 2", where 2 is not an article."""
        typed = f"art. {_ARTICLE.sub('', ' '.join(text[:500].lower().split()))}".rstrip(".")
        for grammar in all_grammars().values():
            phrase = Phrase(grammar, typed, 0)
            if not (phrase.read_units() and phrase.end == len(typed) and any(c.paragraph for c in phrase.citations)):
                continue
            named: Named = []
            for cited in phrase.citations:
                if not (found := self._one(f"{cited.since}-{cited.article}" if cited.since else cited.article, among)):
                    raise self._lacks(cited.article or text)
                point = "-".join(filter(None, [cited.paragraph, cited.point]))
                labels = cited.paragraphs if len(cited.paragraphs) > 1 else [point]
                named += [(placement, label) for placement, _whole in found for label in labels]
            return list(dict.fromkeys(named))
        return []

    def _article(self, number: str, among: list[Placement] | None) -> Placement | None:
        # A spreadsheet may have turned 1 into 1.0.
        plain = _plain(number) or "?"
        numbered = self.by_number.get(plain) or self.by_number.get(plain.removesuffix(".0") or "?") or []
        found = [p for p in numbered if among is None or p in among]
        if len(found) > 1:
            raise Unmatched(
                _("Several articles have the number %(number)s. Name the chapter too, or use an id: %(ids)s.")
                % {"number": number, "ids": ", ".join(placement.key for placement in found[:5])}
            )
        return found[0] if found else None

    def _lacks(self, text: str) -> Unmatched:
        return Unmatched(_('"%(name)s" was not found in %(act)s.') % {"name": text, "act": self.code})


def is_division(title: str, cited: str) -> bool:
    """Whether a chapter with this title is what a citation such as "hoofdstuk 4" or "capo III" names."""
    return bool(_DIVISION.match(fold(title))) and _divisions(title)[:1] == _divisions(cited)


def _plain(number: str) -> str:
    """ "2 bis", "2-BIS" and "2bis." are one number; "1-2" and "12" are not."""
    return re.sub(r"(?<=\d)[\s-]+(?=[a-z])", "", fold(number).strip()).rstrip(".")


def _numeral(number: str) -> str:
    return str(roman_value(number)) if re.fullmatch("[ivxl]+", number) else number


def _divisions(text: str) -> list[tuple[str, str]]:
    return [(_DIVISION_OF[word], _numeral(number) + latin) for word, number, latin in _DIVISION.findall(fold(text))]
