"""What the citing act as a whole says about its citations."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from legalindex.citations.cited import UNNAMED, VAGUE, Act, Citation
from legalindex.citations.grammar import SAME, THIS, Grammar
from legalindex.citations.phrases import Phrase
from legalindex.citations.titles import plain, readings
from legalindex.formats.parsed import Provision


@dataclass
class CitingAct:
    grammar: Grammar
    title: str
    provisions: Sequence[Provision]
    # The act that its title says it amends.
    amended: Act | None = None
    last_amended: Act | None = None
    short_names: dict[str, Act] = field(default_factory=dict)
    abbreviations: dict[str, Act] = field(default_factory=dict)
    # The last act of each kind and number that was cited with its year.
    by_number: dict[tuple[str, str], Act] = field(default_factory=dict)
    announcements: dict[str, Act | None] = field(default_factory=dict)

    def in_full(self, act: Act) -> Act:
        """The act behind a short name, or behind a number without a year."""
        if act.title and self.short_names and not (act.date or act.number):
            return next((self.short_names[name] for name in readings(act.title) if name in self.short_names), act)
        if act.number and not act.year:
            return self.by_number.get((act.kind.partition(".")[0], act.number), act)
        return act


def announced_in(citing: CitingAct, heading: str) -> Act | None:
    """The act that a heading such as "Amendments to the Water Act 1991" names."""
    if heading not in citing.announcements:
        text, act = plain(heading[:400]), None
        if cue := citing.grammar.amending_heading.search(text):
            phrase = Phrase(citing.grammar, text, cue.end(), citing.title)
            if phrase.read_units():
                act = phrase.read_act()
            elif read := citing.grammar.read_act(text, cue.end(), citing.title):
                act = read[0]
        citing.announcements[heading] = act if act and act.kind not in (THIS, SAME) else None
    return citing.announcements[heading]


def settle(act: CitingAct, citations: list[Citation]) -> None:
    """Apply what only the whole act shows: names defined at its end, and its own word for an article."""
    words = Counter(c.word for c in citations if c.act is None and c.article and c.word)
    usual = max(words.values(), default=0)
    chapters = {title[:3].lower() for path in {p.path for p in act.provisions} for title in path}
    implied = act.grammar.implied_names(act.title, act.short_names) if act.grammar.implied_names else {}
    for citation in citations:
        if citation.act:
            citation.act = act.in_full(citation.act)
            if citation.act.kind == VAGUE:
                citation.act = implied.get(citation.act.title.partition("|")[0], citation.act)
            if act.grammar.split_number and citation.article:
                citation.act, citation.article = act.grammar.split_number(citation.act, citation.article)
        if not (citation.article and citation.word):
            continue
        # An act made of articles has sections as chapters, and one made of sections cites others' regulations.
        if citation.word == "sec" and (citation.act.kind[:3] == "eu." if citation.act else "sec" in chapters):
            citation.division, citation.article, citation.since = f"section {citation.article}", "", ""
        elif citation.act is None and words[citation.word] * 5 < usual and citation.word not in ("cla", "sec"):
            citation.act = UNNAMED
