"""Why a topic is suggested: the words that weighed most for it, and the examples that spoke for it."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from scipy.sparse import csr_array

from classifier.features import Batch
from classifier.matrices import Rows, heaviest

EXPLAINED = 5
NAMED = 5
# A word is named only if it weighed at least this share of the heaviest.
LIGHTEST = 0.25

# For each unit and each of its first topics.
Table = list[list[tuple[str, ...]]]


class Reasons(NamedTuple):
    """A table is empty where the method does not work that way."""

    words: Table
    similar: Table


# From each unit's first topics to the reasons for them.
Why = Callable[[Rows], Reasons]


def heaviest_words(vectors: csr_array, weights: csr_array, columns: Rows, spellings: Sequence[dict[int, str]]) -> Table:
    """In a linear model, a word's part is its weight in the unit times its weight for the topic."""
    found: Table = [[] for _ in spellings]
    for topics in columns.T:
        parts = heaviest((vectors * weights[topics]).tocsr(), NAMED)
        words, shares = parts.indices.tolist(), parts.data.tolist()
        for row, (start, end) in enumerate(pairwise(parts.indptr.tolist())):
            heavy = (words[at] for at in range(start, end) if shares[at] >= LIGHTEST * shares[start])
            found[row].append(tuple(spellings[row][word] for word in heavy))
    return found


def shown_keys(batch: Batch) -> list[str]:
    """Empty for the examples that are never shown."""
    return ["" if unit.support else unit.key for unit in batch.units]


def shown(keys: Sequence[str], examples: Iterable[int]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(keys[example] for example in examples if keys[example]))
