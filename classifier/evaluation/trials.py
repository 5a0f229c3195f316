"""Methods and ways of using them, measured side by side on the same decisions."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from classifier.choices import FOLDS, Compression, Trial
from classifier.corpus import CannotTrain, Progress, Topic, Unit
from classifier.evaluation.figures import Case, Estimate, Figures, cases_of, gain, measure
from classifier.evaluation.folds import cross_validate, decided_rows, split, trained_by
from classifier.evaluation.references import in_two_phases, neighbours, with_neighbours_text
from classifier.messages import gettext


@dataclass(frozen=True)
class Gap:
    """How much better a trial did than the one at position `against`."""

    against: int
    hit1: Estimate
    hit3: Estimate


@dataclass(frozen=True)
class Outcome:
    trial: Trial
    figures: Figures
    gap: Gap | None
    seconds: float


@dataclass(frozen=True)
class Evaluation:
    decided: int
    # With one code, every trial's folds are random.
    codes: int
    # The decided units that cite another unit or are cited by one.
    linked: int
    outcomes: list[Outcome]


def evaluate(
    units: Sequence[Unit],
    topics: Sequence[Topic],
    trials: Sequence[Trial],
    *,
    links: Sequence[tuple[int, int]] = (),
    compression: Compression | None = None,
    folds: int = FOLDS,
    seed: int = 0,
    progress: Progress = lambda share: None,
) -> Evaluation:
    """Each trial is compared with the first of its method, and that one with the first of all."""
    rows = decided_rows(units)
    fileable = {topic.key for topic in topics if topic.fileable}
    if (filed := sum(not fileable.isdisjoint(units[row].topics or ()) for row in rows)) < 2:
        raise CannotTrain(
            gettext(
                "An evaluation checks suggestions against past decisions. It needs at least 2, and the index has "
                "{count}. Decide some articles or import filed ones first.",
                count=filed,
            )
        )
    results: list[list[Case]] = []
    outcomes = []
    for done, trial in enumerate(trials):
        start = time.perf_counter()
        read = units if trial.titles else [replace(unit, heading="", chapters=(), code_title="") for unit in units]
        shortlister = trained_by(trial.method, topics, compression, seed)
        if trial.references:
            borrowed, direction = trial.references.split("-")
            near = neighbours(links, direction)
            if borrowed == "text":
                read = with_neighbours_text(read, near)
            else:
                shortlister = in_two_phases(shortlister, near, topics)
        held = split(units, by_code=trial.by_code, folds=folds, seed=seed)
        shortlists = cross_validate(read, held, shortlister, _part_of(progress, done, len(trials)))
        results.append(cases := cases_of(units, shortlists, topics))
        against = next((at for at, other in enumerate(trials[:done]) if other.method == trial.method), 0)
        gap = Gap(against, gain(cases, results[against], 1), gain(cases, results[against], 3)) if done else None
        outcomes.append(Outcome(trial, measure(cases, topics), gap, time.perf_counter() - start))
    linked = len(neighbours(links, "both").keys() & rows)
    return Evaluation(len(rows), len({units[row].code for row in rows}), linked, outcomes)


def _part_of(progress: Progress, done: int, parts: int) -> Progress:
    return lambda share: progress((done + share) / parts)
