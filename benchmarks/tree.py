"""The health check on planted faults and on a real index, and the editor with 7,000 topics.

python -m benchmarks.tree [faults|editor] [--data FOLDER] [--seeds FIRST COUNT] [--harder]
"""

import argparse
import json
import random
import resource
import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks import planted
from benchmarks.corpora import read_topics, read_units
from benchmarks.generated import Library
from benchmarks.site import INDEX, SHARED, fill, milliseconds, scratch_site
from classifier.health.report import examine
from tests.installation import Installation

TOPICS, WIDE = 7000, 300


def faults(folder: Path, seeds: range, *, harder: bool) -> None:
    """All four faults go into one tree, and each is looked for in the list that the page shows for its kind."""
    units = [*read_units(folder / "train.jsonl.gz"), *read_units(folder / "test.jsonl.gz")]
    topics = read_topics(folder, units)
    ranks: dict[str, list[int | None]] = {}
    for seed in seeds:
        tree = planted.Planted(list(topics), list(units), random.Random(seed), set())
        catch_all = planted.dump(tree) if harder else planted.catch_all(tree)
        twins, misplaced, fused = planted.duplicate(tree), planted.misplace(tree), planted.fuse(tree, siblings=harder)
        found, _ = examine(dict(enumerate(tree.units)), tree.topics, opinions={})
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


def editor(folder: Path) -> None:
    with scratch_site() as site:
        from django.test import Client

        from legalindex.accounts.models import Role
        from legalindex.accounts.services import add_user

        client = Client()
        client.force_login(add_user(name="admin", role=Role.ADMIN))
        site.run("import_topics", folder / "topics.csv", "--index", "real")
        site.run("import_codes", folder / "train.jsonl.gz", folder / "test.jsonl.gz", "--index", "real")
        _check_health("real")
        _report("health page, constitutions", partial(_get, client, "/indexes/real/tree/health/"))
        _fill_large(site)
        _check_health(INDEX)
        _time_editor(client)


def _fill_large(site: Installation) -> None:
    fill(site, 10_000, topics=TOPICS - WIDE - 700)
    words = Library().words[1000:]
    with tempfile.TemporaryDirectory() as scratch:
        rows = [f"w{number},wide,{words[number]},\n" for number in range(WIDE)]
        rows += [f"x{number},a0,{words[WIDE + number]},\n" for number in range(39)]
        (file := Path(scratch) / "wide.csv").write_text(
            "id,parent,label,description\nwide,,Wide,\na0,,First,\n" + "".join(rows)
        )
        site.run("import_topics", file, "--index", INDEX)


def _check_health(slug: str) -> None:
    from legalindex.jobs.kinds import ignore_progress
    from legalindex.learning.tree_health import check_health
    from legalindex.topics.models import Index

    index, start = Index.objects.get(slug=slug), time.perf_counter()
    check_health(index=index, progress=ignore_progress)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"health check, {index.topics.count()} topics: {time.perf_counter() - start:.1f} s, peak {peak:.0f} MB")


def _time_editor(client: Any) -> None:
    from legalindex.topics.models import Index

    tree, numbers = f"/indexes/{INDEX}/tree/", count()
    edits = Index.objects.get(slug=INDEX).topic_edits
    for name, address in {
        "open the editor": "",
        "open one of 300 subtopics": "topics/w150/",
        "unfold 300 subtopics": "branch/?of=wide",
        "search": "search/?q=ba",
        "preview a merge": "topics/t1/merge/?to=t2",
        "preview a move": "topics/t1/move/?to=wide",
        "preview a dissolution": "topics/a1/dissolve/",
        "health page": "health/",
    }.items():
        _report(name, partial(_get, client, tree + address))

    def edit(address: str, fields: Callable[[], dict] = dict) -> None:
        """The edit and the page that follows it, and then its undo, which is timed apart."""
        times: dict[str, list[float]] = {"edit": [], "undo": []}
        for _ in range(7):
            for step in times:
                target = tree + (address if step == "edit" else f"log/{edits.latest('pk').pk}/undo/")
                start = time.perf_counter()
                answer = client.post(target, fields(), follow=True)
                times[step].append(1000 * (time.perf_counter() - start))
                assert "?done=" in answer.redirect_chain[-1][0]
        print(
            f"{address:32} {statistics.median(times['edit']):5.0f} ms; undo {statistics.median(times['undo']):.0f} ms"
        )

    seen = edits.instance.topics.values("label", "description", "synonyms").get(key="w150")
    edit("topics/w150/edit/", lambda: {"label": f"Name {next(numbers)}", "seen": json.dumps(seen)})
    edit("topics/wide/add/", lambda: {"label": f"New {next(numbers)}"})
    edit("topics/t1/move/?to=wide")
    edit("topics/w299/move/?before=w0")
    edit("topics/t1/merge/?to=t2")
    edit("topics/t1/split/", lambda: {"parts": "One\nOther"})
    edit("topics/t1/retire/")


def _get(client: Any, address: str) -> None:
    assert client.get(address).status_code == 200


def _report(name: str, call: Callable[[], object]) -> None:
    print(f"{name:32} {statistics.median(milliseconds(call, 9)):5.0f} ms")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=["faults", "editor"])
    parser.add_argument("--data", type=Path, default=SHARED)
    parser.add_argument("--seeds", type=int, nargs=2, default=[0, 10], metavar=("FIRST", "COUNT"))
    parser.add_argument("--harder", action="store_true", help="dump random articles, and fuse two sibling topics")
    given = parser.parse_args()
    corpus = given.data / "corpora" / "constitutions"
    if given.part != "editor":
        faults(corpus, range(given.seeds[0], sum(given.seeds)), harder=given.harder)
    if given.part != "faults":
        editor(corpus)
