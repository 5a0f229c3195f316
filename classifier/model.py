"""Training, and the trained model that gives shortlists."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import BinaryIO

import numpy as np

from classifier import storage
from classifier.blend.ranker import Blend
from classifier.choices import TICKED_FROM, Compression
from classifier.corpus import CannotTrain, Progress, Shortlist, Suggestion, Topic, Unit
from classifier.examples import Examples, TrainingSet, describe, truth_of
from classifier.features import Vocabulary
from classifier.matrices import Rows, one_blas_thread
from classifier.messages import gettext
from classifier.methods import BY_NAME
from classifier.priority import TopicDemand
from classifier.ranking import Ranker, Ranking

SHORTLIST = 10


@dataclass(frozen=True)
class Model(storage.Stored):
    """Never changes, so threads can share it."""

    method: str
    topics: tuple[str, ...]
    vocabulary: Vocabulary
    ranker: Ranker
    demand: TopicDemand

    @property
    def compares_meaning(self) -> bool:
        """False if too few of the embeddings had been computed when it was trained."""
        return isinstance(self.ranker, Blend) and "embedding" in self.ranker.scorers.views

    def shortlist(self, units: Sequence[Unit]) -> list[Shortlist]:
        """Any decisions on the units are ignored. Pass a code's units together and in reading order."""
        return list(self.refresh([replace(unit, topics=None) for unit in units]).values())

    @one_blas_thread()
    def refresh(self, units: Sequence[Unit], recent: Sequence[Unit] = ()) -> dict[int, Shortlist]:
        """Shortlists for the undecided `units`, by position, in the light of the decided ones around them.

        `recent` holds the units of any code that were decided since training. The model learns from them first,
        which is quick for up to a few hundred.
        """
        model = self
        if decided := [unit for unit in recent if unit.topics is not None]:
            demand = self.demand.after(truth_of(decided, self.topics).sum(axis=0))
            model = replace(self, ranker=self.ranker.updated(self.vocabulary.read(decided)), demand=demand)
        batch = self.vocabulary.read(units)
        return model._shortlists(batch.undecided, model.ranker.rank(batch)) if len(batch.undecided) else {}

    def save(self, file: BinaryIO) -> None:
        storage.write(self, file)

    @staticmethod
    def load(file: BinaryIO) -> "Model":
        return storage.read(file)

    def _shortlists(self, positions: Rows, ranking: Ranking) -> dict[int, Shortlist]:
        rows: Iterable[tuple] = zip_longest(
            np.array(self.topics, object)[ranking.columns[:, :SHORTLIST]].tolist(),
            ranking.probabilities[:, :SHORTLIST].astype(float).round(4).tolist(),
            (ranking.probabilities[:, :SHORTLIST] >= TICKED_FROM).tolist(),
            ranking.words,
            ranking.similar,
            fillvalue=(),
        )
        priorities = self.demand.priorities(ranking).tolist()
        return {
            position: Shortlist(tuple(Suggestion(*fields) for fields in zip_longest(*row, fillvalue=())), priority)
            for position, row, priority in zip(positions.tolist(), rows, priorities, strict=True)
        }


@dataclass(frozen=True)
class Training:
    """Shortlists are keyed by the unit's position among those given."""

    model: Model
    # For every undecided unit.
    shortlists: dict[int, Shortlist]
    # For decided units, as ranked without their own decision; a sample of them where that is costly. No reasons.
    held_out: dict[int, Shortlist]


@one_blas_thread()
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
        raise CannotTrain(gettext("Training needs at least one topic to file under. Add or import topics first."))
    keys = tuple(topic.key for topic in fileable)
    vocabulary, everything = Vocabulary.fit([*units, *describe(fileable, topics)])
    descriptions = everything.take(np.arange(len(units), len(everything)))
    everything = everything.take(np.arange(len(units)))
    report(0.15)

    decided = np.flatnonzero([unit.topics is not None for unit in units])
    batch = everything.take(decided)
    truth = truth_of(batch.units, keys)
    examples = Examples(batch, truth, fileable, topics, descriptions, seed, compression or Compression())
    training_set = TrainingSet(examples, everything, decided, vocabulary, lambda share: report(0.15 + 0.65 * share))
    learned = BY_NAME[method](training_set)

    asked = everything.undecided if wanted is None else np.fromiter(wanted, np.intp)
    rows = np.flatnonzero(np.isin(everything.codes, everything.codes[asked]))
    unfinished = everything.take(rows)
    ranking = learned.ranker.rank(unfinished) if len(unfinished.undecided) else None
    model = Model(method, keys, vocabulary, learned.ranker, TopicDemand.of(truth.sum(axis=0), ranking))
    shortlists = model._shortlists(rows[unfinished.undecided], ranking) if ranking else {}
    held_out = model._shortlists(decided[learned.held_out[0]], learned.held_out[1]) if learned.held_out else {}
    report(1.0)
    return Training(model, shortlists, held_out)
