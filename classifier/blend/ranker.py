"""The trained blend."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, softmax

from classifier.blend.compression import Compressing
from classifier.blend.context import read_context
from classifier.blend.network import Network
from classifier.blend.panel import Panel, Sheet, Signals, take_signals
from classifier.blend.word_weights import WordWeights
from classifier.examples import truth_of
from classifier.features import Batch
from classifier.matrices import Rows, Scores, blocks, pick
from classifier.ranking import Ranking
from classifier.reasons import EXPLAINED, shown, shown_keys
from classifier.storage import Stored

# A best first guess below this is hardly evidence, and without evidence no topic is more likely right than wrong.
FAINT = 0.05
COMMONEST = 0.45


class Verdict:
    """The log-odds of each unit's candidates, as one stage after another corrects those that it can."""

    def __init__(self, sheet: Sheet) -> None:
        self.sheet = sheet
        # Before anything is learned: the higher the best first guess, and the nearer to it, the likelier.
        guess = sheet.signals["whole guess"]
        self.odds = 3 * guess.max(axis=1, keepdims=True) - 1.3 + 6 * _behind(guess)
        self._first_guess = expit(self.odds)
        self._stages: list[tuple[Network, np.ndarray]] = []

    def heed_compression(self, compressing: Compressing, signals: Signals) -> None:
        first, second = compressing.lean
        self._lean(np.arange(len(self.odds)), first, second * signals["compression gap"])

    def heed_meaning(self) -> tuple[Rows, Signals]:
        """Lean towards the embeddings' first guess, and give what the stage that learns from them needs."""
        rows = np.flatnonzero(self.sheet.embedded)
        if len(rows):
            self._lean(rows, 0.7, 3 * _behind(self.sheet.semantic["meaning guess"][rows]))
        return rows, take_signals(self.sheet.semantic, rows)

    def correct(self, network: Network, rows: np.ndarray, odds: Scores) -> None:
        self.odds[rows] = odds
        self._stages.append((network, rows))

    def ranking(self) -> tuple[Ranking, np.ndarray]:
        """Each unit is calibrated by the last stage that saw it. Also gives the order of the candidates."""
        order = np.argsort(-self.odds, axis=1, kind="stable")
        odds = pick(self.odds, order)
        probabilities = expit(odds)
        for network, rows in self._stages:
            probabilities[rows] = network.probabilities(odds[rows])
        # Candidates that all score nothing look like joint winners, so such a unit falls back on how common they are.
        trust = (self._evidence() / FAINT).clip(0, 1)
        common = pick(softmax(self.sheet.signals["examples"], axis=1), order)
        probabilities = trust * probabilities + (1 - trust) * np.minimum(common, COMMONEST)
        again = np.argsort(-probabilities, axis=1, kind="stable")
        order, probabilities = pick(order, again), pick(probabilities, again)
        first_guess = pick(self._first_guess, order)
        return Ranking(pick(self.sheet.columns, order), probabilities, first_guess=first_guess), order

    def _lean(self, rows: Rows, kept: float, added: Scores) -> None:
        """Reorders the candidates, and leaves the odds of the best as they are."""
        odds = self.odds[rows]
        leaning = kept * odds + added
        self.odds[rows] = leaning + (odds.max(axis=1) - leaning.max(axis=1))[:, None]

    def _evidence(self) -> Scores:
        guesses = self.sheet.signals["whole guess"], self.sheet.semantic.get("meaning guess", 0)
        return np.maximum(*guesses).max(axis=1, keepdims=True)


@dataclass(frozen=True)
class Blend(Stored):
    topics: tuple[str, ...]
    panel: Panel
    compressing: Compressing | None
    # Those of "wording", "meaning" and "context" that there were enough decisions to learn.
    stages: dict[str, Network]
    word_weights: WordWeights
    # For each of the panel's examples; empty for those that are never shown.
    keys: list[str]

    def rank(self, batch: Batch) -> Ranking:
        undecided = batch.take(batch.undecided)
        sheet = self.panel.sheet(undecided)
        signals, verdict = sheet.signals, Verdict(sheet)
        if self.compressing:
            signals = signals | self.compressing.signals(undecided.units, sheet.nearest)
            verdict.heed_compression(self.compressing, signals)

        def apply(stage: str, rows: np.ndarray, more: Signals) -> None:
            if len(rows) and (network := self.stages.get(stage)):
                verdict.correct(network, rows, network.odds(take_signals(signals, rows) | more, verdict.odds[rows]))

        apply("wording", np.arange(len(undecided)), {})
        apply("meaning", *verdict.heed_meaning())
        filed = truth_of(batch.units, self.topics)
        apply("context", *read_context(batch.units, filed, sheet.columns, expit(verdict.odds), self.panel.relations))

        ranking, order = verdict.ranking()
        # An example that shares nothing with the unit is no reason; a description, which is never shown, stands in.
        alike = np.stack([signals["nearest"], signals["second nearest"]], axis=-1) > 0
        nearest = pick(np.where(alike, sheet.nearest, 0), order[:, :EXPLAINED, None]).tolist()
        similar = [[shown(self.keys, pair) for pair in row] for row in nearest]
        words = [
            row
            for rows in blocks(len(undecided))
            for row in self.word_weights.heaviest(undecided.take(rows), ranking.columns[rows, :EXPLAINED])
        ]
        return replace(ranking, words=words, similar=similar)

    def updated(self, decided: Batch) -> "Blend":
        return replace(
            self,
            panel=self.panel.updated(decided, truth_of(decided.units, self.topics)),
            compressing=self.compressing and self.compressing.extended(decided.units),
            keys=[*self.keys, *shown_keys(decided)],
        )


def _behind(guess: Scores) -> Scores:
    """How far each candidate is behind the best, as a share of it. Differences between tiny scores mean little."""
    best = guess.max(axis=1, keepdims=True)
    return (guess - best) / (best.clip(0) + 0.05)
