"""The learned ranker: a few small neural networks that correct the log-odds of each candidate.

They are as accurate here as boosted trees, train ten times as fast, and are plain arrays. Their loss compares the
candidates of one unit, which scikit-learn's networks cannot do.
"""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, softmax

from classifier.blend.panel import Signals
from classifier.matrices import Scores, blocks
from classifier.storage import Stored

# Each member leaves out its own share of the units, and its answers on those calibrate the whole.
MEMBERS = 4
HIDDEN = 24
UNITS_A_STEP = 48
EPOCHS = 8
STEPS = (80, 700)
RATE = 0.012
# The pull of all weights towards zero, that is, towards the odds that came in. It fades as decisions grow.
DECAY = 20.0
NOISE = 0.2
UNCHANGED = np.array([1.0, 0.0])


@dataclass(frozen=True)
class Network(Stored):
    names: tuple[str, ...]
    centre: Scores
    scale: Scores
    # Inputs to hidden units, hidden units to the answer, and inputs to the answer; each stacked by member.
    weights: list[Scores]
    # A slope and a shift of the log-odds for a unit's best candidate, and the same for its others.
    calibration: np.ndarray

    def odds(self, signals: Signals, odds: Scores) -> Scores:
        corrected = odds.copy()
        for rows in blocks(len(odds)):
            inputs = _inputs([signals[name][rows] for name in self.names], odds[rows])
            answers = _forward(self.weights, _flat(_standard(inputs, self.centre, self.scale)))[1]
            corrected[rows] += answers.mean(axis=0).reshape(len(rows), -1)
        return corrected

    def probabilities(self, odds: Scores) -> Scores:
        """`odds` has each unit's best candidate first."""
        slope, shift = self.calibration[np.arange(odds.shape[1]).clip(max=1)].T
        return np.minimum.accumulate(expit(slope * odds + shift), axis=1)


def fit_network(signals: Signals, odds: Scores, right: Scores, seed: int) -> tuple[Network, Scores]:
    """Also gives each unit's corrected odds, from the member that did not learn from it."""
    random = np.random.default_rng(seed)
    inputs = _inputs(list(signals.values()), odds)
    centre, scale = inputs.mean(axis=(0, 1)), inputs.std(axis=(0, 1)).clip(1e-3)
    inputs = _standard(inputs, centre, scale)
    left_out = random.permutation(len(odds)) % MEMBERS
    weights = _descend(inputs, odds, right, left_out, random)
    unseen = odds.copy()
    for member in range(MEMBERS):
        rows = left_out == member
        unseen[rows] += _forward([layer[member] for layer in weights], inputs[rows])[1][..., 0]
    best = np.arange(odds.shape[1]) == unseen.argmax(axis=1)[:, None]
    calibration = np.array([_calibrate(unseen[part], right[part]) for part in (best, ~best)])
    return Network(tuple(signals), centre, scale, weights, calibration), unseen


def log_loss(odds: Scores, right: Scores) -> float:
    return float((np.logaddexp(0, odds) - right * odds).sum(dtype=float))


def _inputs(signals: list[Scores], odds: Scores) -> Scores:
    return np.stack([*signals, odds, odds - odds.max(axis=1, keepdims=True)], axis=-1, dtype=np.float32)


def _standard(inputs: Scores, centre: Scores, scale: Scores) -> Scores:
    """Clipped, so that a unit unlike any in training cannot get extreme odds. The added ones carry the biases."""
    return np.pad(((inputs - centre) / scale).clip(-8, 8), ((0, 0), (0, 0), (0, 1)), constant_values=1)


def _flat(inputs: Scores) -> Scores:
    return inputs.reshape(*inputs.shape[:-3], -1, inputs.shape[-1])


def _forward(weights: list[Scores], inputs: Scores) -> tuple[Scores, Scores]:
    hidden = np.maximum(inputs @ weights[0], 0)
    return hidden, hidden @ weights[1] + inputs @ weights[2]


def _descend(
    inputs: Scores, odds: Scores, right: Scores, left_out: np.ndarray, random: np.random.Generator
) -> list[Scores]:
    """Adam, on all members at once."""
    units, _, width = inputs.shape
    shapes = [((width, HIDDEN), 0.5 / width**0.5), ((HIDDEN, 1), 0.05), ((width, 1), 0)]
    weights = [random.normal(0, size, (MEMBERS, *shape)).astype(np.float32) for shape, size in shapes]
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    steps = int(np.clip(EPOCHS * units / UNITS_A_STEP, *STEPS))
    draws = [random.choice(np.flatnonzero(left_out != member), (steps, UNITS_A_STEP)) for member in range(MEMBERS)]
    for step, rows in enumerate(np.stack(draws, axis=1), 1):
        # The same noise for all of a unit's candidates keeps their order, and blurs what identifies the unit.
        batch = inputs[rows]
        batch += NOISE * random.standard_normal((*rows.shape, 1, width), np.float32)
        batch = _flat(batch)
        hidden, answers = _forward(weights, batch)
        errors = _errors(odds[rows] + answers.reshape(*rows.shape, -1), right[rows]).reshape(answers.shape)
        errors /= UNITS_A_STEP
        gradients = [((batch * errors).mT @ (hidden > 0)) * weights[1].mT, hidden.mT @ errors, batch.mT @ errors]
        rate = RATE * min(1, 2 * (1 - step / steps) + 0.01) * (1 - 0.99**step) ** 0.5 / (1 - 0.9**step)
        for layer, gradient, mean, square in zip(weights, gradients, means, squares, strict=True):
            gradient += DECAY / units * layer
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            layer -= rate * mean / (np.sqrt(square) + 1e-8)
    return weights


def _errors(odds: Scores, right: Scores) -> Scores:
    """The gradient of two losses: each candidate's probability, and the chance that the first choice is right."""
    choice = softmax(odds, axis=-1)
    chosen_right = (choice * right).sum(axis=-1, keepdims=True)
    return expit(odds) - right + choice * (chosen_right - right) / chosen_right.clip(1e-9)


def _calibrate(odds: Scores, right: Scores) -> np.ndarray:
    def loss(line: np.ndarray) -> tuple[float, np.ndarray]:
        moved, drift = line[0] * odds + line[1], line - UNCHANGED
        errors = expit(moved) - right
        return log_loss(moved, right) + drift @ drift, np.array([errors @ odds, errors.sum()]) + 2 * drift

    return minimize(loss, UNCHANGED, jac=True, bounds=[(0.1, None), (None, None)]).x
