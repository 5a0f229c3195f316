"""Training, and the trained model that gives shortlists."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import BinaryIO

import numpy as np
from scipy.sparse import csr_array

from classifier import storage
from classifier.choices import Compression
from classifier.corpus import CannotTrain, Progress, Shortlist, Suggestion, Topic, Unit
from classifier.examples import Examples, Lesson, describe, truth_of
from classifier.features import Batch, Vocabulary
from classifier.matrices import Scores
from classifier.methods import BY_NAME
from classifier.priority import priorities
from classifier.ranking import Ranker, Ranking
from classifier.ticks import find_companions, ticks

SHORTLIST = 10


@dataclass(frozen=True)
class Model(storage.Stored):
    """Never changes, so threads can share it."""

    method: str
    topics: tuple[str, ...]
    vocabulary: Vocabulary
    ranker: Ranker
    # The number of decided units in each topic.
    examples: Scores
    companions: csr_array

    def shortlist(self, units: Sequence[Unit]) -> list[Shortlist]:
        """Any decisions on the units are ignored. Pass a code's units together and in reading order."""
        return list(self.refresh([replace(unit, topics=None) for unit in units]).values())

    def refresh(self, units: Sequence[Unit], recent: Sequence[Unit] = ()) -> dict[int, Shortlist]:
        """Shortlists for the undecided `units`, by position, in the light of the decided ones around them.

        `recent` holds the units of any code that were decided since training. The model learns from them first.
        """
        model = self
        if decided := [unit for unit in recent if unit.topics is not None]:
            examples = self.examples + truth_of(decided, self.topics).sum(axis=0)
            model = replace(self, ranker=self.ranker.updated(self.vocabulary.read(decided)), examples=examples)
        return model._shortlist_undecided(self.vocabulary.read(units))

    def save(self, file: BinaryIO) -> None:
        storage.write(self, file)

    @staticmethod
    def load(file: BinaryIO) -> "Model":
        return storage.read(file)

    def _shortlist_undecided(self, batch: Batch) -> dict[int, Shortlist]:
        if not len(batch.undecided):
            return {}
        return dict(zip(batch.undecided.tolist(), self._shortlists(self.ranker.rank(batch)), strict=True))

    def _shortlists(self, ranking: Ranking) -> list[Shortlist]:
        rows = zip_longest(
            np.array(self.topics, object)[ranking.columns[:, :SHORTLIST]].tolist(),
            ranking.probabilities[:, :SHORTLIST].astype(float).round(4).tolist(),
            ticks(ranking, self.companions)[:, :SHORTLIST].tolist(),
            ranking.words,
            ranking.similar,
            fillvalue=(),
        )
        return [
            Shortlist(tuple(Suggestion(*fields) for fields in zip_longest(*row, fillvalue=())), priority)
            for row, priority in zip(rows, priorities(ranking, self.examples).tolist(), strict=True)
        ]


@dataclass(frozen=True)
class Training:
    """Shortlists are keyed by the unit's position among those given."""

    model: Model
    # For every undecided unit.
    shortlists: dict[int, Shortlist]
    # For decided units, as ranked without their own decision; a sample of them where that is costly. No reasons.
    held_out: dict[int, Shortlist]


def train(
    units: Sequence[Unit],
    topics: Sequence[Topic],
    *,
    method: str = "blend",
    seed: int = 0,
    compression: Compression | None = None,
    wanted: Collection[int] | None = None,
    progress: Progress | None = None,
) -> Training:
    """Learn from all units of an index, decided or not, each code's together and in reading order.

    With `wanted`, only the codes of the units at those positions get shortlists.
    """
    report = progress or (lambda share: None)
    if method not in BY_NAME:
        raise CannotTrain(f'There is no method "{method}". Choose one of: {", ".join(BY_NAME)}.')
    fileable = [topic for topic in topics if topic.fileable]
    if not fileable:
        raise CannotTrain("Training needs at least one topic to file under. Add or import topics first.")
    keys = tuple(topic.key for topic in fileable)
    vocabulary, everything = Vocabulary.fit([*units, *describe(fileable, topics)])
    descriptions = everything.take(np.arange(len(units), len(everything)))
    everything = everything.take(np.arange(len(units)))
    report(0.15)

    decided = np.flatnonzero([unit.topics is not None for unit in units])
    batch = everything.take(decided)
    truth = truth_of(batch.units, keys)
    examples = Examples(batch, truth, fileable, topics, descriptions, seed, compression or Compression())
    lesson = Lesson(examples, everything, decided, vocabulary, lambda share: report(0.15 + 0.65 * share))
    learned = BY_NAME[method](lesson)
    model = Model(method, keys, vocabulary, learned.ranker, truth.sum(axis=0), find_companions(truth))

    held_out = {}
    if learned.held_out:
        rows, ranking = learned.held_out
        held_out = dict(zip(decided[rows].tolist(), model._shortlists(ranking), strict=True))
    asked = everything.undecided if wanted is None else np.fromiter(wanted, np.intp)
    rows = np.flatnonzero(np.isin(everything.codes, everything.codes[asked]))
    shortlists = {int(rows[at]): one for at, one in model._shortlist_undecided(everything.take(rows)).items()}
    report(1.0)
    return Training(model, shortlists, held_out)
