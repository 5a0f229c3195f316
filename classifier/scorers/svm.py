"""The 2009 paper's linear support vector machines: one for each topic, or a tree of them."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array, vstack

from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Rows, Scores, products
from classifier.reasons import Why
from classifier.scorers.bag import Bag
from classifier.scorers.unscored import UNSCORED
from classifier.storage import Stored

# Most weights are nearly zero, and dropping them keeps a model with thousands of topics small.
SMALLEST_WEIGHT = 0.005
ROOT = -1
# LIBLINEAR's own default for the dual problem, which is far looser than scikit-learn's.
TOLERANCE = 0.1


@dataclass(frozen=True)
class SvmScorer(Stored):
    bag: Bag
    weights: csr_array
    intercepts: Scores

    @classmethod
    def fit(cls, examples: Examples) -> "SvmScorer":
        everything = np.arange(len(examples))
        return cls.of_questions(examples, ((everything, filed) for filed in _filed_by_topic(examples)))

    @classmethod
    def of_questions(cls, examples: Examples, questions: Iterable[tuple[Rows, Rows]]) -> "SvmScorer":
        """A machine for each question: among these examples, which are those?"""
        # Slow to import, and not needed to use a trained model.
        from sklearn.svm import LinearSVC

        bag, vectors = Bag.fit(examples.batch)
        vectors = vectors.astype(np.float64)
        rows, intercepts = [], []
        for among, those in questions:
            if 0 < len(those) < len(among) and vectors.nnz:
                seen = vectors if len(among) == len(examples) else vectors[among]
                machine = LinearSVC(dual=True, tol=TOLERANCE, random_state=examples.seed).fit(
                    seen, np.isin(among, those)
                )
                rows.append(csr_array(machine.coef_ * (abs(machine.coef_) > SMALLEST_WEIGHT), dtype=np.float32))
                intercepts.append(machine.intercept_[0])
            else:
                rows.append(csr_array((1, vectors.shape[1]), dtype=np.float32))
                intercepts.append(1.0 if len(those) else UNSCORED)
        return cls(bag, vstack(rows, format="csr"), np.array(intercepts, np.float32))

    def score(self, batch: Batch) -> Scores:
        return products(self.bag.read(batch), self.weights) + self.intercepts

    def explained(self, batch: Batch) -> tuple[Scores, Why]:
        return self.score(batch), self.bag.why(batch, self.weights)


@dataclass(frozen=True)
class TopDownScorer(Stored):
    """A text goes down the tree, at each fork to the branch with the widest margin.

    The topic where it ends comes first. The others follow by how much margin their detours give up.
    """

    # A machine for each branch. The first are the topics that can be filed in; parents come after their children.
    branches: SvmScorer
    parents: Rows
    topics: int

    @classmethod
    def fit(cls, examples: Examples) -> "TopDownScorer":
        parents = _parents(examples)
        under: dict[int, Rows] = dict(enumerate(_filed_by_topic(examples)))
        for branch, parent in enumerate(parents):
            under[parent] = np.union1d(under.get(parent, under[branch]), under[branch])
        questions = ((under[parent], under[branch]) for branch, parent in enumerate(parents))
        return cls(SvmScorer.of_questions(examples, questions), np.array(parents), len(examples.topics))

    def score(self, batch: Batch) -> Scores:
        margins = self.branches.score(batch)
        given_up = np.zeros((len(batch), len(self.parents) + 1), np.float32)
        narrowest = np.ones(len(batch), np.float32)
        for fork in [ROOT, *range(len(self.parents) - 1, self.topics - 1, -1)]:
            choices = np.flatnonzero(self.parents == fork)
            widest = margins[:, choices].max(axis=1)
            widest[widest == UNSCORED] = 0
            given_up[:, choices] = (given_up[:, fork] + widest)[:, None] - margins[:, choices]
            narrowest = np.where(given_up[:, fork] == 0, np.minimum(narrowest, widest), narrowest)
        # The narrowest margin on the way says how sure the first choice is, and leaves the order as it is.
        return narrowest[:, None] - given_up[:, : self.topics]

    def explained(self, batch: Batch) -> tuple[Scores, Why]:
        """A word counts for a topic at each fork on the way to it."""
        topics = branches = np.arange(self.topics)
        steps = []
        while len(topics):
            steps.append(np.stack([topics, branches]))
            above = self.parents[branches]
            topics, branches = topics[above != ROOT], above[above != ROOT]
        rows, columns = np.hstack(steps)
        ways = csr_array((np.ones(len(rows), np.float32), (rows, columns)), shape=(self.topics, len(self.parents)))
        return self.score(batch), self.branches.bag.why(batch, ways @ self.branches.weights)


def _filed_by_topic(examples: Examples) -> list[Rows]:
    by_topic = examples.truth.tocsc()
    return np.split(by_topic.indices, by_topic.indptr[1:-1])


def _parents(examples: Examples) -> list[int]:
    """The fork above each branch. Filing in a topic that has subtopics is one more branch of its own fork."""
    above = {topic.key: topic.parent for topic in examples.tree}
    depths: dict[str, int] = {}
    for topic in examples.topics:
        line = []
        key = topic.parent
        while key in above:
            line.append(key)
            key = above[key]
        depths |= {key: depth for depth, key in enumerate(reversed(line))}
    forks = sorted(depths, key=lambda key: -depths[key])
    place: dict[str | None, int] = {key: len(examples.topics) + at for at, key in enumerate(forks)}
    of_topics = [place.get(topic.key, place.get(topic.parent, ROOT)) for topic in examples.topics]
    return of_topics + [place.get(above[key], ROOT) for key in forks]
