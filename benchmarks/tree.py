"""The health check on planted faults: python -m benchmarks.tree [--data FOLDER] [--seeds FIRST COUNT] [--harder]"""

import argparse
import random
import statistics
import time
from pathlib import Path

from benchmarks import planted
from benchmarks.corpora import SHARED, read_topics, read_units
from classifier.health.report import examine


def faults(folder: Path, seeds: range, *, harder: bool) -> None:
    """All four faults go into one tree, and each is looked for in the list that the page shows for its kind."""
    units = [*read_units(folder / "train.jsonl.gz"), *read_units(folder / "test.jsonl.gz")]
    topics = read_topics(folder, units)
    ranks: dict[str, list[int | None]] = {}
    seconds = []
    for seed in seeds:
        tree = planted.Planted(list(topics), list(units), random.Random(seed), set())
        catch_all = planted.dump(tree) if harder else planted.catch_all(tree)
        twins, misplaced, fused = planted.duplicate(tree), planted.misplace(tree), planted.fuse(tree, siblings=harder)
        start = time.perf_counter()
        found, _ = examine(dict(enumerate(tree.units)), tree.topics, opinions={})
        seconds.append(time.perf_counter() - start)
        lists: dict[str, tuple[object, list]] = {
            "catch-all branch": (catch_all, [each.topic for each in found.catch_alls]),
            "duplicated topic": (twins, [{pair.topic, pair.other} for pair in found.confused]),
            "misplaced leaf": (misplaced, [each.topic for each in found.misplaced]),
            "fused topics": (fused, [each.topic for each in found.splits]),
        }
        for kind, (fault, listed) in lists.items():
            ranks.setdefault(kind, []).append(listed.index(fault) + 1 if fault in listed else None)
    for kind, places in ranks.items():
        hits = sum(place is not None and place <= 3 for place in places)
        print(f"{kind:18} among the first three {hits} of {len(places)} times; ranks {places}")
    print(f"A check takes {statistics.median(seconds):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED)
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 10], metavar=("FIRST", "COUNT"))
    parser.add_argument("--harder", action="store_true", help="dump random articles, and fuse two sibling topics")
    given = parser.parse_args()
    corpus = given.data / "corpora" / "constitutions"
    faults(corpus, range(given.seeds[0], sum(given.seeds)), harder=given.harder)
