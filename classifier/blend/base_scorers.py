"""The base scorers. They choose each unit's candidate topics, and their scores are the reranker's features.

A view is one representation of a unit, such as its headings or its embedding. Each view has its own `KernelScorers`.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from classifier.blend import shards
from classifier.blend.kernel_scorers import KernelScorers, fit_kernel_scorers, zero_rows
from classifier.blend.kernels import CosineKernel, EmbeddingKernel, Kernel, LsaKernel
from classifier.blend.keywords import KeywordScorers
from classifier.blend.lsa import Lsa
from classifier.blend.pruned import PrunedScorers, prune
from classifier.blend.relations import TopicRelations
from classifier.examples import TrainingSet
from classifier.features import Batch, wording
from classifier.matrices import Rows, Scores, best_columns, blocks, pick
from classifier.storage import Stored

CANDIDATES = 20
# The tf-idf views, each with the weights of its fields.
VIEW_FIELDS = {
    "whole": {"words": 0.65, "pairs": 0.7, "letters": 0.5, "heading": 0.35, "heading-letters": 0.35, "titles": 0.35},
    "headings": {"heading": 0.55, "heading-letters": 0.7, "titles": 0.6},
    "letters": {"letters": 1.0},
}
# The base score is this weighted sum. It chooses the candidates, and ranks them until there are decisions.
BASE_SCORE_WEIGHTS = {"ridge": 1.0, "centroid": 0.4, "description": 0.25}
# The LSA view's share of the base score with no decisions, and the number of decisions that halves it.
LSA_WEIGHT, LSA_HALF_LIFE = 0.3, 100
# The weight of the base score over embeddings in the choice of candidates.
EMBEDDING_WEIGHT = 0.5
# Above this many examples, comparing a unit with each would take over a millisecond, so the scorers are pruned.
MAX_EXACT_EXAMPLES = 7000
# The optional views, and the numbers of examples above which they cost more than they add.
MAX_EXAMPLES = {"letters": 2000, "headings": MAX_EXACT_EXAMPLES, "lsa": MAX_EXACT_EXAMPLES}
MIN_EMBEDDED_SHARE = 0.5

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

    @classmethod
    def join(cls, parts: Sequence["CandidateFeatures"]) -> "CandidateFeatures":
        return cls(
            np.concatenate([part.columns for part in parts]),
            np.concatenate([part.nearest for part in parts]),
            join_features([part.features for part in parts]),
            join_features([part.embedding_features for part in parts]),
            np.concatenate([part.embedded for part in parts]),
        )


@dataclass(frozen=True)
class BaseScorers(Stored):
    views: dict[str, KernelScorers | PrunedScorers]
    keywords: KeywordScorers
    relations: TopicRelations
    # A row an example: first the descriptions, then the decided units.
    truth: csr_array

    def score_candidates(self, batch: Batch) -> CandidateFeatures:
        return CandidateFeatures.join([self._score_block(batch.take(rows)) for rows in blocks(len(batch), 512)])

    def updated(self, batch: Batch, truth: csr_array) -> "BaseScorers":
        views = {name: view.updated(batch, truth) for name, view in self.views.items()}
        return replace(self, views=views, truth=vstack([self.truth, truth], format="csr"))

    def _score_block(self, batch: Batch) -> CandidateFeatures:
        view_scores = {name: view.score(batch) for name, view in self.views.items()}
        scores = {name: result.scores for name, result in view_scores.items()}
        for view in scores.values():
            view["base"] = np.asarray(sum(weight * view[name] for name, weight in BASE_SCORE_WEIGHTS.items()))
        if "lsa" in scores:
            decisions = self.truth.shape[0] - self.truth.shape[1]
            lsa_weight = LSA_WEIGHT / (1 + decisions / LSA_HALF_LIFE)
            scores["whole"]["base"] += lsa_weight * (scores["lsa"]["ridge"] - scores["whole"]["base"])
        embedding = scores.pop("embedding", {})
        log_counts = self._log_counts
        combined = scores["whole"]["base"] + EMBEDDING_WEIGHT * embedding.get("base", 0)
        # The number of examples only settles ties, as for an empty text.
        columns = best_columns(combined + 1e-6 * log_counts, CANDIDATES)
        nearest, similarity = view_scores["whole"].nearest(columns)

        # Every table of scores (a row a unit, a column a topic) becomes a feature. A new base scorer adds its own here.
        tables = {f"{view} {name}": table for view in scores for name, table in scores[view].items()}
        tables |= self.keywords.scores(batch) | self.relations.scores(scores["whole"]["ridge"])
        features = {name: pick(table, columns) for name, table in tables.items()}
        features |= {"nearest": similarity[..., 0], "second nearest": similarity[..., 1]}
        lengths = np.log([[len(wording(unit)) + 1] for unit in batch.units])
        sizes = {
            "examples": log_counts[columns],
            "topics per unit": np.log(self.relations.topics_per_unit)[columns],
            "length": np.tile(lengths, columns.shape[1]),
        }

        embedding_features = {f"embedding {name}": pick(table, columns) for name, table in embedding.items()}
        embedded = view_scores["embedding"].has_neighbour if embedding else np.zeros(len(batch), bool)
        return CandidateFeatures(columns, nearest, with_gaps(features) | sizes, with_gaps(embedding_features), embedded)

    @cached_property
    def _log_counts(self) -> Scores:
        return np.log(self.truth.sum(axis=0), dtype=np.float32)


def fit(training_set: TrainingSet, samples: Batch, hold_out: Sequence[Rows]) -> list[BaseScorers]:
    """Base scorers for each set of `samples` to hold out. These are the descriptions followed by the examples."""
    examples = training_set.examples
    truth = vstack([eye_array(len(examples.topics), dtype=np.float32), examples.truth], format="csr")
    plan = shards.plan(samples, truth, examples.topics, examples.seed)
    exact = {
        name: fit_kernel_scorers(kernel.extended(samples), truth, plan, hold_out)
        for name, kernel in _kernels(training_set, samples).items()
    }
    views: dict[str, Sequence[KernelScorers | PrunedScorers]] = dict(exact)
    if len(examples) > MAX_EXACT_EXAMPLES:
        views["whole"] = prune(exact.pop("whole"), samples, VIEW_FIELDS["whole"])

    truths = [zero_rows(truth, held_out) for held_out in hold_out]
    keywords = KeywordScorers.fit(truths, samples, examples.descriptions, training_set.vocabulary)
    filings = [known[len(examples.topics) :] for known in truths]
    relations = TopicRelations.fit(filings, examples.topics, examples.descriptions)
    return [
        BaseScorers({name: fitted[at] for name, fitted in views.items()}, keywords[at], relations[at], known)
        for at, known in enumerate(truths)
    ]


def _kernels(training_set: TrainingSet, samples: Batch) -> dict[str, Kernel]:
    examples = training_set.examples
    names = ["whole", *(name for name, limit in MAX_EXAMPLES.items() if len(examples) <= limit)]
    kernels: dict[str, Kernel] = {name: CosineKernel(VIEW_FIELDS[name]) for name in VIEW_FIELDS if name in names}
    if "lsa" in names and (lsa := Lsa.fit(training_set)):
        kernels["lsa"] = LsaKernel.centred_on(samples, lsa)
    if np.mean([bool(unit.embedding) for unit in examples.batch.units or samples.units]) >= MIN_EMBEDDED_SHARE:
        kernels["embedding"] = EmbeddingKernel.centred_on(samples)
    return kernels


def with_gaps(features: Features) -> Features:
    """Add each feature's gap to its highest value among the unit's candidates."""
    return features | {f"{name} gap": table - table.max(axis=1, keepdims=True) for name, table in features.items()}


def join_features(parts: Sequence[Features]) -> Features:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def take_features(features: Features, rows: np.ndarray) -> Features:
    return {name: table[rows] for name, table in features.items()}
