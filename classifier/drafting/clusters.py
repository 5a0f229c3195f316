"""Groups units by subject. The groups are found in a sample, and any further unit joins the nearest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.sparse import csr_array
from scipy.spatial.distance import squareform
from sklearn.utils.extmath import randomized_svd

from classifier.corpus import Unit
from classifier.drafting.lexicon import Lexicon
from classifier.matrices import Rows, Scores, best_columns, blocks, pick, spread

# These were chosen by purity on the constitutions' training codes; see benchmarks/drafting.py.
COMPONENTS = 200
NEIGHBOURS = 4
NEIGHBOURS_WEIGHT = 2.0
REFINEMENTS = 5
MAX_WORDS = 20_000


@dataclass(frozen=True)
class SubjectSpace:
    """Vectors of length one, in which units on the same subject lie close together."""

    lexicon: Lexicon
    # Latent semantic analysis: the lexicon's columns that were kept, and their loadings.
    words: Rows
    loadings: Scores
    with_embeddings: bool
    # Subtracted, so that units are not grouped by their language.
    language_means: dict[str, Scores]
    sample: Scores
    sample_codes: NDArray[np.int64]

    @classmethod
    def fit(cls, sample: Sequence[Unit], lexicon: Lexicon, *, with_embeddings: bool) -> "SubjectSpace":
        wordings = lexicon.wordings(sample)
        frequency = np.bincount(wordings.indices, minlength=wordings.shape[1])
        # A word that only one unit has links no two of them.
        words = np.argsort(-frequency, kind="stable")[: np.clip((frequency > 1).sum(), 1, MAX_WORDS)]
        components = randomized_svd(wordings[:, words], min(COMPONENTS, len(words)), n_iter=2, random_state=0)[2]
        space = cls(lexicon, words, components.T, with_embeddings, {}, np.zeros((0, 0), np.float32), _codes(sample))
        uncentred, languages = space._own_vectors(sample), np.array([unit.language for unit in sample])
        means = {str(language): uncentred[languages == language].mean(axis=0) for language in set(languages)}
        space = replace(space, language_means=means)
        return replace(space, sample=space._own_vectors(sample))

    def vectors(self, units: Sequence[Unit]) -> Scores:
        """Each unit is moved towards its closest counterparts in other acts.

        What it shares with those is its subject. What it shares with its own act is often only the drafter's style.
        """
        moved = []
        for rows in blocks(len(units)):
            block = [units[row] for row in rows]
            own = self._own_vectors(block)
            likeness = own @ self.sample.T
            likeness[_codes(block)[:, None] == self.sample_codes] = 0
            nearest = best_columns(likeness, NEIGHBOURS)
            pull = spread(pick(likeness, nearest).clip(0), nearest, len(self.sample)) @ self.sample
            moved.append(unit_length(own + NEIGHBOURS_WEIGHT / NEIGHBOURS * pull))
        return np.vstack(moved)

    def _own_vectors(self, units: Sequence[Unit]) -> Scores:
        views = [unit_length(self.lexicon.wordings(units)[:, self.words] @ self.loadings)]
        if self.with_embeddings:
            views.append(np.array([np.frombuffer(unit.embedding or b"", np.float16) for unit in units], np.float32))
        vectors = np.hstack(views)
        for row, unit in enumerate(units):
            vectors[row] -= self.language_means.get(unit.language, 0)
        # Each view counts equally, however much of it the mean took away.
        return unit_length(np.hstack([unit_length(view) for view in np.hsplit(vectors, [views[0].shape[1]])]))


def cluster(vectors: Scores, most: int) -> Rows:
    """A group for each row, numbered from 0 without gaps: Ward's method, and then a few steps of k-means."""
    if len(vectors) < 2:
        return np.zeros(len(vectors), np.intp)
    distances = np.sqrt((2 - 2 * squareform(vectors @ vectors.T, checks=False)).clip(0))
    groups = fcluster(linkage(distances, "ward"), most, "maxclust") - 1
    for _ in range(REFINEMENTS):
        groups = np.unique((vectors @ centres(vectors, groups).T).argmax(axis=1), return_inverse=True)[1]
    return groups


def centres(vectors: Scores, groups: Rows) -> Scores:
    return unit_length(membership(groups) @ vectors)


def membership(groups: Rows) -> csr_array:
    """A row a group, with a one in each member's column."""
    return csr_array((np.ones(len(groups), np.float32), (groups, np.arange(len(groups)))))


def unit_length(vectors: Scores) -> Scores:
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-6)


def _codes(units: Sequence[Unit]) -> NDArray[np.int64]:
    return np.array([hash(unit.code) for unit in units], np.int64)
