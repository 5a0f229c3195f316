"""From units to a tree of two levels. Time and memory grow with the units only in placing them under the leaves."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from random import Random

import numpy as np

from classifier.corpus import Progress, Unit
from classifier.drafting.clusters import SubjectSpace, centres, cluster, membership, unit_length
from classifier.drafting.labels import Namer, Stems, distinct_names
from classifier.drafting.lexicon import Lexicon
from classifier.matrices import Rows, Scores, blocks, normalise_rows, one_blas_thread

# Ward's method compares every two units of the sample.
SAMPLE = 5_000
# A leaf has at least this many units on average, and a branch this many leaves.
GROUP_SIZE = 3
MOST_LEAVES_UNASKED = 120


@dataclass(frozen=True)
class Leaf:
    label: str
    key_words: list[str]
    # Positions among the units given, the most typical first.
    units: list[int]


@dataclass(frozen=True)
class Branch:
    label: str
    leaves: list[Leaf]


def sample_of(count: int) -> list[int]:
    """The positions of the units that shape the tree."""
    return sorted(Random(0).sample(range(count), min(count, SAMPLE)))


@one_blas_thread()
def draft_tree(
    units: Sequence[Unit], most_leaves: int | None = None, progress: Progress = lambda share: None
) -> list[Branch]:
    """Every unit comes under one leaf, and no label is used twice. Empty if the units have no words.

    Pass each code's units together and in reading order, with the numbers taken off their chapters' titles. Embeddings
    are used if every unit has one.
    """
    sampled = sample_of(len(units))
    sample = [units[at] for at in sampled]
    lexicon = Lexicon.fit(sample)
    if not lexicon.occurrences.nnz:
        return []
    space = SubjectSpace.fit(sample, lexicon, with_embeddings=all(unit.embedding for unit in units))
    progress(0.25)
    wanted = most_leaves or min(round(1.5 * math.sqrt(len(units))), MOST_LEAVES_UNASKED)
    vectors = space.vectors(sample)
    leaf_of = cluster(vectors, min(wanted, math.ceil(len(sample) / GROUP_SIZE)))
    leaf_centres = centres(vectors, leaf_of)
    typical = (vectors * leaf_centres[leaf_of]).sum(axis=1)
    branch_of = _branches(leaf_centres, leaf_of, lexicon, sample)
    progress(0.5)

    namer, leaves = Namer(sample, lexicon), _members(leaf_of, typical)
    branches = _members(branch_of[leaf_of], typical)
    labels = _labels(namer, branches, leaves)
    progress(0.7)

    placed, closeness = np.zeros(len(units), np.intp), np.zeros(len(units), np.float32)
    placed[sampled], closeness[sampled] = leaf_of, typical
    rest = np.setdiff1d(np.arange(len(units)), sampled)
    for rows in blocks(len(rest)):
        likeness = space.vectors([units[at] for at in rest[rows]]) @ leaf_centres.T
        placed[rest[rows]], closeness[rest[rows]] = likeness.argmax(axis=1), likeness.max(axis=1)
        progress(0.7 + 0.3 * rows[-1] / len(rest))

    # Topics come in the order in which the acts usually treat them.
    members, places = _members(placed, closeness), _places_in_codes(units)[sampled]
    tree = [Branch(label, []) for label in labels[: len(branches)]]
    for leaf in _in_order(leaves, places):
        drafted = Leaf(labels[len(branches) + leaf], namer.key_words(leaves[leaf]), members[leaf].tolist())
        tree[branch_of[leaf]].leaves.append(drafted)
    return [tree[branch] for branch in _in_order(branches, places)]


def key_words(units: Sequence[Unit], others: Sequence[Unit]) -> list[str]:
    """The words that tell some units from others."""
    everything = [*units, *others]
    lexicon = Lexicon.fit(everything)
    return Namer(everything, lexicon).key_words(np.arange(len(units))) if units and len(lexicon.stems) else []


def _branches(leaf_centres: Scores, leaf_of: Rows, lexicon: Lexicon, sample: Sequence[Unit]) -> Rows:
    """Leaves go together if their subjects are alike, and if acts put them in chapters with like titles."""
    chapters = membership(leaf_of) @ lexicon.chapters(sample)
    titles = normalise_rows(chapters)[:, np.unique(chapters.indices)].toarray()
    most = min(round(1.3 * math.sqrt(len(leaf_centres))), math.ceil(len(leaf_centres) / GROUP_SIZE))
    return cluster(unit_length(np.hstack([leaf_centres, titles])), most)


def _labels(namer: Namer, branches: Sequence[Rows], leaves: Sequence[Rows]) -> list[str]:
    """The branches' labels, and then the leaves'. A group for which no name is left gets a numbered one."""
    taken: set[Stems] = set()
    choices = [*map(namer.branch_names, branches), *map(namer.leaf_names, leaves)]
    labels = distinct_names(choices[: len(branches)], taken) + distinct_names(choices[len(branches) :], taken)
    return [
        label or f"{names[0].text if names else '…'} ({number})"
        for number, (label, names) in enumerate(zip(labels, choices, strict=True), 1)
    ]


def _members(groups: Rows, typical: Scores) -> list[Rows]:
    """Each group's rows, the most typical first."""
    return np.split(np.lexsort((-typical, groups)), np.cumsum(np.bincount(groups))[:-1])


def _places_in_codes(units: Sequence[Unit]) -> Scores:
    """From 0 for a code's first unit to 1 for its last."""
    sizes = [len(list(own)) for _code, own in groupby(units, lambda unit: unit.code)]
    return np.concatenate([np.linspace(0, 1, size, dtype=np.float32) for size in sizes])


def _in_order(groups: Sequence[Rows], places: Scores) -> list[int]:
    return sorted(range(len(groups)), key=lambda group: float(np.median(places[groups[group]])))
