"""Laying what publishers and experts have marked over what was found."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from legalindex.citations.addresses import citation_at
from legalindex.citations.cited import UNNAMED, Act, Citation
from legalindex.citations.numbers import number_key

CONTEXT = 40
_MOST_OCCURRENCES = 500


def with_publishers_links(found: list[Citation], links: Iterable[tuple[int, int, str]]) -> list[Citation]:
    """A publisher's link says which act is meant; the words supply whatever it leaves out."""
    citations, added = list(found), []
    starts, ends = [each.start for each in found], [each.end for each in found]
    identified: dict[Act | None, Act] = {}
    reached = 0
    for start, end, address in sorted(links):
        marked = citation_at(address, start, end)
        if start < reached or address.startswith(("mailto:", "tel:")) or not (marked.act or marked.article):
            continue
        reached = end
        places = range(bisect_right(ends, start), bisect_left(starts, end))
        if not places:
            added.append(marked)
            continue
        number = number_key(marked.article)
        place = next((at for at in places if number_key(found[at].article) == number), places[0])
        if not citations[place].address:
            citations[place] = joined = _joined(found[place], marked)
            if joined.act and found[place].act not in (None, UNNAMED):
                identified[found[place].act] = joined.act
    citations = [
        replace(each, act=identified[each.act]) if each.act in identified and not each.address else each
        for each in citations
    ]
    return sorted([*citations, *added], key=lambda each: each.start)


def _joined(found: Citation, marked: Citation) -> Citation:
    act = marked.act
    if act and found.act:
        # Its title still finds the act in a library that holds it under another id.
        act = act._replace(title=act.title or found.act.title, label=found.act.label or act.label)
    same_article = number_key(marked.article) in ("", number_key(found.article))
    return replace(
        found,
        act=act,
        address=marked.address,
        article=marked.article or found.article,
        paragraph=marked.paragraph or (found.paragraph if same_article else ""),
        below=found.below if same_article and marked.paragraph in ("", found.paragraph) else "",
    )


class Marked(NamedTuple):
    """Words that an expert marked, with what tells them from the same words elsewhere in the article."""

    words: str
    before: str
    after: str
    # They were the one at this index among so many.
    occurrence: int
    occurrences: int


def mark(text: str, start: int, end: int) -> Marked:
    words, starts = text[start:end], _starts_of(text[start:end], text)
    place = (starts.index(start), len(starts)) if start in starts else (0, 0)
    return Marked(words, *_surroundings(text, start, end), *place)


def place_of(marked: Marked, text: str, found: Sequence[Citation]) -> int | None:
    """Where words that were marked in another wording start in this one, which has the citations `found`."""
    words, before, after = marked[:3]
    if (unchanged := text.find(before + words + after)) >= 0 and text.count(before + words + after) == 1:
        return unchanged + len(before)
    starts, scores = _starts_of(words, text), {}
    for start in starts:
        left, right = _surroundings(text, start, start + len(words))
        scores[start] = _shared(left[::-1], before[::-1]) + _shared(right, after)
    same_place = starts[marked.occurrence] if starts and len(starts) == marked.occurrences else None
    best = max(starts, key=lambda start: (scores[start], start == same_place), default=None)
    if best is not None and scores[best] >= (len(before) + len(after)) / 4:
        return best
    if same_place is None:
        return None
    # The sentence was reworded. If "section 2" has become "section 2 of the Soil Act", it is another citation.
    end = same_place + len(words)
    has_grown = any(
        each.start < end < each.end and not after.startswith(text[end : each.end][:CONTEXT]) for each in found
    )
    return None if has_grown else same_place


def _starts_of(words: str, text: str) -> list[int]:
    """As whole words, since "section 5" is neither in "section 50" nor in "subsection 5"."""
    matches = re.finditer(rf"(?<!\w){re.escape(words)}(?!\w)", text, re.I)
    return [match.start() for match in islice(matches, _MOST_OCCURRENCES)]


def _surroundings(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]


def _shared(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
