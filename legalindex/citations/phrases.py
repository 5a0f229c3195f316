"""Reading one phrase, such as "articles 4, paragraph 2, and 6 to 9 of the Water Act", in any language."""

import re
from dataclasses import dataclass, field

from legalindex.citations.cited import Act, Citation
from legalindex.citations.grammar import SAME, Grammar, always
from legalindex.citations.numbers import LATIN, leading_number, number_key

# Stand in a citation's article or paragraph until its surroundings fill them in.
PREVIOUS, NEXT, CURRENT, MENTIONED = "<previous>", "<next>", "<this>", "<same>"
_RELATIVE = {"previous": PREVIOUS, "next": NEXT, "this": CURRENT, "same": MENTIONED}
_LONGEST_LIST = 300
_LABELS = re.compile(r"[^\W_]+")
_POINT = re.compile(rf"[0-9a-z]+(?:[- ]{LATIN})?")
_BRACKETED = re.compile(r"\((\w+)\)")
_DIGITS = re.compile(r"\d{1,6}")


@dataclass(slots=True)
class Phrase:
    grammar: Grammar
    text: str
    end: int
    own_title: str = ""
    citations: list[Citation] = field(default_factory=list)
    # The act at the end is that of the citations from this one on: "article 3, article 5 of the Water Act" has two.
    sharing_from: int = 0
    # Bracketed remarks that were passed over.
    asides: list[tuple[int, int]] = field(default_factory=list)
    # What a further bare number would be.
    _level: str = ""
    _several_articles: bool = False
    _paragraph_list_open: bool = False
    # The citation that has gone on to a list, so that further points are not below its first.
    _listing: Citation | None = None

    def read_units(self) -> bool:
        """Read on from `end` for as long as units follow each other. False if none starts there."""
        unit = self.grammar.unit.match(self.text, self.end)
        if not unit or unit.lastgroup == "detail":
            return False
        self._take(unit, "also")
        self._read_on()
        return True

    def _read_on(self) -> None:
        grammar, text = self.grammar, self.text
        for _ in range(_LONGEST_LIST):
            joint = self._joint(self.end)
            how = (joint.lastgroup or "").rstrip("_")
            count = len(self.citations)
            if how == "semicolon" and not self._several_articles:
                break
            if unit := grammar.unit.match(text, joint.end()):
                # "Boek 7 van het Burgerlijk Wetboek" is an act, though it starts like a division.
                is_act = unit.lastgroup == "division" and grammar.read_act(text, joint.end(), self.own_title)
                taken = not is_act and (how != "semicolon" or unit[0][0].isdigit()) and self._take(unit, how)
            elif how in ("also", "comma", "to", "semicolon") and (bare := grammar.bare.match(text, joint.end())):
                taken = self._take_bare(bare, how)
            else:
                taken = False
            if not taken:
                break
            if unit and len(self.citations) > count and unit[0][:3].isalpha():
                self._start_run(count, how)
            self._note_aside(joint, extends=len(self.citations) == count)

    def continued(self) -> "Phrase | None":
        """The rest of "articles 3 of the Water Act and 7 and 8 of the Waste Act", up to its own act."""
        joint = self._joint(self.end)
        if not (self._several_articles and joint.lastgroup in ("also", "comma", "semicolon")):
            return None
        bare = self.grammar.bare.match(self.text, joint.end())
        if not bare or not bare[0][0].isdigit():
            return None
        first = Citation(bare.start(), bare.end(), article=bare[0], word=self.citations[-1].word)
        rest = Phrase(self.grammar, self.text, bare.end(), self.own_title, [first])
        rest._level, rest._several_articles = "article", True
        rest._read_on()
        return rest

    def _joint(self, position: int) -> re.Match[str]:
        return always(self.grammar.joint, self.text, position)

    def _start_run(self, place: int, how: str) -> None:
        same_level = bool(self.citations[place].article) == bool(self.citations[place - 1].article)
        if how == "comma" and self.citations[place].article and self.citations[place - 1].division:
            return
        after_list = self.text[self.citations[place - 1].start].isdigit()
        is_apart = not self.grammar.joins_lists and (after_list or not same_level)
        self.sharing_from = place if how == "comma" or is_apart else 0

    def _note_aside(self, joint: re.Match[str], *, extends: bool) -> None:
        if "(" in joint[0] and self.grammar.trigger.search(self.text, *joint.span()):
            self.asides.append(joint.span())
            if extends:
                self.citations[-1].end = min(self.citations[-1].end, joint.start())

    def read_act(self) -> Act | None:
        """The act that the units are said to be of."""
        grammar, text = self.grammar, self.text
        joint = self._joint(self.end)
        how, last = (joint.lastgroup or "").rstrip("_"), self.citations[-1]
        if how in ("also", "to", "semicolon"):
            return None
        read = grammar.read_act(text, joint.end(), self.own_title)
        if read and how != "of" and (read[0].kind == SAME or not last.article or _is_subject(joint[0])):
            return None
        if not read and (last.article or last.division or how == "of"):
            read = grammar.read_vague(text, joint.end(), how == "of")
        if not read:
            return None
        if read[1] > joint.end():
            # In "art. 5 del codice di cui al decreto n. 82/2005" the decree is also cited as a whole.
            named = grammar.enacted_by and grammar.enacted_by.match(text, joint.end(), read[1])
            last.end = self.end = named.end("name") if named and read[0].number else read[1]
            self._note_aside(joint, extends=True)
        return read[0]

    def _take(self, unit: re.Match[str], how: str) -> bool:
        group = unit.lastgroup or ""
        level, number = group.rstrip("_"), unit[group]
        if "_" in level:
            relation, _, level = level.partition("_")
            number = _RELATIVE[relation]
        last = self.citations[-1] if self.citations else None
        # In Belgium a § is a part of an article, and in Germany it is the article.
        if level == "article" and unit[0][0] == "§" and last and last.word == "art" and how in ("comma", ""):
            level = "paragraph"
        if level == "sign":
            within = last and last.article and (how in ("comma", "") or (last.paragraph and unit[0][0] == "§"))
            level = "paragraphs" if (within or self.text.startswith("§")) and "." not in number else "division"
        if level in ("article", "articles"):
            self._take_article(unit, number, how, last)
            self._several_articles = level == "articles"
        elif level in ("division", "annex"):
            self._take_division(unit, level, number, how, last)
        else:
            belongs = last is not None and self._belongs_to_last(unit, level, how)
            if level == "detail" and not belongs:
                return False
            if last is None or not belongs:
                self.citations.append(last := Citation(unit.start(), unit.end()))
            before = self._level
            self._take_part(last, level, number, how)
            self._descend(last, unit, level, how if belongs else "")
            if level == "point":
                self._paragraph_list_open &= not self._several_articles
                last.points = (*last.points, (last.paragraphs[-1] if last.paragraphs else "", unit[0]))
            # Where paragraphs are bracketed, the 7 of "section 5(2) or 7" can only be a section.
            self._level = before if unit[0].endswith(")") else self._level
        self.citations[-1].end = self.end = unit.end()
        return True

    def _descend(self, citation: Citation, unit: re.Match[str], level: str, how: str) -> None:
        """Note the points that a unit names below its paragraph: "(2)(b)(ii)", "lettera b)", "onder 3°"."""
        if how in ("also", "to") or len(citation.paragraphs) > 1:
            self._listing = citation
        if self._listing is citation:
            return
        group = unit.lastgroup or ""
        labels = [label for name, label in unit.groupdict().items() if label and name.startswith("label")]
        labels += [unit[group]] if level == "point" else []
        labels += _BRACKETED.findall(self.text, unit.end(group), unit.end())
        steps = [number_key(point[0]) for label in labels if (point := _POINT.match(label.lower()))]
        steps = [*steps, citation.below] if how == "of" else [citation.below, *steps]
        citation.below = "-".join(filter(None, steps))[:_LONGEST_LIST]

    def _belongs_to_last(self, unit: re.Match[str], level: str, how: str) -> bool:
        last = self.citations[-1]
        if how not in ("also", "to", "comma") or level == "detail" or not (last.article or last.division):
            return True
        # "section 5 or subsection (2)" leaves section 5, while "artikel 5, eerste lid, en tweede lid" stays in it.
        is_subsection = unit[0][0].isalpha() and unit[0][-1] == ")" and "(" in unit[0] and last.word != "art"
        if (last.article and (is_subsection or not last.word)) or self._has_own_article(unit.end()):
            return False
        return how == "comma" or (bool(last.paragraph or last.point) and not self._has_determiner(unit))

    def _has_determiner(self, unit: re.Match[str]) -> bool:
        return len(self.text[self.end : unit.start()].replace(",", " ").split()) > 1

    def _has_own_article(self, position: int) -> bool:
        """Whether a paragraph, or the short list that it starts, is said to be of some article."""
        joint = self._joint(position)
        for _ in range(5):
            if joint.lastgroup == "of" or not (bare := self.grammar.bare.match(self.text, joint.end())):
                break
            joint = self._joint(bare.end())
        above = joint.lastgroup == "of" and self.grammar.unit.match(self.text, joint.end())
        return bool(above and "article" in (above.lastgroup or ""))

    def _take_article(self, unit: re.Match[str], number: str, how: str, last: Citation | None) -> None:
        if last is None or last.article or last.division or how not in ("of", ""):
            if last and how == "comma" and last.word == "annex" and unit[0][:3].lower() == "art":
                self._level = ""
                return
            earlier, last = last, Citation(unit.start(), unit.end())
            if how == "to" and earlier and earlier.article:
                last.since, last.since_start = earlier.article, earlier.start
            self.citations.append(last)
        last.article, word = number, unit[0][:3].lower()
        if number[0] == "<":
            last.word = ""
        elif unit[0][0] in "s§":
            last.word = "sec"
        else:
            last.word = word if word.isalpha() else "art"
        self._level, self._paragraph_list_open = "article", False

    def _take_division(self, unit: re.Match[str], level: str, number: str, how: str, last: Citation | None) -> None:
        name = " ".join(unit[0].lower().split())
        listed = last and last.division[:3] == name[:3]
        if last and (how == "of" or (last.division and how in ("comma", "") and not listed)):
            # An annex numbers its provisions afresh, so "clause 3 of Schedule 1" is not the act's third article.
            if level == "annex" or not last.article:
                last.article = last.paragraph = last.since = ""
                last.division = name if how == "of" else last.division
                last.word = "annex" if level == "annex" else last.word
            self._level = "" if how == "of" and last.article else "within"
        else:
            self.citations.append(Citation(unit.start(), unit.end(), division=name, word=level))
            self._level = "division"

    def _take_part(self, citation: Citation, level: str, number: str, how: str) -> None:
        if level == "point":
            citation.point = citation.point or (_LABELS.findall(number) or [""])[0]
        elif level == "ordinals":
            words = number.lower().replace("°", "").replace("º", "")
            for word in _LABELS.finditer(words):
                if word[0] in self.grammar.ordinals:
                    self._add_paragraphs(citation, [self.grammar.ordinals[word[0]]], how)
                    how = (always(self.grammar.joint, words, word.end()).lastgroup or "").rstrip("_")
        elif level != "detail":
            self._add_paragraphs(citation, [number if number[0] == "<" else number_key(number)], how)
            self._level, self._paragraph_list_open = "paragraph", level == "paragraphs"

    def _add_paragraphs(self, citation: Citation, labels: list[str], how: str = "") -> None:
        first = citation.paragraphs[-1] if citation.paragraphs else ""
        if how == "to" and _DIGITS.fullmatch(first) and _DIGITS.fullmatch(labels[0]):
            labels = [*map(str, range(int(first) + 1, int(labels[0]))[:_LONGEST_LIST]), *labels]
        citation.paragraphs = (*citation.paragraphs, *labels)[:_LONGEST_LIST]
        citation.paragraph = citation.paragraphs[0] if citation.paragraphs else ""

    def _take_bare(self, bare: re.Match[str], how: str) -> bool:
        last, number = self.citations[-1], bare[bare.lastgroup or 0]
        if bare.lastgroup == "ordinals":
            if not last.paragraph:
                return False
            self._take_part(last, "ordinals", number, how)
        elif self._level == "paragraph" and self._continues_paragraphs(bare, how):
            self._add_paragraphs(last, [number_key(number)], how)
            self._paragraph_list_open &= how != "also"
        elif how == "to" and self._is_suffix(bare):
            last.article = f"{last.article}-{number}"
        elif self._level == "division":
            name = f"{last.division.split()[0]} {number.lower()}"
            self.citations.append(last := Citation(bare.start(), bare.end(), division=name, word=last.word))
        elif self._level in ("article", "paragraph") and last.article and self._continues_articles(bare, how):
            earlier, last = last, Citation(bare.start(), bare.end(), article=number, word=last.word)
            if how == "to":
                last.since, last.since_start = earlier.article, earlier.start
            self.citations.append(last)
            self._level, self._several_articles, self._paragraph_list_open = "article", True, False
        elif self._level != "within":
            return False
        last.end = self.end = bare.end()
        return True

    def _is_suffix(self, bare: re.Match[str]) -> bool:
        """A range never runs backwards, so "288-1" is one number."""
        article, number = self.citations[-1].article, leading_number(bare[0])
        if (
            self._level != "article"
            or bare.start() != self.end + 1
            or not self.text.endswith(article[-1:], 0, self.end)
        ):
            return False
        return 0 < number < leading_number(article) + bare[0].isdigit() and "." not in bare[0]

    def _continues_paragraphs(self, bare: re.Match[str], how: str) -> bool:
        """In "artt. 3, commi 1 e 2, 4, comma 1, e 7" only the commas' company tells articles from paragraphs."""
        last = self.citations[-1]
        if not last.article or how == "to":
            return True
        if how == "semicolon" or self._has_paragraph(bare.end()):
            return False
        if how == "also" and self.text[self.end] == "," and not self._paragraph_list_open:
            return False
        if not self._several_articles:
            return True
        before, now = _DIGITS.match(last.paragraphs[-1]), _DIGITS.match(bare[0])
        return self._paragraph_list_open and bool(before and now and int(now[0]) >= int(before[0]))

    def _continues_articles(self, bare: re.Match[str], how: str) -> bool:
        if bare[0][0].isalpha() != self.citations[-1].article[0].isalpha():
            return False
        if self._several_articles or how == "also" or (how == "to" and bare.start() > self.end + 3):
            return True
        if how == "to" and self.text[self.end] == "–":
            return True
        # After a single article, a comma and a number start a list only if the list goes on.
        joint = self._joint(bare.end())
        return bool(joint.lastgroup) or self._has_paragraph(bare.end())

    def _has_paragraph(self, position: int) -> bool:
        joint = self._joint(position)
        below = joint.lastgroup in ("comma", None) and self.grammar.unit.match(self.text, joint.end())
        return bool(below and (below.lastgroup or "").startswith(("paragraph", "ordinals", "sign")))


def _is_subject(joint: str) -> bool:
    """After "under section 5, the Water Act applies", the act is not that of the section."""
    return any(character.isalpha() for character in joint)
