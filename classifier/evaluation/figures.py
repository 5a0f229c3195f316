"""Figures from shortlists and the decisions that they should have matched."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import sqrt
from statistics import fmean

from classifier.corpus import Shortlist, Topic, Unit
from classifier.precision import Z_INTERVAL, wilson_interval

# With fewer codes, their spread says too little, and units are taken as independent.
ENOUGH_CODES = 5
CALIBRATION_BINS = 10
WORD_COUNTS = (0, 25, 50, 100, 200, 500, 2_000)


@dataclass(frozen=True)
class Case:
    unit: Unit
    right: frozenset[str]
    shortlist: Shortlist

    @property
    def ranked(self) -> list[str]:
        return [suggestion.topic for suggestion in self.shortlist.suggestions]

    @property
    def ticked(self) -> set[str]:
        return {suggestion.topic for suggestion in self.shortlist.suggestions if suggestion.ticked}

    def hit(self, first: int) -> bool:
        return not self.right.isdisjoint(self.ranked[:first])


@dataclass(frozen=True)
class Estimate:
    """With its 95% confidence interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class CalibrationBin:
    units: int
    stated: float
    right: float


@dataclass(frozen=True)
class DepthFigures:
    depth: int
    topics: int
    hit1: Estimate
    hit3: Estimate


@dataclass(frozen=True)
class LengthFigures:
    from_words: int
    below_words: int | None
    units: int
    hit1: Estimate
    hit3: Estimate


@dataclass(frozen=True)
class TopicFigures:
    topic: str
    units: int
    # The share of its units that have it among the first three.
    shortlisted: float
    precision: float | None
    recall: float
    # What most often came first when this topic's unit got a wrong one.
    taken_for: str | None


@dataclass(frozen=True)
class Figures:
    # Units with a topic. Those decided as having none count only in precision and calibration.
    units: int
    hit1: Estimate
    hit3: Estimate
    hit5: Estimate
    # Of the topics that come ticked.
    precision: float
    recall: float
    f1: float
    # Of the first suggestion.
    calibration_error: float
    calibration: list[CalibrationBin]
    by_depth: list[DepthFigures]
    by_length: list[LengthFigures]
    by_topic: list[TopicFigures]


def cases_of(units: Sequence[Unit], shortlists: Mapping[int, Shortlist], topics: Sequence[Topic]) -> list[Case]:
    """A unit that is filed only under topics now closed to filing has no right answer, and is left out."""
    fileable = {topic.key for topic in topics if topic.fileable}
    cases = (
        Case(units[row], (units[row].topics or frozenset()) & fileable, found) for row, found in shortlists.items()
    )
    return [case for case in cases if case.right or not case.unit.topics]


def measure(cases: Sequence[Case], topics: Sequence[Topic]) -> Figures:
    """At least one case must have a topic."""
    filed = [case for case in cases if case.right]
    agreed = sum(len(case.ticked & case.right) for case in cases)
    ticked, right = sum(len(case.ticked) for case in cases), sum(len(case.right) for case in cases)
    bins = calibration(cases)
    return Figures(
        units=len(filed),
        hit1=hit_rate(filed, 1),
        hit3=hit_rate(filed, 3),
        hit5=hit_rate(filed, 5),
        precision=agreed / max(ticked, 1),
        recall=agreed / right,
        f1=2 * agreed / (ticked + right),
        calibration_error=sum(found.units * abs(found.stated - found.right) for found in bins) / len(cases),
        calibration=bins,
        by_depth=_by_depth(filed, topics),
        by_length=_by_length(filed),
        by_topic=_by_topic(cases),
    )


def hit_rate(cases: Sequence[Case], first: int) -> Estimate:
    return share(cases, [case.hit(first) for case in cases])


def share(cases: Sequence[Case], hits: Sequence[bool]) -> Estimate:
    """Wilson's interval, widened as far as the units of one code succeed or fail together."""
    rate, size = fmean(hits), float(len(hits))
    if variance := _variance_of_mean(cases, hits):
        size = min(size, rate * (1 - rate) / variance)
    return Estimate(rate, *wilson_interval(rate * size, size))


def gain(cases: Sequence[Case], over: Sequence[Case], first: int) -> Estimate:
    """The difference in hit rate on the same units, which is known far more closely than either rate."""
    pairs = [(case, case.hit(first) - other.hit(first)) for case, other in zip(cases, over, strict=True) if case.right]
    differences = [difference for _, difference in pairs]
    mean, reach = fmean(differences), Z_INTERVAL * sqrt(_variance_of_mean([case for case, _ in pairs], differences))
    return Estimate(mean, max(mean - reach, -1), min(mean + reach, 1))


def calibration(cases: Sequence[Case]) -> list[CalibrationBin]:
    bins = defaultdict(list)
    for case in cases:
        stated = case.shortlist.suggestions[0].score
        bins[min(int(stated * CALIBRATION_BINS), CALIBRATION_BINS - 1)].append((stated, case.hit(1)))
    return [CalibrationBin(len(bins[at]), *map(fmean, zip(*bins[at], strict=True))) for at in sorted(bins)]


def _variance_of_mean(cases: Sequence[Case], values: Sequence[float]) -> float:
    mean, by_code = fmean(values), len({case.unit.code for case in cases}) >= ENOUGH_CODES
    residuals: defaultdict[object, float] = defaultdict(float)
    for at, (case, value) in enumerate(zip(cases, values, strict=True)):
        residuals[case.unit.code if by_code else at] += value - mean
    groups = len(residuals)
    return sum(residual**2 for residual in residuals.values()) / len(values) ** 2 * groups / max(groups - 1, 1)


def _by_depth(cases: Sequence[Case], topics: Sequence[Topic]) -> list[DepthFigures]:
    """As if the tree ended at each depth: a suggestion is right if it shares its branch with a right topic."""
    above = {topic.key: topic.parent for topic in topics}
    lines = {}
    for topic in topics:
        line = [topic.key]
        while (parent := above[line[-1]]) in above:
            line.append(str(parent))
        lines[topic.key] = line[::-1]
    found = []
    for depth in range(1, max(len(lines[key]) for case in cases for key in case.right) + 1):
        branch = {key: line[:depth][-1] for key, line in lines.items()}
        hits: dict[int, list[bool]] = {1: [], 3: []}
        for case in cases:
            ranked = list(dict.fromkeys(branch[key] for key in case.ranked))
            for first, seen in hits.items():
                seen.append(any(branch[key] in ranked[:first] for key in case.right))
        branches = len({branch[topic.key] for topic in topics if topic.fileable})
        found.append(DepthFigures(depth, branches, share(cases, hits[1]), share(cases, hits[3])))
    return found


def _by_length(cases: Sequence[Case]) -> list[LengthFigures]:
    lengths = [len(case.unit.text.split(maxsplit=WORD_COUNTS[-1])) for case in cases]
    found = []
    for low, high in zip(WORD_COUNTS, [*WORD_COUNTS[1:], None], strict=True):
        fits = (low <= words and (high is None or words < high) for words in lengths)
        if some := [case for case, fitting in zip(cases, fits, strict=True) if fitting]:
            found.append(LengthFigures(low, high, len(some), hit_rate(some, 1), hit_rate(some, 3)))
    return found


def _by_topic(cases: Sequence[Case]) -> list[TopicFigures]:
    """Those that are missed most often come first."""
    filed = Counter(key for case in cases for key in case.right)
    listed = Counter(key for case in cases for key in case.right.intersection(case.ranked[:3]))
    ticked = Counter(key for case in cases for key in case.ticked)
    agreed = Counter(key for case in cases for key in case.right & case.ticked)
    mistaken: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for case in cases:
        for key in () if case.hit(1) else case.right:
            mistaken[key][case.ranked[0]] += 1
    return [
        TopicFigures(
            topic=key,
            units=filed[key],
            shortlisted=listed[key] / filed[key],
            precision=agreed[key] / ticked[key] if ticked[key] else None,
            recall=agreed[key] / filed[key],
            taken_for=mistaken[key].most_common(1)[0][0] if mistaken[key] else None,
        )
        for key in sorted(filed, key=lambda key: (listed[key] - filed[key], key))
    ]
