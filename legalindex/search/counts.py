"""How often each term occurs in each of a code's articles, packed so that a library loads in a second."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count
from typing import NamedTuple

from legalindex.search.terms import GAP

# A word in the heading counts as this many in the text.
HEADING_WEIGHT = 3
MAX_COUNT = 2**16 - 1


class TermCounts(NamedTuple):
    """The rows of a sparse matrix."""

    # The name of each column, between spaces.
    terms: str
    # Four int64 for each article: its placement, its wording, its number of words and its number of distinct terms.
    articles: bytes
    # For each distinct term of each article in turn, its column as int32 and its count as uint16.
    columns: bytes
    counts: bytes


def count_terms(rows: Iterable[tuple[int, int, str]]) -> TermCounts:
    """Each row has a placement's id, its wording's id and that wording's `SearchText.terms`."""
    column_of: defaultdict[str, int] = defaultdict(count().__next__)
    articles, columns, counts = array("q"), array("i"), array("H")
    for placement, wording, text in rows:
        terms = text.split()
        counted = Counter(terms)
        counted.update(terms[: terms.index(GAP)] * (HEADING_WEIGHT - 1))
        del counted[GAP]
        is_long = len(terms) * HEADING_WEIGHT > MAX_COUNT
        articles.extend([placement, wording, len(terms), len(counted)])
        columns.fromlist(list(map(column_of.__getitem__, counted)))
        counts.fromlist([min(each, MAX_COUNT) for each in counted.values()] if is_long else list(counted.values()))
    return TermCounts(" ".join(column_of), articles.tobytes(), columns.tobytes(), counts.tobytes())


def wording_ids(articles: bytes | memoryview) -> list[int]:
    """From `TermCounts.articles`."""
    return array("q", bytes(articles))[1::4].tolist()
