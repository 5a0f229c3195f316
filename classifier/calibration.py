"""One scorer as a whole method: its scores become probabilities, fitted on codes that it has not seen."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from classifier.examples import TrainingSet
from classifier.features import Batch
from classifier.matrices import Rows, Scores, best_columns, blocks, pick
from classifier.ranking import FitResult, Method, Ranking
from classifier.reasons import EXPLAINED, Reasons, Why
from classifier.scorers.base import Fit, Scorer, explained
from classifier.scorers.labels import LabelScorer
from classifier.storage import Stored

CANDIDATES = 10
FOLDS = 4
# A few weights need no more held-out units than this, and each further fold costs a fit.
MAX_HELD_OUT = 800
# Set by hand: the weights of `_features` with no decisions, and the centre of their L2 penalty.
PRIOR_WEIGHTS = np.array([0.3, 0.3, 0.3, 0.3, 0.5, -1.0])


@dataclass(frozen=True)
class Calibrated(Stored):
    scorer: Scorer
    centre: float
    spread: float
    weights: np.ndarray

    def rank(self, batch: Batch) -> Ranking:
        all_columns, all_scores, reasons = [], [], Reasons([], [])
        for columns, scores, why in _by_block(self.scorer, batch.take(batch.undecided)):
            all_columns.append(columns)
            all_scores.append(scores)
            for table, more in zip(reasons, why(columns[:, :EXPLAINED]), strict=True):
                table += more
        return replace(
            self.ranking(np.vstack(all_columns), np.vstack(all_scores)), words=reasons.words, similar=reasons.similar
        )

    def ranking(self, columns: Rows, scores: Scores) -> Ranking:
        return Ranking(columns, expit(_features(scores, self.centre, self.spread) @ self.weights))

    def updated(self, decided: Batch) -> "Calibrated":
        """A single scorer learns only when it is trained again."""
        return self


def calibrated(fit: Fit) -> Method:
    def method(training_set: TrainingSet) -> FitResult:
        examples = training_set.examples
        if not examples.truth.nnz:
            return FitResult(Calibrated(LabelScorer.fit(examples), 0.1, 0.1, PRIOR_WEIGHTS))
        trials: list[tuple[Rows, Rows, Scores]] = []
        for done, (kept, held) in enumerate(examples.folds(FOLDS), 1):
            if examples.truth[kept].nnz and sum(len(trial[0]) for trial in trials) < MAX_HELD_OUT:
                held = held[:: len(held) // (2 * MAX_HELD_OUT) + 1]
                trials.append((held, *_best(fit(examples.take(kept)), examples.batch.take(held))))
            training_set.progress(done / (FOLDS + 1))
        scorer = fit(examples)
        if not trials:
            return FitResult(Calibrated(scorer, *_scale(_best(scorer, examples.batch)[1]), PRIOR_WEIGHTS))
        held, columns, scores = (np.concatenate(parts) for parts in zip(*trials, strict=True))
        weights = _fit(_features(scores, *_scale(scores)), pick(examples.truth[held].toarray(), columns))
        ranker = Calibrated(scorer, *_scale(scores), weights)
        return FitResult(ranker, (held, ranker.ranking(columns, scores)))

    return method


def _best(scorer: Scorer, batch: Batch) -> tuple[Rows, Scores]:
    columns, scores, _ = zip(*_by_block(scorer, batch), strict=True)
    return np.vstack(columns), np.vstack(scores)


def _by_block(scorer: Scorer, batch: Batch) -> Iterator[tuple[Rows, Scores, Why]]:
    for rows in blocks(len(batch)):
        scores, why = explained(scorer, batch.take(rows))
        columns = best_columns(scores, CANDIDATES)
        yield columns, pick(scores, columns), why


def _scale(scores: Scores) -> tuple[float, float]:
    return float(scores.mean()), float(scores.std()) or 1.0


def _features(scores: Scores, centre: float, spread: float) -> np.ndarray:
    """A score, its gap to the best, its lead over the second, whether it is first, its place, and a constant."""
    scaled = (scores - centre) / spread
    lead = np.sqrt((scaled - scaled[:, :2].min(axis=1, keepdims=True)).clip(0))
    places = np.broadcast_to(np.arange(scores.shape[1]), scores.shape)
    return np.stack([scaled, scaled - scaled[:, :1], lead, places == 0, -np.log1p(places), np.ones_like(scaled)], -1)


def _fit(features: np.ndarray, right: Scores) -> np.ndarray:
    def loss(weights: np.ndarray) -> float:
        logits = features @ weights
        return (np.logaddexp(0, logits) - right * logits).sum() + ((weights - PRIOR_WEIGHTS) ** 2).sum()

    # Positive slopes keep the scorer's own order.
    return minimize(loss, PRIOR_WEIGHTS, bounds=[(1e-3, None), *[(0, None)] * 4, (None, None)]).x
