"""In markup, an article is a repeated element that begins with a rising number."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from legalindex.formats.lines import Line
from legalindex.formats.parsed import Mark
from legalindex.formats.structure import marks
from legalindex.formats.structure.marks import Head
from legalindex.formats.structure.numbers import follows

# How much of a file's text its articles hold at least, and how many of their numbers follow the one before.
_SHARE_OF_TEXT, _SHARE_IN_ORDER = 0.3, 0.6


class Span(NamedTuple):
    """The lines of one element. Elements of one `kind` have the same name and class."""

    kind: Hashable
    start: int
    end: int


def mark_repeated(lines: Sequence[Line], spans: Sequence[Span]) -> list[Span]:
    """Finds the elements that are articles, if any are. What looks like a head further inside one is only quoted."""
    heads = {head.index: head for head in marks.find_heads(lines)}
    worded = sum(head.family in ("article", "section") for head in heads.values())
    offsets = [0, *accumulate(len(line.text) for line in lines)]
    by_kind: dict[Hashable, list[Span]] = defaultdict(list)
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        siblings = by_kind[span.kind]
        if span.start in heads and not (siblings and span.start < siblings[-1].end):
            siblings.append(span)

    def size(group: list[Span]) -> int:
        return sum(offsets[span.end] - offsets[span.start] for span in group)

    groups = [
        group
        for group in by_kind.values()
        if size(group) >= _SHARE_OF_TEXT * offsets[-1] and _are_articles([heads[span.start] for span in group], worded)
    ]
    # An article and its first paragraph begin alike, and are about equally many.
    most = max(map(len, groups), default=0)
    articles = max((group for group in groups if len(group) >= 0.95 * most), key=size, default=[])
    numbers = {heads[span.start].number for span in articles}
    for span in articles:
        head = heads[span.start]
        if head.family in ("bare", "dotted"):
            lines[span.start].mark = Mark("article", head.number, head.rest)
            continue
        for index in range(span.start + 1, span.end):
            inner = heads.get(index)
            # The publisher may have put an inserted article into the element of the one before.
            if (
                inner
                and inner.family == head.family
                and follows(head.position, inner.position)
                and inner.number not in numbers
            ):
                head = inner
            elif inner:
                lines[index].role = "quoted"
    if articles:
        _mark_end(lines, articles, heads)
    return articles


def _mark_end(lines: Sequence[Line], articles: Sequence[Span], heads: dict[int, Head]) -> None:
    """Where elements hold whole articles, what follows the last is no part of it."""
    last = articles[-1]
    adjacent = sum(before.end == after.start for before, after in pairwise(articles))
    holds_whole = adjacent * 2 >= len(articles) and any(span.end - span.start > 1 for span in articles)
    goes_on = any(at >= last.end and follows(heads[last.start].position, head.position) for at, head in heads.items())
    if holds_whole and not goes_on and last.end < len(lines):
        line = lines[last.end]
        if not (line.role or marks.annex_of(line) or marks.is_appended(line) or marks.head_of(line)):
            line.role = "closing"


def _are_articles(heads: Sequence[Head], worded: int) -> bool:
    in_order = sum(follows(before.position, after.position) for before, after in pairwise(heads))
    if len(heads) < 2 or in_order < _SHARE_IN_ORDER * (len(heads) - 1):
        return False
    if heads[0].family in ("article", "section"):
        return len(heads) * 3 >= worded
    # Paragraphs begin again at 1, and lose to heads with a word.
    return sum(head.position.is_first for head in heads) <= 1 + len(heads) // 30 and worded * 2 < len(heads)
