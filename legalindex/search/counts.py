"""How often each term occurs in each of a code's articles, packed so that a library loads in a second."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from classifier.words import words_of
from legalindex.search.terms import GAP, searchable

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


class SearchedEdition(NamedTuple):
    """All that search keeps of an edition, before its rows have ids."""

    language: str
    # The `SearchText.terms` of each provision.
    terms: list[str]
    # Of the provisions in force. `counts` has zeros for their ids.
    words: str
    counts: TermCounts

    def counts_for(self, placements: list[int], wordings: list[int]) -> TermCounts:
        articles = array("q", self.counts.articles)
        articles[0::4], articles[1::4] = array("q", placements), array("q", wordings)
        return self.counts._replace(articles=articles.tobytes())


def read_edition(provisions: Sequence[tuple[str, str, bool]], language: str) -> SearchedEdition:
    """Each provision has its heading, its text and whether it is repealed."""
    terms = [searchable(heading, text, language) for heading, text, _repealed in provisions]
    # Far fewer than the words of the text, and so far quicker to tokenise.
    between_spaces: set[str] = set()
    in_force = []
    for (heading, text, repealed), own in zip(provisions, terms, strict=True):
        if not repealed:
            between_spaces.update(heading.split(), text.split())
            in_force.append((0, 0, own))
    return SearchedEdition(language, terms, " ".join(set(words_of(" ".join(between_spaces)))), count_terms(in_force))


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
