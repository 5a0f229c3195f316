"""Training the blend. The ranker learns from scores that were given without the unit's own decision."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from classifier.blend.compression import Compressing
from classifier.blend.context import read_context
from classifier.blend.network import Network, fit_network, log_loss
from classifier.blend.panel import Panel, Sheet, Signals, fit_panels, join_signals, take_signals
from classifier.blend.ranker import Blend, Verdict
from classifier.blend.word_weights import WordWeights
from classifier.corpus import Unit
from classifier.examples import Examples, Lesson, truth_of
from classifier.matrices import Rows
from classifier.ranking import Learned, Ranking
from classifier.reasons import shown_keys

FOLDS = 10
# The ranker gains nothing from more held-out units than this.
ENOUGH = 5000
# Fewer than these cannot teach a stage anything.
FEWEST = {"wording": 8, "meaning": 8, "context": 40}
# Compression is tried on a sample, and kept if it lowers the loss by this share. On a smaller index it costs nothing.
COMPRESSION_TRIAL = 400
COMPRESSION_GAIN = 0.01


def fit_blend(lesson: Lesson) -> Learned:
    examples = lesson.examples
    topics = tuple(topic.key for topic in examples.topics)
    memory = examples.descriptions.followed_by(examples.batch)
    folds = _folds(examples)
    panel, *blind = fit_panels(lesson, memory, [np.arange(0), *(len(topics) + fold for fold in folds)])
    lesson.progress(0.4)
    blend = Blend(
        topics, panel, None, {}, WordWeights.of(panel.views["whole"], memory, lesson.vocabulary), shown_keys(memory)
    )
    if not folds:
        return Learned(blend)

    rehearsal = Rehearsal(lesson, folds, blind)
    lesson.progress(0.7)
    compressing = Compressing.of(memory.units)
    if rehearsal.gains_from(compressing):
        blend = replace(blend, compressing=rehearsal.take_in(compressing))
    rehearsal.learn("wording", np.arange(len(rehearsal.units)), {})
    rehearsal.learn("meaning", *rehearsal.verdict.heed_meaning())
    lesson.progress(0.85)
    rehearsal.learn("context", *rehearsal.context())
    return Learned(replace(blend, stages=rehearsal.stages), rehearsal.held_out())


def _folds(examples: Examples) -> list[Rows]:
    """Most codes are held out whole, as a new code comes. Some are held out in two parts, as one that is under way."""
    rows = np.flatnonzero([not unit.support for unit in examples.batch.units])
    if len(rows) < FEWEST["wording"]:
        return []
    random = np.random.default_rng(examples.seed)
    count = max(FOLDS, len(rows) // ENOUGH)
    codes = np.unique(examples.batch.codes[rows], return_inverse=True)[1]
    sizes = np.bincount(codes)
    turn = random.permutation(len(sizes))[codes]
    fold = turn.copy()
    fold[(turn % 3 == 2) & (sizes[codes] > 1) & (random.random(len(rows)) < 0.25)] += 1
    # Hiding a code that is most of the index would leave scorers far weaker than the real ones.
    dominant = sizes[codes] > len(rows) / 3
    fold[dominant] += random.integers(4, size=dominant.sum())
    folds = [rows[fold % count == number] for number in np.unique(fold % count)]
    return folds[: 1 + np.searchsorted(np.cumsum([len(fold) for fold in folds]), ENOUGH)]


class Rehearsal:
    """Each fold's codes, scored by a panel that does not know the fold's decisions."""

    def __init__(self, lesson: Lesson, folds: Sequence[Rows], panels: Sequence[Panel]) -> None:
        self.examples, everything = lesson.examples, lesson.everything
        # For each fold, the units of its codes, with the fold's decisions hidden.
        self.scenes: list[list[Unit]] = []
        self.relations = [panel.relations for panel in panels]
        sheets, scored, examples = [], [], []
        for fold, panel in zip(folds, panels, strict=True):
            hidden = dict(zip(lesson.decided[fold].tolist(), fold.tolist(), strict=True))
            rows = np.flatnonzero(np.isin(everything.codes, everything.codes[list(hidden)])).tolist()
            scene = [
                replace(everything.units[row], topics=None) if row in hidden else everything.units[row] for row in rows
            ]
            undecided = [row for row, unit in zip(rows, scene, strict=True) if unit.topics is None]
            self.scenes.append(scene)
            sheets.append(panel.sheet(everything.take(np.array(undecided))))
            scored += undecided
            examples += [hidden.get(row, -1) for row in undecided]
        self.sheet = Sheet.join(sheets)
        self.units = [everything.units[row] for row in scored]
        # Which example each scored unit is, or -1 for one that is scored only as context.
        self.example = np.array(examples)
        self.right = self.examples.truth[self.example[:, None], self.sheet.columns].toarray()
        self.signals = dict(self.sheet.signals)
        self.verdict = Verdict(self.sheet)
        self.stages: dict[str, Network] = {}

    def learn(self, stage: str, rows: Rows, more: Signals) -> None:
        known = self.example[rows] >= 0
        if known.sum() < FEWEST[stage]:
            return
        signals, odds = take_signals(self.signals, rows) | more, self.verdict.odds[rows]
        right = self.right[rows[known]]
        network, odds[known] = fit_network(take_signals(signals, known), odds[known], right, self.examples.seed)
        odds[~known] = network.odds(take_signals(signals, ~known), odds[~known])
        self.stages[stage] = network
        self.verdict.correct(network, rows, odds)

    def gains_from(self, compressing: Compressing) -> bool:
        rows = np.flatnonzero(self.example >= 0)
        if len(rows) <= COMPRESSION_TRIAL:
            return True
        rows = np.random.default_rng(self.examples.seed).choice(rows, COMPRESSION_TRIAL, replace=False)
        plain, odds, right = take_signals(self.signals, rows), self.verdict.odds[rows], self.right[rows]
        more = compressing.signals([self.units[row] for row in rows], self.sheet.nearest[rows])
        before, after = (
            log_loss(fit_network(signals, odds, right, self.examples.seed)[1], right)
            for signals in (plain, plain | more)
        )
        return after < (1 - COMPRESSION_GAIN) * before

    def take_in(self, compressing: Compressing) -> Compressing:
        signals, known = compressing.signals(self.units, self.sheet.nearest), self.example >= 0
        compressing = compressing.leaning(self.verdict.odds[known], take_signals(signals, known), self.right[known])
        self.signals |= signals
        self.verdict.heed_compression(compressing, signals)
        return compressing

    def context(self) -> tuple[Rows, Signals]:
        topics = [topic.key for topic in self.examples.topics]
        start, places, parts = 0, [], []
        for scene, relations in zip(self.scenes, self.relations, strict=True):
            own = slice(start, start + sum(unit.topics is None for unit in scene))
            chances = expit(self.verdict.odds[own])
            rows, signals = read_context(scene, truth_of(scene, topics), self.sheet.columns[own], chances, relations)
            places.append(start + rows)
            parts += [signals] if len(rows) else []
            start = own.stop
        return np.concatenate(places), join_signals(parts) if parts else {}

    def held_out(self) -> tuple[Rows, Ranking]:
        ranking, known = self.verdict.ranking()[0], self.example >= 0
        return self.example[known], Ranking(ranking.columns[known], ranking.probabilities[known])
