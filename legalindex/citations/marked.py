"""Laying what publishers and experts have marked over what was found."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import replace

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
    )


def surroundings(text: str, start: int, end: int) -> tuple[str, str]:
    return text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT]


def place_of(words: str, before: str, after: str, text: str) -> int | None:
    """Where words that were marked in an earlier wording now start, if they still stand in the same company."""
    scores: dict[int, int] = {}
    start = text.find(words)
    while start >= 0 and len(scores) < _MOST_OCCURRENCES:
        left, right = surroundings(text, start, start + len(words))
        # "article 5" is not the start of "article 50".
        if right[:1].isalnum() == after[:1].isalnum():
            scores[start] = _shared(left[::-1], before[::-1]) + _shared(right, after)
        start = text.find(words, start + 1)
    best = max(scores, key=scores.__getitem__, default=None)
    return best if best is not None and scores[best] >= (len(before) + len(after)) / 4 else None


def _shared(one: str, other: str) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
