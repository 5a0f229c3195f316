"""Finding the citations of an act, each with what its surroundings say about it."""

import re
from bisect import bisect_right
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise

from legalindex.citations.cited import UNNAMED, VAGUE, Act, Citation
from legalindex.citations.citing import CitingAct, announced_in, settle
from legalindex.citations.european import read_next_european
from legalindex.citations.grammar import SAME, THIS, all_grammars
from legalindex.citations.numbers import number_key
from legalindex.citations.paragraphs import paragraph_labels
from legalindex.citations.phrases import CURRENT, MENTIONED, NEXT, PREVIOUS, Phrase
from legalindex.citations.titles import plain, title_words
from legalindex.formats.parsed import Provision

_REMEMBERED = 30
_LOOK_BACK = 120
_LINE_OPENING = 14
_LONGEST_TITLE = 400
_SENTENCE_END = re.compile(r"[;\n]|\. [A-Z]")
_CAPITALISED = re.compile(r"[A-Z](?<!\w.)\w{1,7}\b")
_NUMBERED = re.compile(r"[(§\d]")
_LEAD_IN_END = re.compile(r"[^.;\n]{0,160}[:—–-] ?\n")


def find_references(text: str, *, language: str) -> list[Citation]:
    """The citations in a text that stands alone."""
    return find_in_act([Provision("", "", "", text)], language=language)[0]


def find_in_act(provisions: Sequence[Provision], *, language: str, title: str = "") -> list[list[Citation]]:
    """Each provision's citations in reading order, never overlapping. None in a language without a grammar."""
    grammar = all_grammars().get(language)
    if grammar is None:
        return [[] for _ in provisions]
    act = CitingAct(grammar, title_words(title), provisions)
    act.amended = announced_in(act, title)
    found = [_Reading(act, index, plain(provision.text)).citations() for index, provision in enumerate(provisions)]
    settle(act, [citation for citations in found for citation in citations])
    return found


def _apart(citations: list[Citation]) -> list[Citation]:
    citations.sort(key=lambda citation: citation.start)
    for citation, following in pairwise(citations):
        citation.end = min(citation.end, following.start)
    return [citation for citation in citations if citation.start < citation.end]


@dataclass
class _Reading:
    """One provision, read from left to right."""

    citing: CitingAct
    index: int
    text: str
    found: list[Citation] = field(default_factory=list)
    acts: deque[Act] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    articles: deque[Citation] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))
    # The act that bare numbers belong to, up to `scope_end`; an amended one returns wherever amending does.
    scope: Act | None = None
    scope_end: int = 0
    amended: Act | None = None
    in_aside: bool = False
    definitions: list[tuple[int, int]] = field(default_factory=list)
    # Where the last of `acts` ends in the text.
    act_end: int = 0

    def citations(self) -> list[Citation]:
        self._scan(0, len(self.text))
        if self.citing.abbreviations:
            self._find_abbreviations()
        return _apart(self.found)

    def _find_abbreviations(self) -> None:
        """Those that the act has defined by now, where they stand alone."""
        spans = sorted([*((citation.start, citation.end) for citation in self.found), *self.definitions])
        starts = [start for start, _ in spans]
        for word in _CAPITALISED.finditer(self.text):
            if act := self.citing.abbreviations.get(word[0]):
                place = bisect_right(starts, word.start())
                if not place or spans[place - 1][1] <= word.start():
                    self.found.append(Citation(*word.span(), act))

    def _scan(self, position: int, end: int) -> None:
        search = self.citing.grammar.trigger.search
        while trigger := search(self.text, position, end):
            position = max(self._read_phrase(trigger.start()), trigger.start() + 1)

    def _read_phrase(self, start: int) -> int:
        grammar, text = self.citing.grammar, self.text
        phrase = Phrase(grammar, text, start, self.citing.title)
        # "Regulation 2016/679" and "Boek 7 van het Burgerlijk Wetboek" are acts, though they start like units.
        if read := grammar.read_act(text, start, self.citing.title):
            named, phrase.end = read
            if not self._read_following_units(phrase, start):
                if named.kind == THIS:
                    return phrase.end
                phrase.citations = [Citation(start, phrase.end)]
        elif phrase.read_units():
            named = phrase.read_act()  # type: ignore[assignment]
        else:
            return start
        while True:
            self._take_phrase(phrase, named, start)
            rest = phrase.continued() if named else None
            if not (rest and (named := rest.read_act())):  # type: ignore[assignment]
                return phrase.end
            phrase, start = rest, rest.citations[0].start

    def _take_phrase(self, phrase: Phrase, named: Act | None, start: int) -> None:
        grammar, text = self.citing.grammar, self.text
        act = self._identify(named) if named else None
        if act == UNNAMED and not any(each.article or each.division or each.paragraph for each in phrase.citations):
            return  # With no act before it, "dat besluit" is some decision.
        self._place(phrase, act, start, said_own=bool(named) and act is None)
        if act:
            self._remember(act, phrase, start)
            read_next = read_next_european if act.kind.startswith("eu.") else grammar.read_next_act
            while read_next and (following := read_next(text, phrase.end, act)):
                act, start, phrase.end = following
                self.found.append(Citation(start, phrase.end, act))
        if phrase.asides and not self.in_aside:
            self.in_aside = True
            for aside in phrase.asides:
                self._scan(*aside)
            self.in_aside = False

    def _read_following_units(self, phrase: Phrase, start: int) -> bool:
        between = phrase.grammar.act_then_unit.match(self.text, phrase.end)
        units = Phrase(phrase.grammar, self.text, between.end(), self.citing.title) if between else None
        if not units or not units.read_units() or not (units.citations[0].article or units.citations[0].division):
            return False
        end = units.end
        if units.read_act():
            return False
        phrase.citations, phrase.end = units.citations, end
        phrase.citations[0].start = start
        return True

    def _identify(self, named: Act) -> Act | None:
        if named.kind == THIS:
            return None
        if named.kind == SAME:
            # In an amending act, "the same decree" runs on from one article to the next.
            carried = [self.citing.last_amended] if self.citing.last_amended and self._amending_starts else []
            known = (*reversed(self.acts), *carried)
            alike = (act for act in known if named.title in f"{act.kind} {act.title.partition('|')[0]}")
            return next(alike, UNNAMED)
        return self.citing.in_full(named)

    def _place(self, phrase: Phrase, act: Act | None, start: int, *, said_own: bool) -> None:
        """Give each citation of the phrase its act, and a number in place of a relative word."""
        last = phrase.citations[-1]
        if not (act or said_own):
            act = self._act_referred_to(start)
        named, stated = act, act or (said_own and not self._is_quoted(start))
        implied = None if stated and not phrase.sharing_from else self._implied_act(phrase, start)
        for place, citation in enumerate(phrase.citations):
            act = named if place >= phrase.sharing_from else None
            if citation.article == MENTIONED or citation.paragraph == MENTIONED:
                self._repeat(citation)
            elif citation.article and citation.article[0] == "<":
                if citation.article == CURRENT and not (citation.paragraph or citation.point):
                    continue
                self._place_nearby(citation, None if citation.article == CURRENT and not self.scope else act or implied)
            elif citation.article or citation.division or (act and citation is last and not said_own):
                citation.act = act or implied or (None if said_own else self._cited_again(citation))
            else:
                self._place_nearby(citation, implied)
            if citation.paragraph[:1] == "<":
                citation.paragraph, citation.paragraphs = "", ()
            self.found.append(citation)
            if citation.article and citation.word:
                self.articles.append(citation)

    def _act_referred_to(self, start: int) -> Act | None:
        """In "the Water Act, and in particular its section 5", the act that the sentence named before."""
        cue = self.citing.grammar.of_last_act
        if not (cue and self.acts and 0 <= start - self.act_end < _LONGEST_TITLE):
            return None
        is_same_sentence = not _SENTENCE_END.search(self.text, self.act_end, start)
        return self.acts[-1] if is_same_sentence and cue.search(self.text, max(0, start - 50), start) else None

    def _repeat(self, citation: Citation) -> None:
        among = self.articles if citation.article else self.found[-_REMEMBERED:]
        earlier = next((other for other in reversed(among) if other.article), None)
        if earlier is None:
            citation.act, citation.article = UNNAMED, ""
            return
        if citation.paragraph == MENTIONED:
            citation.paragraph = earlier.paragraph
        citation.act, citation.article, citation.word = earlier.act, earlier.article, earlier.word

    def _cited_again(self, citation: Citation) -> Act | None:
        again = self.citing.grammar.again
        if not (again and self.articles and again.search(self.text, max(0, citation.start - 20), citation.start)):
            return None
        number = number_key(citation.article)
        return next((other.act for other in reversed(self.articles) if number_key(other.article) == number), None)

    def _place_nearby(self, citation: Citation, other_act: Act | None) -> None:
        provisions, citation.word = self.citing.provisions, ""
        if other_act:
            earlier = self.articles[-1] if self.articles and self.articles[-1].act == other_act else None
            if earlier and not citation.article:
                citation.act, citation.article = other_act, earlier.article
            else:
                citation.act, citation.article = UNNAMED, ""
            return
        index = self.index + {PREVIOUS: -1, NEXT: 1}.get(citation.article, 0)
        if not 0 <= index < len(provisions) or provisions[index].kind != "article":
            citation.act, citation.article = UNNAMED, ""
            return
        citation.article = provisions[index].number
        if citation.paragraph in (PREVIOUS, NEXT):
            starts, labels = self._paragraphs
            place = bisect_right(starts, citation.start) - 1 + (1 if citation.paragraph == NEXT else -1)
            citation.paragraph = labels[place] if 0 <= place < len(labels) else ""

    def _implied_act(self, phrase: Phrase, start: int) -> Act | None:
        """The other act that a bare number belongs to: one being amended, or one whose provisions are being listed."""
        if start < self.scope_end:
            return self.scope
        if not self._amending_starts:
            return None
        block_start, block_end = self._block(start)
        if bisect_right(self._amending_starts, block_end) == bisect_right(self._amending_starts, block_start - 1):
            return None
        citing, provision = self.citing, self.citing.provisions[self.index]
        announced = (announced_in(citing, heading) for heading in (provision.heading, *reversed(provision.path)))
        act = self.amended or next(filter(None, announced), None)
        act = act or citing.short_names.get(citing.grammar.principal) or citing.amended
        if act is None and phrase.citations[-1].article[:1].isalnum() and self._is_being_amended(start, phrase.end):
            act = UNNAMED
        if act:
            self.scope, self.scope_end = citing.in_full(act), block_end
            return self.scope
        return None

    def _is_being_amended(self, start: int, end: int) -> bool:
        """Whether these words open a line and are what its amending formula is about."""
        opens_line = start <= _LINE_OPENING or "\n" in self.text[start - _LINE_OPENING : start]
        return opens_line and bool(self.citing.grammar.is_amended.match(self.text, end))

    def _remember(self, act: Act, phrase: Phrase, start: int) -> None:
        grammar, text, end = phrase.grammar, self.text, phrase.end
        if grammar.changed_by and grammar.changed_by.search(text, max(0, start - 40), start):
            return
        if act != UNNAMED:
            self.acts.append(act)
            self.act_end = end
        if act.number and act.year:
            self.citing.by_number[act.kind.partition(".")[0], act.number] = act
        before = max(0, start - _LOOK_BACK)
        if act.kind != VAGUE:
            name = grammar.name_after.match(text, end) or grammar.name_before.search(text, before, start)
            words = title_words(name[name.lastindex or 0]) if name else ""
            # After an article of an act, a name may be for what the article sets up, unless it has the act's noun.
            if name and words and (not phrase.citations[-1].article or words.split()[0] in act.kind.split(".")):
                self._define(name, words, act)
        if grammar.announcing and grammar.announcing.search(text, max(0, start - 20), start):
            self.citing.short_names[grammar.principal] = act
        if self._amending_starts and grammar.is_amended.match(text, end):
            self.scope = self.amended = self.citing.last_amended = act
            self.scope_end = self._block(start)[1]
        elif _LEAD_IN_END.match(text, end) and grammar.listing.search(text, before, start):
            self.scope, self.scope_end = act, self._block(start)[1]

    def _define(self, name: re.Match[str], words: str, act: Act) -> None:
        self.citing.short_names[words] = act
        spelling = name[name.lastindex or 0]
        if (read := self.citing.grammar.read_vague(spelling, 0, False)) and read[1] == len(spelling):
            self.citing.abbreviations[spelling] = act
            self.definitions.append(name.span(name.lastindex or 0))

    def _is_quoted(self, position: int) -> bool:
        """Within words that are put into another act, "this Act" is that other act."""
        if position >= self.scope_end or self.scope != self.amended:
            return False
        opened, closed = (
            max(self.text.rfind(mark, max(0, position - 2000), position) for mark in marks) for marks in ("“«‘", "”»")
        )
        return opened > closed

    def _block(self, position: int) -> tuple[int, int]:
        """The numbered paragraph around a position. What comes before the first one governs them all."""
        starts = self._paragraphs[0] if _NUMBERED.match(self.text) else []
        place = bisect_right(starts, position)
        if place == 0:
            return 0, len(self.text)
        return starts[place - 1], starts[place] if place < len(starts) else len(self.text)

    @cached_property
    def _paragraphs(self) -> tuple[list[int], list[str]]:
        starts = accumulate((len(line) + 1 for line in self.text.split("\n")), initial=0)
        labelled = [(start, label) for start, label in zip(starts, paragraph_labels(self.text), strict=False) if label]
        return [start for start, _ in labelled], [label for _, label in labelled]

    @cached_property
    def _amending_starts(self) -> list[int]:
        return [match.start() for match in self.citing.grammar.amending.finditer(self.text)]
