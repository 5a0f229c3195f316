"""One reranking stage: an ensemble of one-layer perceptrons, whose mean output is added to each candidate's logit.

They are as accurate here as boosted trees and train ten times as fast. Their loss is listwise (it compares the
candidates of one unit), which scikit-learn's `MLPClassifier` cannot do.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from classifier.blend.base_scorers import Features
from classifier.matrices import Scores, blocks
from classifier.storage import Stored

# Each member holds out one fold of the units. With few units the result would depend much on how the folds fell, so
# they are dealt several times over, as far as this many steps in all allow.
FOLDS, MAX_DEALS, STEP_BUDGET = 4, 3, 700
HIDDEN_UNITS = 24
BATCH_SIZE, EPOCHS, MIN_STEPS, MAX_STEPS = 48, 14, 80, 600
LEARNING_RATE, ADAM_BETA_1, ADAM_BETA_2 = 0.008, 0.9, 0.99
# Divided by the number of units, so that with few decisions the incoming logits hardly change.
WEIGHT_DECAY = 40.0
# With this many units a network's output counts half. The queue asks about hard units first, and a network that has
# seen only those learns to distrust the base score on the easy ones too.
HALF_TRUST_UNITS = 100
# In standard deviations: the noise added to inputs in training, and the clip that tames a unit unlike any other.
INPUT_NOISE, MAX_INPUT = 0.35, 8


@dataclass(frozen=True)
class MlpEnsemble(Stored):
    names: tuple[str, ...]
    # The mean and standard deviation of each input.
    centre: Scores
    scale: Scores
    # Input to hidden, hidden to output, and a skip connection from input to output; each stacked by member.
    weights: list[Scores]
    # Platt scaling: a slope and an intercept for a unit's best candidate, and another pair for its others.
    calibration: np.ndarray

    def predict_logits(self, features: Features, logits: Scores) -> Scores:
        corrected = logits.copy()
        for rows in blocks(len(logits)):
            inputs = _inputs([features[name][rows] for name in self.names], logits[rows])
            outputs = _forward(self.weights, _flat(_standardise(inputs, self.centre, self.scale)))[1]
            corrected[rows] += outputs.mean(axis=0).reshape(len(rows), -1)
        return corrected

    def probabilities(self, logits: Scores) -> Scores:
        """`logits` has each unit's best candidate first."""
        slope, shift = self.calibration[np.arange(logits.shape[1]).clip(max=1)].T
        return np.minimum.accumulate(expit(slope * logits + shift), axis=1)


def fit_ensemble(
    features: Features, logits: Scores, is_right: Scores, seed: int, max_deals: int = MAX_DEALS
) -> tuple[MlpEnsemble, Scores]:
    """Also returns each unit's out-of-fold logits, from the members that were not trained on it."""
    random = np.random.default_rng(seed)
    inputs = _inputs(list(features.values()), logits)
    centre, scale = inputs.mean(axis=(0, 1)), inputs.std(axis=(0, 1)).clip(1e-3)
    inputs = _standardise(inputs, centre, scale)
    steps = int(np.clip(EPOCHS * len(logits) / BATCH_SIZE, MIN_STEPS, MAX_STEPS))
    deals = min(max_deals, STEP_BUDGET // steps)
    folds = [random.permutation(len(logits)) % FOLDS for _ in range(deals)]
    # A row a member, a column a unit.
    is_held_out = np.array([fold_of == fold for fold_of in folds for fold in range(FOLDS)])
    weights = _train(inputs, logits, is_right, is_held_out, steps, random)
    for output_layer in weights[1:]:
        output_layer *= len(logits) / (len(logits) + HALF_TRUST_UNITS)
    out_of_fold = logits.copy()
    for member, rows in enumerate(is_held_out):
        out_of_fold[rows] += _forward([layer[member] for layer in weights], inputs[rows])[1][..., 0] / deals
    best = np.arange(logits.shape[1]) == out_of_fold.argmax(axis=1)[:, None]
    calibration = np.array([_calibrate(out_of_fold[part], is_right[part]) for part in (best, ~best)])
    return MlpEnsemble(tuple(features), centre, scale, weights, calibration), out_of_fold


def log_loss(logits: Scores, is_right: Scores) -> float:
    return float((np.logaddexp(0, logits) - is_right * logits).sum(dtype=float))


def _inputs(features: list[Scores], logits: Scores) -> Scores:
    return np.stack([*features, logits, logits - logits.max(axis=1, keepdims=True)], axis=-1, dtype=np.float32)


def _standardise(inputs: Scores, centre: Scores, scale: Scores) -> Scores:
    """Standardised and clipped, with a last column of ones for the biases."""
    standardised = ((inputs - centre) / scale).clip(-MAX_INPUT, MAX_INPUT)
    return np.pad(standardised, ((0, 0), (0, 0), (0, 1)), constant_values=1)


def _flat(inputs: Scores) -> Scores:
    return inputs.reshape(*inputs.shape[:-3], -1, inputs.shape[-1])


def _forward(weights: list[Scores], inputs: Scores) -> tuple[Scores, Scores]:
    hidden = np.maximum(inputs @ weights[0], 0)
    return hidden, hidden @ weights[1] + inputs @ weights[2]


def _train(
    inputs: Scores, logits: Scores, is_right: Scores, is_held_out: np.ndarray, steps: int, random: np.random.Generator
) -> list[Scores]:
    """Train all members at once with Adam. `inputs` has the shape (units, candidates, features)."""
    units, _, width = inputs.shape
    members = len(is_held_out)
    shapes_and_deviations = [((width, HIDDEN_UNITS), 0.5 / width**0.5), ((HIDDEN_UNITS, 1), 0.05), ((width, 1), 0)]
    weights = [random.normal(0, std, (members, *shape)).astype(np.float32) for shape, std in shapes_and_deviations]
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    batches = [random.choice(np.flatnonzero(~held_out), (steps, BATCH_SIZE)) for held_out in is_held_out]
    for step, rows in enumerate(np.stack(batches, axis=1), 1):
        # The same noise for all of a unit's candidates keeps their order, and blurs what identifies the unit.
        batch = inputs[rows]
        batch += INPUT_NOISE * random.standard_normal((*rows.shape, 1, width), np.float32)
        gradients = loss_gradients(weights, batch, logits[rows], is_right[rows])
        # The rate is constant for half of the steps, and then falls linearly to almost nothing.
        rate = LEARNING_RATE * min(1, 2 * (1 - step / steps) + 0.01)
        bias_correction = (1 - ADAM_BETA_2**step) ** 0.5 / (1 - ADAM_BETA_1**step)
        for layer, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            gradient += WEIGHT_DECAY / units * layer
            mean += (1 - ADAM_BETA_1) * (gradient - mean)
            square += (1 - ADAM_BETA_2) * (gradient**2 - square)
            layer -= rate * bias_correction * mean / (np.sqrt(square) + 1e-8)
    return weights


def loss_gradients(weights: list[Scores], batch: Scores, logits: Scores, is_right: Scores) -> list[Scores]:
    """Backpropagation. A unit's loss is its candidates' log loss, minus the log of the right ones' softmax mass."""
    batch = _flat(batch)
    hidden, outputs = _forward(weights, batch)
    logits = logits + outputs.reshape(logits.shape)
    shares = softmax(logits, axis=-1)
    right_mass = (shares * is_right).sum(axis=-1, keepdims=True)
    errors = expit(logits) - is_right + shares * (right_mass - is_right) / right_mass.clip(1e-9)
    errors = errors.reshape(outputs.shape) / logits.shape[1]
    return [((batch * errors).mT @ (hidden > 0)) * weights[1].mT, hidden.mT @ errors, batch.mT @ errors]


def _calibrate(logits: Scores, is_right: Scores) -> np.ndarray:
    """A slope and an intercept, with an L2 penalty towards leaving the logits unchanged."""
    unchanged = np.array([1.0, 0.0])

    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        moved, drift = line[0] * logits + line[1], line - unchanged
        errors = expit(moved) - is_right
        return log_loss(moved, is_right) + drift @ drift, np.array([errors @ logits, errors.sum()]) + 2 * drift

    return minimize(loss, unchanged, jac=True, bounds=[(0.1, None), (None, None)]).x
