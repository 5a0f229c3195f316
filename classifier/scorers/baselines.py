"""The plain methods that the papers measure theirs against."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array
from scipy.special import log_softmax

from classifier.examples import Examples
from classifier.features import Batch
from classifier.matrices import Rows, Scores, products
from classifier.reasons import NAMED, Reasons, Why
from classifier.scorers.bag import Bag
from classifier.scorers.unscored import UNSCORED
from classifier.storage import Stored

# Laplace's 1 is meant for counts, and would drown tf-idf weights.
SMOOTHING = 0.02
# scikit-learn keeps a number for each topic in each node.
MOST_LEAVES = 2_000

# In a decision tree, what a node counts beside its child.
ANCESTOR_WEIGHT = 0.1


@dataclass(frozen=True)
class MajorityScorer(Stored):
    """The largest topics first, whatever the text says."""

    shares: Scores

    @classmethod
    def fit(cls, examples: Examples) -> "MajorityScorer":
        return cls(examples.truth.mean(axis=0))

    def score(self, batch: Batch) -> Scores:
        return np.tile(self.shares, (len(batch), 1))


@dataclass(frozen=True)
class NaiveBayesScorer(Stored):
    """Multinomial naive Bayes. Words are weighed against an unseen word, which keeps the weights sparse."""

    bag: Bag
    weights: csr_array
    unseen_word: Scores
    priors: Scores

    @classmethod
    def fit(cls, examples: Examples) -> "NaiveBayesScorer":
        bag, vectors = Bag.fit(examples.batch)
        totals, filed = csr_array(examples.truth.T @ vectors), examples.truth.sum(axis=0)
        unseen_word = -np.log(totals.sum(axis=1) / SMOOTHING + max(vectors.shape[1], 1))
        priors = np.where(filed > 0, np.log(filed.clip(1)), UNSCORED)
        return cls(bag, (totals / SMOOTHING).log1p(), unseen_word, priors)

    def score(self, batch: Batch) -> Scores:
        vectors = self.bag.read(batch)
        joint = products(vectors, self.weights) + np.outer(vectors.sum(axis=1), self.unseen_word) + self.priors
        return log_softmax(joint, axis=1)

    def explained(self, batch: Batch) -> tuple[Scores, Why]:
        # What a word adds to every topic decides nothing.
        telling = self.weights.copy()
        telling.data -= self.weights.mean(axis=0)[telling.indices]
        return self.score(batch), self.bag.why(batch, telling)


@dataclass(frozen=True)
class DecisionTreeScorer(Stored):
    """Splits by information gain, with at least two examples in a leaf, as C4.5 does. It is not pruned."""

    bag: Bag
    # For each node: the word that it asks about, the weight that decides, and the two next nodes (-1 in a leaf).
    words: Rows
    thresholds: np.ndarray
    children: Rows
    shares: csr_array

    @classmethod
    def fit(cls, examples: Examples) -> "DecisionTreeScorer | MajorityScorer":
        # Slow to import, and not needed to use a trained model.
        from sklearn.tree import DecisionTreeClassifier

        bag, vectors = Bag.fit(examples.batch)
        if not vectors.nnz:
            return MajorityScorer.fit(examples)
        rows, columns = examples.truth.nonzero()
        grown = DecisionTreeClassifier(
            criterion="entropy", min_samples_leaf=2, max_leaf_nodes=MOST_LEAVES, random_state=examples.seed
        ).fit(vectors[rows], columns)
        tree = grown.tree_
        shares = np.zeros((tree.node_count, len(examples.topics)), np.float32)
        shares[:, grown.classes_] = tree.value[:, 0]
        children = np.c_[tree.children_left, tree.children_right]
        return cls(bag, np.array(tree.feature), np.array(tree.threshold), children, csr_array(shares))

    def score(self, batch: Batch) -> Scores:
        return self.explained(batch)[0]

    def explained(self, batch: Batch) -> tuple[Scores, Why]:
        """The reasons for the first topic are the words whose presence turned the unit towards its leaf."""
        vectors, spellings = self.bag.spelled(batch)
        turns: list[list[str]] = [[] for _ in spellings]
        scores = np.zeros((len(batch), self.shares.shape[1]), np.float32)
        rows, nodes = np.arange(len(batch)), np.zeros(len(batch), np.intp)
        while True:
            # A leaf names one or two topics. The nodes above it, each counting less, fill the shortlist.
            scores[rows] = scores[rows] * ANCESTOR_WEIGHT + self.shares[nodes].toarray()
            inner = self.children[nodes, 0] >= 0
            if not inner.any():
                return scores, lambda columns: Reasons([[tuple(dict.fromkeys(words))[:NAMED]] for words in turns], [])
            rows, nodes = rows[inner], nodes[inner]
            present = vectors[rows, self.words[nodes]] > self.thresholds[nodes]
            for row, word in zip(rows[present].tolist(), self.words[nodes[present]].tolist(), strict=True):
                turns[row].append(spellings[row][word])
            nodes = self.children[nodes, present.astype(int)]
