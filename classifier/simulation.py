"""Replays known decisions through the desk's cycle of asking, refreshing and training again."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random

from classifier.choices import STRATEGIES
from classifier.corpus import CannotTrain, Progress, Shortlist, Topic, Unit
from classifier.cycle import retrain_due
from classifier.messages import gettext
from classifier.model import Model, train

# The queue's orders that follow the shortlists, each as a key by which the highest is asked first.
BY_SHORTLIST: dict[str, Callable[[Shortlist], float]] = {
    "informative": lambda shortlist: shortlist.priority,
    "confident": lambda shortlist: shortlist.suggestions[0].score,
}
SHARES_OF_CODE = (0, 0.1, 0.2, 0.3, 0.5)
SHARES_OF_BUDGET = (0, 0.1, 0.2, 0.4, 0.7, 1)
SMALLEST_CODE = 10
FEWEST_DECISIONS = 10
# One in this many codes is never asked about, and serves for scoring; in an index of one code, one in this many units.
SCORED_ONE_IN = 5
# The share of a strategy's time that the replay from an empty index takes.
EMPTY_REPLAY_SHARE = 0.8


@dataclass(frozen=True)
class Point:
    """The share of the `scored` units with a right topic first, and among the first three."""

    decisions: int
    hit1: float
    hit3: float
    scored: int


@dataclass(frozen=True)
class Curve:
    strategy: str
    points: tuple[Point, ...]


@dataclass(frozen=True)
class Simulation:
    # Scored on a fifth of the codes, which are never asked about.
    from_empty: tuple[Curve, ...]
    # Scored on what is left of `code`, with all other codes decided. Empty where no code has enough decided units.
    new_code: tuple[Curve, ...]
    code: str | None


def simulate(
    units: Sequence[Unit],
    topics: Sequence[Topic],
    *,
    strategies: Sequence[str] = STRATEGIES,
    budget: int = 500,
    method: str = "blend",
    seed: int = 0,
    progress: Progress | None = None,
) -> Simulation:
    """Learning curves for each strategy. `units` is the whole index, as for `train`."""
    filed = [row for row, unit in enumerate(units) if unit.topics and not unit.support]
    if len(filed) < FEWEST_DECISIONS:
        raise CannotTrain(
            gettext(
                "A simulation replays past decisions. It needs at least 10, and there are {count}.",
                count=len(filed),
            )
        )
    random = Random(seed)
    sizes = Counter(units[row].code for row in filed)
    unseen = set(random.sample(sorted(sizes), max(1, len(sizes) // SCORED_ONE_IN)))
    if len(sizes) > 1:
        scored = {row for row in filed if units[row].code in unseen}
    else:
        scored = set(filed[SCORED_ONE_IN // 2 :: SCORED_ONE_IN])
    budget = min(budget, len(filed) - len(scored))
    stops = sorted({round(share * budget) for share in SHARES_OF_BUDGET})
    large = sorted(code for code, size in sizes.items() if size >= SMALLEST_CODE)
    code = random.choice(large) if large else None

    decided = {row for row, unit in enumerate(units) if unit.topics is not None and not unit.support}
    in_code = {row for row in decided if units[row].code == code}
    empty = Replay.hiding(decided, units, topics, method, seed)
    arrived = Replay.hiding(in_code, units, topics, method, seed) if in_code else None
    report = progress or (lambda share: None)
    from_nothing, for_code = [], []
    for done, strategy in enumerate(strategies):
        points = []
        for point in from_empty(empty.begin(strategy, decided - scored), scored, stops):
            points.append(point)
            report((done + EMPTY_REPLAY_SHARE * len(points) / len(stops)) / len(strategies))
        from_nothing.append(Curve(strategy, tuple(points)))
        if arrived:
            for_code.append(Curve(strategy, tuple(new_code(arrived.begin(strategy, in_code)))))
        report((done + 1) / len(strategies))
    return Simulation(tuple(from_nothing), tuple(for_code), code)


@dataclass
class Replay:
    """An index whose decisions are hidden, and given back as the queue asks for them."""

    answers: Sequence[Unit]
    topics: Sequence[Topic]
    method: str
    seed: int
    units: list[Unit]
    model: Model
    shortlists: dict[int, Shortlist]
    strategy: str = "reading"
    # How many decisions are made before the next refresh arrives.
    step: int = 10
    decisions: int = 0
    # Positions of the units that the queue may still ask about.
    askable: list[int] = field(default_factory=list)
    waiting: list[Unit] = field(default_factory=list)

    @classmethod
    def hiding(
        cls,
        hidden: Collection[int],
        answers: Sequence[Unit],
        topics: Sequence[Topic],
        method: str = "blend",
        seed: int = 0,
    ) -> "Replay":
        units = [replace(unit, topics=None) if row in hidden else unit for row, unit in enumerate(answers)]
        training = train(units, topics, method=method, seed=seed)
        return cls(answers, topics, method, seed, units, training.model, training.shortlists)

    def begin(self, strategy: str, askable: Collection[int]) -> "Replay":
        """A copy that asks in this order, so that strategies share their first training."""
        order = sorted(askable)
        if strategy == "random":
            Random(self.seed).shuffle(order)
        return replace(self, strategy=strategy, askable=order, units=list(self.units), waiting=list(self.waiting))

    def retrain(self) -> None:
        training = train(self.units, self.topics, method=self.method, seed=self.seed)
        self.model, self.shortlists, self.waiting = training.model, training.shortlists, []

    def decide_until(self, decisions: int) -> None:
        key = BY_SHORTLIST.get(self.strategy)
        while self.decisions < decisions and self.askable:
            count = decisions - self.decisions
            # An order that ignores the shortlists needs none of the training in between.
            if key:
                self.askable.sort(key=lambda row: -key(self.shortlists[row]))
                count = min(count, self.step)
            asked, self.askable = self.askable[:count], self.askable[count:]
            for row in asked:
                self.units[row] = self.answers[row]
                self.waiting.append(self.answers[row])
            self.decisions += len(asked)
            self._learn({self.units[row].code for row in asked})

    def _learn(self, codes: set[str]) -> None:
        learned = sum(unit.topics is not None for unit in self.units) - len(self.waiting)
        if retrain_due(units=len(self.units), learned=learned, waiting=len(self.waiting)):
            self.retrain()
            return
        rows = [row for row, unit in enumerate(self.units) if unit.code in codes]
        refreshed = self.model.refresh([self.units[row] for row in rows], self.waiting)
        self.shortlists = self.shortlists | {rows[at]: shortlist for at, shortlist in refreshed.items()}

    def measure(self, rows: Sequence[int]) -> Point:
        hit1, hit3 = (_hit(self.answers, self.shortlists, rows, depth) for depth in (1, 3))
        return Point(self.decisions, hit1, hit3, len(rows))


def from_empty(replay: Replay, scored: Collection[int], stops: Sequence[int]) -> Iterator[Point]:
    """Accuracy on the `scored` units after each number of decisions about the others."""
    for stop in stops:
        replay.decide_until(stop)
        # A refresh reaches only the codes that were asked about.
        if replay.waiting:
            replay.retrain()
        yield replay.measure(sorted(scored))


def new_code(replay: Replay) -> Iterator[Point]:
    """Accuracy on the rest of the askable units after each share of them is decided."""
    for stop in sorted({round(share * len(replay.askable)) for share in SHARES_OF_CODE}):
        replay.decide_until(stop)
        yield replay.measure([row for row in replay.askable if replay.answers[row].topics])


def _hit(answers: Sequence[Unit], shortlists: Mapping[int, Shortlist], rows: Sequence[int], depth: int) -> float:
    hits = (
        any(one.topic in (answers[row].topics or ()) for one in shortlists[row].suggestions[:depth]) for row in rows
    )
    return sum(hits) / max(len(rows), 1)
