"""How much of the experts' work the queue saves, by replaying the constitutions' decisions.

python -m benchmarks.active_learning [DATA] [--only empty|code|provisional] [--seeds N]
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from statistics import mean, median

from benchmarks.corpora import read_topics, read_units
from classifier.corpus import Shortlist, Topic, Unit
from classifier.model import train
from classifier.precision import supported_threshold
from classifier.simulation import Point, Replay, from_empty

STOPS = (0, 100, 200, 500)
SHARES = (0.1, 0.2)
PRECISION = 0.95
AUDITS = (100, 300, 1000)
AUDIT_DRAWS = 50


def learning_from_nothing(known: list[Unit], test: list[Unit], topics: list[Topic], seeds: int) -> Iterator[dict]:
    units = known + test
    scored = {row for row in range(len(known), len(units)) if units[row].topics}
    askable = {row for row, unit in enumerate(known) if unit.topics}
    starts = [Replay.hiding(askable | scored, units, topics, seed=seed) for seed in range(seeds)]
    for strategy in ("informative", "random"):
        runs = [list(from_empty(start.begin(strategy, askable), scored, STOPS)) for start in starts]
        for points in zip(*runs, strict=True):
            each = [round(point.hit3, 3) for point in points]
            yield {"strategy": strategy, "decisions": points[0].decisions, **_pooled(points), "hit@3 by seed": each}


def rest_of_a_code(known: list[Unit], test: list[Unit], topics: list[Topic], seeds: int) -> Iterator[dict]:
    """What is left differs by strategy, so each is also set against the same units before any decision."""
    units = known + test
    new = {row for row in range(len(known), len(units)) if units[row].topics}
    before: dict[tuple[str, float], list[Point]] = {}
    after: dict[tuple[str, float], list[Point]] = {}
    for seed in range(seeds):
        start = Replay.hiding(new, units, topics, seed=seed)
        for code in sorted({unit.code for unit in test}):
            own = {row for row in new if units[row].code == code}
            for strategy in ("informative", "random", "reading"):
                replay = start.begin(strategy, own)
                for share in SHARES:
                    replay.decide_until(round(share * len(own)))
                    before.setdefault((strategy, share), []).append(start.measure(replay.askable))
                    after.setdefault((strategy, share), []).append(replay.measure(replay.askable))
    for (strategy, share), points in after.items():
        unaided = _pooled(before[strategy, share])
        yield {"strategy": strategy, "share decided": share, **_pooled(points), "same units before": unaided}


def provisional_filing(known: list[Unit], test: list[Unit], topics: list[Topic], seeds: int) -> Iterator[dict]:
    """The audit is a random draw of `known` articles, each ranked without its own decision."""
    training = train(known + [replace(unit, topics=None) for unit in test], topics)
    audited = [_outcomes(known[row], shortlist) for row, shortlist in training.held_out.items()]
    new = [_outcomes(unit, training.shortlists[row]) for row, unit in enumerate(test, len(known)) if unit.topics]
    for audits in AUDITS:
        precisions, shares = [], []
        for draw in range(AUDIT_DRAWS):
            audit = [outcome for unit in Random(draw).sample(audited, audits) for outcome in unit]
            if (threshold := supported_threshold(audit, PRECISION)) is not None:
                entries = [[right for score, right in unit if score >= threshold] for unit in new]
                precisions.append(sum(map(sum, entries)) / max(sum(map(len, entries)), 1))
                shares.append(mean(map(bool, entries)))
        figures = {"audits": audits, "draws in which it runs": len(shares) / AUDIT_DRAWS}
        if shares:
            figures |= {"entries right": round(median(precisions), 3), "at worst": round(min(precisions), 3)}
            figures |= {"articles filed": round(median(shares), 3)}
        yield figures


def _outcomes(unit: Unit, shortlist: Shortlist) -> list[tuple[float, bool]]:
    return [(one.score, one.topic in (unit.topics or ())) for one in shortlist.suggestions[:5]]


def _pooled(points: Sequence[Point]) -> dict[str, float]:
    scored = sum(point.scored for point in points)
    return {
        "hit@1": round(sum(point.hit1 * point.scored for point in points) / scored, 3),
        "hit@3": round(sum(point.hit3 * point.scored for point in points) / scored, 3),
    }


def main() -> None:
    measures = {"empty": learning_from_nothing, "code": rest_of_a_code, "provisional": provisional_filing}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared"))
    parser.add_argument("--only", choices=measures)
    parser.add_argument("--seeds", type=int, default=3)
    arguments = parser.parse_args()
    folder = arguments.data / "corpora" / "constitutions"
    known, test = read_units(folder / "train.jsonl.gz"), read_units(folder / "test.jsonl.gz")
    for name in [arguments.only] if arguments.only else measures:
        for figures in measures[name](known, test, read_topics(folder, known), arguments.seeds):
            print(json.dumps({"measure": name} | figures), flush=True)


if __name__ == "__main__":
    main()
