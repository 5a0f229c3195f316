"""Training, and the trained model that gives shortlists."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np

from classifier import storage
from classifier.corpus import CannotTrain, Progress, Shortlist, Suggestion, Topic, Unit
from classifier.examples import Examples, Lesson, describe, truth_of
from classifier.features import Batch, Vocabulary
from classifier.methods import BY_NAME
from classifier.ranking import Ranker

SHORTLIST = 10


@dataclass(frozen=True)
class Model(storage.Stored):
    method: str
    topics: tuple[str, ...]
    vocabulary: Vocabulary
    ranker: Ranker

    def shortlist(self, units: Sequence[Unit]) -> list[Shortlist]:
        """Pass a code's units together and in reading order, since each is read in its context."""
        return self._shortlist(self.vocabulary.read(units)) if units else []

    def save(self, file: BinaryIO) -> None:
        storage.write(self, file)

    @staticmethod
    def load(file: BinaryIO) -> "Model":
        return storage.read(file)

    def _shortlist(self, batch: Batch) -> list[Shortlist]:
        ranking = self.ranker.rank(batch)
        return [
            Shortlist(
                tuple(
                    Suggestion(self.topics[column], round(score, 4), ticked=place == 0 or score >= 0.5)
                    for place, (column, score) in enumerate(zip(columns[:SHORTLIST], scores, strict=False))
                ),
                priority=1 - scores[0],
            )
            for columns, scores in zip(ranking.columns.tolist(), ranking.probabilities.tolist(), strict=True)
        ]


@dataclass(frozen=True)
class Training:
    model: Model
    # For every undecided unit, by its position among the units given.
    shortlists: dict[int, Shortlist]


def train(
    units: Sequence[Unit],
    topics: Sequence[Topic],
    *,
    method: str = "blend",
    seed: int = 0,
    progress: Progress | None = None,
) -> Training:
    """Learn from all units of an index, decided or not, each code's together and in reading order."""
    report = progress or (lambda share: None)
    if method not in BY_NAME:
        raise CannotTrain(f'There is no method "{method}". Choose one of: {", ".join(BY_NAME)}.')
    fileable = [topic for topic in topics if topic.fileable]
    if not fileable:
        raise CannotTrain("Training needs at least one topic to file under. Add or import topics first.")
    keys = tuple(topic.key for topic in fileable)
    vocabulary, read = Vocabulary.fit([*units, *describe(fileable, topics)])
    everything, descriptions = read.take(np.arange(len(units))), read.take(np.arange(len(units), len(read)))
    report(0.2)

    is_decided = np.array([unit.topics is not None for unit in units], bool)
    decided = np.flatnonzero(is_decided)
    batch = everything.take(decided)
    examples = Examples(batch, truth_of(batch.units, keys), fileable, topics, descriptions, seed)
    ranker = BY_NAME[method](Lesson(examples, everything, decided, lambda share: report(0.2 + 0.6 * share)))
    model = Model(method, keys, vocabulary, ranker)

    unfinished = np.flatnonzero(np.isin(everything.codes, everything.codes[~is_decided]))
    shortlists = model._shortlist(everything.take(unfinished)) if len(unfinished) else []
    report(1.0)
    pairs = zip(unfinished.tolist(), shortlists, strict=True)
    return Training(model, {row: shortlist for row, shortlist in pairs if not is_decided[row]})
