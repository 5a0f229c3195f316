"""The blend's scorers together: they choose each unit's candidate topics and say what they see in them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array, eye_array, vstack

from classifier.blend import shards
from classifier.blend.digest import Digest, digests
from classifier.blend.keywords import Keywords
from classifier.blend.relations import Relations
from classifier.blend.spaces import MeaningSpace, Space, TermSpace, ThemeSpace
from classifier.blend.themes import Themes
from classifier.blend.view import View, fit_views, without
from classifier.examples import Lesson
from classifier.features import Batch, wording
from classifier.matrices import Rows, Scores, best_columns, blocks, pick
from classifier.storage import Stored

CANDIDATES = 20
FIELDS = {
    "whole": {"words": 0.65, "pairs": 0.7, "letters": 0.5, "heading": 0.35, "heading-letters": 0.35, "titles": 0.35},
    "headings": {"heading": 0.55, "heading-letters": 0.7, "titles": 0.6},
    "letters": {"letters": 1.0},
}
# Chooses the candidates, and ranks them until there are decisions to learn from.
FIRST_GUESS = {"ridge": 1.0, "centroid": 0.4, "description": 0.25}
# The themes' share of it before the first decision, and the decisions that halve it as the ranker takes over.
THEMES_SAY = 0.3
THEMES_HALF_LIFE = 100
# Above this many examples, comparing a unit with each would take over a millisecond.
MOST_COMPARED = 7000
# The further views, and the sizes above which they cost more than they add to the whole.
MOST_EXAMPLES = {"letters": 2000, "headings": MOST_COMPARED, "themes": MOST_COMPARED}
LEAST_EMBEDDED = 0.5

# By name, a row a unit and a column a candidate.
Signals = dict[str, Scores]


@dataclass(frozen=True)
class Sheet:
    """What the scorers say about each unit's candidates."""

    columns: Rows
    # For each candidate, its two examples that are most like the unit; its description stands in for a missing one.
    nearest: Rows
    signals: Signals
    # Kept apart, because a unit may not have its embedding yet.
    semantic: Signals
    embedded: np.ndarray

    @classmethod
    def join(cls, sheets: Sequence["Sheet"]) -> "Sheet":
        return cls(
            np.concatenate([sheet.columns for sheet in sheets]),
            np.concatenate([sheet.nearest for sheet in sheets]),
            join_signals([sheet.signals for sheet in sheets]),
            join_signals([sheet.semantic for sheet in sheets]),
            np.concatenate([sheet.embedded for sheet in sheets]),
        )


@dataclass(frozen=True)
class Panel(Stored):
    views: dict[str, View | Digest]
    keywords: Keywords
    relations: Relations
    # A row an example: first the descriptions, then the decided units.
    truth: csr_array

    def sheet(self, batch: Batch) -> Sheet:
        return Sheet.join([self._sheet(batch.take(rows)) for rows in blocks(len(batch), 512)])

    def updated(self, batch: Batch, truth: csr_array) -> "Panel":
        views = {name: view.updated(batch, truth) for name, view in self.views.items()}
        return replace(self, views=views, truth=vstack([self.truth, truth], format="csr"))

    def _sheet(self, batch: Batch) -> Sheet:
        readings = {name: view.read(batch) for name, view in self.views.items()}
        scores = {name: reading.scores for name, reading in readings.items()}
        for view in scores.values():
            view["guess"] = np.asarray(sum(weight * view[name] for name, weight in FIRST_GUESS.items()))
        if "themes" in scores:
            decisions = self.truth.shape[0] - self.truth.shape[1]
            say = THEMES_SAY / (1 + decisions / THEMES_HALF_LIFE)
            scores["whole"]["guess"] += say * (scores["themes"]["ridge"] - scores["whole"]["guess"])
        meaning = scores.pop("meaning", {})
        examples = self._examples
        # The number of examples only settles ties, as for an empty text.
        columns = best_columns(scores["whole"]["guess"] + meaning.get("guess", 0) / 2 + 1e-6 * examples, CANDIDATES)
        nearest, likeness = readings["whole"].nearest(columns)

        tables = {f"{view} {name}": table for view in scores for name, table in scores[view].items()}
        tables |= self.keywords.scores(batch) | self.relations.scores(scores["whole"]["ridge"])
        signals = {name: pick(table, columns) for name, table in tables.items()}
        signals |= {"nearest": likeness[..., 0], "second nearest": likeness[..., 1]}
        lengths = np.log([[len(wording(unit)) + 1] for unit in batch.units])
        sizes = {
            "examples": examples[columns],
            "breadth": np.log(self.relations.breadth)[columns],
            "length": np.tile(lengths, columns.shape[1]),
        }

        semantic = {f"meaning {name}": pick(table, columns) for name, table in meaning.items()}
        embedded = readings["meaning"].recognised if meaning else np.zeros(len(batch), bool)
        return Sheet(columns, nearest, with_gaps(signals) | sizes, with_gaps(semantic), embedded)

    @cached_property
    def _examples(self) -> Scores:
        return np.log(self.truth.sum(axis=0), dtype=np.float32)


def fit_panels(lesson: Lesson, memory: Batch, hide: Sequence[Rows]) -> list[Panel]:
    """A panel for each set of rows of `memory` to hide. `memory` is the descriptions followed by the examples."""
    examples = lesson.examples
    truth = vstack([eye_array(len(examples.topics), dtype=np.float32), examples.truth], format="csr")
    plan = shards.plan(memory, truth, examples.topics, examples.seed)
    exact = {
        name: fit_views(space.extended(memory), truth, plan, hide) for name, space in _spaces(lesson, memory).items()
    }
    views: dict[str, Sequence[View | Digest]] = dict(exact)
    if len(examples) > MOST_COMPARED:
        views["whole"] = digests(exact.pop("whole"), memory, FIELDS["whole"])

    truths = [without(truth, hidden) for hidden in hide]
    keywords = Keywords.fit(truths, memory, examples.descriptions, lesson.vocabulary)
    relations = Relations.fit(
        [known[len(examples.topics) :] for known in truths], examples.topics, examples.descriptions
    )
    return [
        Panel({name: fitted[at] for name, fitted in views.items()}, keywords[at], relations[at], known)
        for at, known in enumerate(truths)
    ]


def _spaces(lesson: Lesson, memory: Batch) -> dict[str, Space]:
    examples = lesson.examples
    names = [name for name, most in MOST_EXAMPLES.items() if len(examples) <= most]
    spaces: dict[str, Space] = {name: TermSpace(FIELDS[name]) for name in FIELDS if name == "whole" or name in names}
    if "themes" in names and (themes := Themes.learn(lesson)):
        spaces["themes"] = ThemeSpace.around(memory, themes)
    if np.mean([bool(unit.embedding) for unit in examples.batch.units or memory.units]) >= LEAST_EMBEDDED:
        spaces["meaning"] = MeaningSpace.around(memory)
    return spaces


def with_gaps(signals: Signals) -> Signals:
    """Each signal also as its distance behind the unit's best candidate."""
    return signals | {f"{name} gap": table - table.max(axis=1, keepdims=True) for name, table in signals.items()}


def join_signals(parts: Sequence[Signals]) -> Signals:
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def take_signals(signals: Signals, rows: np.ndarray) -> Signals:
    return {name: table[rows] for name, table in signals.items()}
