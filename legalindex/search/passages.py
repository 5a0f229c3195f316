"""The paragraph of a wording that is about a subject, and the words in it that show this."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, compress, count, repeat
from typing import NamedTuple

from classifier.words import WORD, words_of
from legalindex.search.terms import Phrase, terms_of

LENGTH = 320
LEAD = 80
# A line such as "(c) water;" says too little alone, so the excerpt then runs on into the next lines.
SHORTEST = 60
# In a long annex, so many of the words that show the subject are weighed.
MAX_HITS = 500
_AT_WORDS, _AT_ASCII_WORDS = re.compile(f"({WORD.pattern})"), re.compile("([A-Za-z0-9]+)")

Span = tuple[int, int]


class Clue(NamedTuple):
    """Something that shows that a text is about the subject. It counts once in a passage, in whichever form."""

    forms: tuple[Phrase, ...]
    weight: float
    highlighted: bool = True


class Subject:
    def __init__(self, clues: Iterable[Clue]) -> None:
        self.by_last_term = defaultdict[str, list[tuple[Phrase, Clue]]](list)
        for clue in clues:
            for form in clue.forms:
                self.by_last_term[form[-1]].append((form, clue))


@dataclass(frozen=True)
class Passage:
    # The excerpt, with "…" where it was cut, and the spans to highlight in it.
    text: str
    marks: list[Span]
    # Where the excerpt is in the whole text, and the spans to highlight there.
    start: int
    end: int
    all_marks: list[Span]


class _Hit(NamedTuple):
    start: int
    end: int
    clue: Clue


def passage_of(text: str, subject: Subject, language: str, length: int = LENGTH) -> Passage:
    """The opening, if nothing in the text shows the subject."""
    hits = _hits(text, subject, language)
    start, end = _best_span(text, hits, length)
    all_marks = sorted({(hit.start, hit.end) for hit in hits if hit.clue.highlighted})
    opening = "… " if start and text[start - 1] != "\n" else ""
    closing = " …" if end < len(text) and text[end] != "\n" else ""
    shift = len(opening) - start
    marks = [(left + shift, min(right, end) + shift) for left, right in all_marks if start <= left < end]
    return Passage(opening + text[start:end].replace("\n", " ") + closing, marks, start, end, all_marks)


def _best_span(text: str, hits: list[_Hit], length: int) -> Span:
    """The line with the weightiest clues, or the stretch of a long line that has them; of equals, the first."""
    start = 0
    if hits and len(text) > length:
        line_starts = [0, *(found.end() for found in re.finditer("\n", text))]
        lines = [bisect_right(line_starts, hit.start) - 1 for hit in hits]
        starts = [hit.start for hit in hits]

        def weight_from(first: int) -> float:
            last = min(bisect_right(starts, starts[first] + length - LEAD), bisect_right(lines, lines[first]))
            return sum({id(hit.clue): hit.clue.weight for hit in hits[first:last]}.values())

        best = max(range(len(hits)), key=weight_from)
        start, first = line_starts[lines[best]], starts[best]
        if _line_end(text, first) - start > length and first - start > LEAD:
            start = text.find(" ", first - LEAD, first) + 1 or first
        if SHORTEST <= (end := _line_end(text, first)) - start <= length:
            return start, end
    end = start + length
    return start, len(text) if end >= len(text) else max(text.rfind(" ", start, end), end - LEAD)


def _line_end(text: str, at: int) -> int:
    return end if (end := text.find("\n", at)) >= 0 else len(text)


def _hits(text: str, subject: Subject, language: str) -> list[_Hit]:
    # Words stand at the odd places, between what separates them. Only those that show the subject are looped over.
    pieces = (_AT_ASCII_WORDS if text.isascii() else _AT_WORDS).split(text)
    ends = list(accumulate(map(len, pieces)))
    terms = list(map(_term_of_word, pieces[1::2], repeat(language)))
    hits = [
        _Hit(ends[2 * (at + 1 - len(form))], ends[2 * at + 1], clue)
        for at in compress(count(), map(subject.by_last_term.__contains__, terms))
        for form, clue in subject.by_last_term[terms[at]]
        if len(form) == 1 or tuple(terms[max(at + 1 - len(form), 0) : at + 1]) == form
    ]
    if len(hits) > MAX_HITS:
        hits = [hit for hit in hits if hit.clue.highlighted][:MAX_HITS] or hits[:MAX_HITS]
    return sorted(hits, key=lambda hit: hit.start)


@lru_cache(maxsize=50_000)
def _term_of_word(word: str, language: str) -> str:
    return " ".join(terms_of(words_of(word), language))
