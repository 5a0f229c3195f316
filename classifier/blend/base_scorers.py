"""The base scorers. They choose each unit's candidate topics, and their scores are the reranker's features.

A view is one representation of a unit, such as its headings or its embedding. Each view has its own `KernelScorers`.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from classifier.blend import shards
from classifier.blend.feedback import Feedback
from classifier.blend.kernel_scorers import KernelScorers, fit_kernel_scorers, zero_rows
from classifier.blend.kernels import CosineKernel, DenseKernel, EmbeddingKernel, Kernel, LsaKernel
from classifier.blend.keywords import KeywordScorers
from classifier.blend.lsa import Lsa
from classifier.blend.pruned import PrunedScorers, prune
from classifier.blend.relations import TopicRelations
from classifier.examples import TrainingSet
from classifier.features import Batch, wording
from classifier.matrices import Rows, Scores, best_columns, blocks, pick, rows_within_memory
from classifier.storage import Stored
from classifier.words import base_language

CANDIDATES = 20
# Each unit of a block may be compared with every example.
MAX_BLOCK_UNITS = 512
# The tf-idf views, each with the weights of its fields.
VIEW_FIELDS = {
    "whole": {"words": 0.65, "pairs": 0.7, "letters": 0.5, "heading": 0.35, "heading-letters": 0.35, "titles": 0.35},
    "headings": {"heading": 0.55, "heading-letters": 0.7, "titles": 0.6},
    "letters": {"letters": 1.0},
}
# Each view's own score is this weighted sum. That of the whole text is the main part of the base score.
BASE_SCORE_WEIGHTS = {"ridge": 1.0, "centroid": 0.4, "description": 0.25}
# What the base score adds while decisions are few, and the number of decisions that halves it.
EARLY_WEIGHTS = {
    "whole feedback": 1.6,
    "lsa feedback": 0.8,
    "lsa ridge": 0.3,
    "letters ridge": 0.5,
    "label found in heading": 0.5,
    "label's letters found": 0.1,
    "label's letters found in titles": 0.15,
}
EARLY_HALF_LIFE = 200
# What it adds for a unit that has an embedding: always, and while decisions are few.
EMBEDDING_WEIGHTS = {"embedding ridge": 0.4, "embedding centroid": 0.1}
EARLY_EMBEDDING_WEIGHTS = {
    "embedding ridge": 0.7,
    "embedding centroid": 0.7,
    "embedding description": 0.6,
    "embedding feedback": 0.6,
}
# Above this many examples, comparing a unit with each would take over a millisecond, so the scorers are pruned.
MAX_EXACT_EXAMPLES = 7000
# Above this many, feedback and the views of letters, headings and LSA double the time of training and add little.
MAX_FEW_EXAMPLES = 2000
# Feedback and the centres of the dense views are taken from a sample of the index.
MAX_SAMPLED_TEXTS = 10_000
MIN_EMBEDDED_SHARE = 0.5
# A language counts as taught from this share of the decisions, or from this many.
TAUGHT_SHARE, TAUGHT_DECISIONS = 0.1, 50

# By feature name, a row a unit and a column a candidate.
Features = dict[str, Scores]


@dataclass(frozen=True)
class CandidateFeatures:
    """Each unit's candidate topics, as columns of the topic list, and their features."""

    columns: Rows
    # For each candidate, its two examples that are most like the unit; its description stands in for a missing one.
    nearest: Rows
    features: Features
    # Kept apart, because a unit may not have its embedding yet.
    embedding_features: Features
    embedded: np.ndarray
    # Whether the unit is in a language that the decisions have not taught.
    foreign: np.ndarray

    @classmethod
    def join(cls, parts: Sequence["CandidateFeatures"]) -> "CandidateFeatures":
        return cls(
            np.concatenate([part.columns for part in parts]),
            np.concatenate([part.nearest for part in parts]),
            join_features([part.features for part in parts]),
            join_features([part.embedding_features for part in parts]),
            np.concatenate([part.embedded for part in parts]),
            np.concatenate([part.foreign for part in parts]),
        )


@dataclass(frozen=True)
class BaseScorers(Stored):
    views: dict[str, KernelScorers | PrunedScorers]
    keywords: KeywordScorers
    relations: TopicRelations
    feedback: Feedback | None
    # The languages of the decided units. Empty before the first decision.
    languages: tuple[str, ...]
    # A row an example: first the descriptions, then the decided units.
    truth: csr_array

    def score_candidates(self, batch: Batch) -> CandidateFeatures:
        size = min(MAX_BLOCK_UNITS, rows_within_memory(self.truth.shape[1]))
        return CandidateFeatures.join([self._score_block(batch.take(rows)) for rows in blocks(len(batch), size)])

    def updated(self, batch: Batch, truth: csr_array) -> "BaseScorers":
        views = {name: view.updated(batch, truth) for name, view in self.views.items()}
        return replace(self, views=views, truth=vstack([self.truth, truth], format="csr"))

    def _score_block(self, batch: Batch) -> CandidateFeatures:
        view_scores = {name: view.score(batch) for name, view in self.views.items()}
        tables = self._tables(batch, {name: result.scores for name, result in view_scores.items()})
        # The number of examples only settles ties, as for an empty text.
        columns = best_columns(tables.get("embedding combined", tables["base"]) + 1e-6 * self._log_counts, CANDIDATES)
        features = {name: pick(table, columns) for name, table in tables.items()}
        by_embedding = {name: features.pop(name) for name in tables if name.startswith("embedding")}

        nearest, similarity = view_scores["whole"].nearest(columns)
        features |= {"nearest": similarity[..., 0], "second nearest": similarity[..., 1]}
        lengths = np.log([[len(wording(unit)) + 1] for unit in batch.units])
        sizes = {
            "examples": self._log_counts[columns],
            "topics per unit": np.log(self.relations.topics_per_unit)[columns],
            "length": np.tile(lengths, columns.shape[1]),
        }
        embedded = view_scores["embedding"].has_neighbour if by_embedding else np.zeros(len(batch), bool)
        foreign = np.array([self._is_foreign(unit.language) for unit in batch.units])
        features = with_gaps(features) | sizes
        return CandidateFeatures(columns, nearest, features, with_gaps(by_embedding), embedded, foreign)

    def _tables(self, batch: Batch, by_view: dict[str, dict[str, Scores]]) -> dict[str, Scores]:
        """Every table (a row a unit, a column a topic) becomes a feature. A new base scorer adds its own here."""
        tables = self.keywords.scores(batch) | self.relations.scores(by_view["whole"]["ridge"])
        for view, scores in by_view.items():
            scores["base"] = _weighted_sum(scores, BASE_SCORE_WEIGHTS)
            tables |= {f"{view} {name}": table for name, table in scores.items()}
        if self.feedback:
            kernels = {name: view.kernel for name, view in self.views.items() if isinstance(view, KernelScorers)}
            scores = self.feedback.scores(batch, _dense(kernels))
            tables |= {f"{view} feedback": table for view, table in scores.items()}

        decisions = self.truth.shape[0] - self.truth.shape[1]
        early = 1 / (1 + decisions / EARLY_HALF_LIFE)
        words = tables["whole base"] + early * _weighted_sum(tables, EARLY_WEIGHTS)
        # The further terms would otherwise make an early score look surer than a late one.
        tables["base"] = words / (1 + early)
        if "embedding" in by_view:
            meaning = _weighted_sum(tables, EMBEDDING_WEIGHTS) + early * _weighted_sum(tables, EARLY_EMBEDDING_WEIGHTS)
            tables["embedding combined"] = (words + meaning) / (1 + early)
        return tables

    def _is_foreign(self, language: str) -> bool:
        return bool(language and self.languages) and base_language(language) not in self.languages

    @cached_property
    def _log_counts(self) -> Scores:
        return np.log(self.truth.sum(axis=0), dtype=np.float32)


def fit(training_set: TrainingSet, samples: Batch, hold_out: Sequence[Rows]) -> list[BaseScorers]:
    """Base scorers for each set of `samples` to hold out. These are the descriptions followed by the examples."""
    examples, everything = training_set.examples, training_set.everything
    truth = vstack([eye_array(len(examples.topics), dtype=np.float32), examples.truth], format="csr")
    plan = shards.plan(samples, truth, examples.topics, examples.seed)
    texts = everything.take(np.arange(0, len(everything), 1 + len(everything) // MAX_SAMPLED_TEXTS))
    kernels = _kernels(training_set, texts)
    exact = {
        name: fit_kernel_scorers(kernel.extended(samples), truth, plan, hold_out) for name, kernel in kernels.items()
    }
    views: dict[str, Sequence[KernelScorers | PrunedScorers]] = dict(exact)
    if len(examples) > MAX_EXACT_EXAMPLES:
        views["whole"] = prune(exact.pop("whole"), samples, VIEW_FIELDS["whole"])
    feedback = None
    if len(texts) and len(examples) <= MAX_FEW_EXAMPLES:
        feedback = Feedback.fit(texts, examples.descriptions, VIEW_FIELDS["whole"], _dense(kernels))

    truths = [zero_rows(truth, held_out) for held_out in hold_out]
    keywords = KeywordScorers.fit(truths, samples, examples.descriptions, training_set.vocabulary)
    filings = [known[len(examples.topics) :] for known in truths]
    relations = TopicRelations.fit(filings, examples.topics, examples.descriptions)
    languages = _taught_languages(training_set)
    return [
        BaseScorers(
            {name: fitted[at] for name, fitted in views.items()},
            keywords[at],
            relations[at],
            feedback,
            languages,
            known,
        )
        for at, known in enumerate(truths)
    ]


def _kernels(training_set: TrainingSet, texts: Batch) -> dict[str, Kernel]:
    examples = training_set.examples
    has_few_examples = len(examples) <= MAX_FEW_EXAMPLES
    names = VIEW_FIELDS if has_few_examples else ["whole"]
    kernels: dict[str, Kernel] = {name: CosineKernel(VIEW_FIELDS[name]) for name in names}
    if has_few_examples and (lsa := Lsa.fit(training_set)):
        kernels["lsa"] = LsaKernel.fit(texts.followed_by(examples.descriptions), lsa)
    learned_from = examples.batch.units or examples.descriptions.units
    if np.mean([bool(unit.embedding) for unit in learned_from]) >= MIN_EMBEDDED_SHARE:
        kernels["embedding"] = EmbeddingKernel.fit(texts.followed_by(examples.descriptions))
    return kernels


def _dense(kernels: dict[str, Kernel]) -> dict[str, DenseKernel]:
    return {name: kernel for name, kernel in kernels.items() if isinstance(kernel, DenseKernel)}


def _taught_languages(training_set: TrainingSet) -> tuple[str, ...]:
    decided = [unit for unit in training_set.examples.batch.units if not unit.support]
    counts = Counter(base_language(unit.language or training_set.vocabulary.language) for unit in decided)
    enough = min(TAUGHT_SHARE * len(decided), TAUGHT_DECISIONS)
    return tuple(language for language, count in counts.items() if count >= enough)


def _weighted_sum(tables: dict[str, Scores], weights: dict[str, float]) -> Scores:
    """A table that this model lacks counts as zero."""
    return np.asarray(sum(weight * tables[name] for name, weight in weights.items() if name in tables))


def with_gaps(features: Features) -> Features:
    """Add each feature's gap to its highest value among the unit's candidates."""
    return features | {f"{name} gap": table - table.max(axis=1, keepdims=True) for name, table in features.items()}


def join_features(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def take_features(features: Features, rows: np.ndarray) -> Features:
    return {name: table[rows] for name, table in features.items()}
