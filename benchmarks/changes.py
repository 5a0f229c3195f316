"""How long a visitor waits for a page of changes, after every act has been amended.

python -m benchmarks.changes --articles 100000
"""

import argparse
import os
import random
import statistics
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from benchmarks.generated import Library
from benchmarks.site import INDEX, p95, scratch_site, write_lines

TARGET_MS = 100
REQUESTS = 20
# SQLite works in this process, so CPU time holds all of it. PostgreSQL's share shows only on the clock.
CLOCK = time.perf_counter if os.environ.get("DATABASE_URL") else time.process_time


def amended(code: dict[str, Any], draw: random.Random) -> dict[str, Any]:
    """Of every twenty articles, one is repealed, one is inserted and one has some words changed."""
    provisions = []
    for at, provision in enumerate(code["provisions"]):
        text = provision["text"].replace(" the ", " every ", 2) + " This applies at sea." if at % 20 == 7 else None
        if at % 20 != 3:
            provisions.append(provision | {"topics": [], "text": text or provision["text"]})
        if at % 20 == 15:
            words = " ".join(f"w{draw.randrange(10_000)}" for _ in range(60))
            new = {"id": f"{provision['id']}a", "number": f"{provision['number']}a", "heading": "", "text": words}
            provisions.append(provision | new | {"topics": []})
    return code | {"provisions": provisions, "date": f"{draw.randint(2015, 2024)}-{draw.randint(1, 12):02}-01"}


def timings() -> Iterator[tuple[str, list[float]]]:
    """In milliseconds. Each address is new, so no page comes from the cache."""
    from django.test import Client

    from legalindex.legislation.models import Change, Code
    from legalindex.topics.models import Index

    Code.objects.update(published=True)
    Index.objects.update(published=True)
    print(f"{Change.objects.count():,} changes")
    at = f"/indexes/{INDEX}"
    pages = {
        "the site": "/changes/?",
        "the site, page 100": "/changes/?page=100&",
        "an index, in one year": f"{at}/changes/?since=2020-01-01&until=2020-12-31&",
        "the largest top topic": f"{at}/topics/a0/changes/?",
        "a small topic": f"{at}/topics/t399/changes/?",
        "an act": "/codes/code-1/changes/?",
    }
    client = Client()
    for name, address in pages.items():
        times = []
        for number in range(REQUESTS + 1):
            start = CLOCK()
            answer = client.get(f"{address}n={number}")
            times.append(1000 * (CLOCK() - start))
            assert answer.status_code == 200, address
        yield f"{name} ({answer.text.count('<h3')} shown)", times[1:]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=100_000)
    library, draw = Library(), random.Random(0)
    codes = [code | {"date": "2010-01-01"} for code in library.codes(parser.parse_args().articles, decided=1)]
    with scratch_site() as site, tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "topics.csv").write_text(library.topics_csv())
        site.run("import_topics", folder / "topics.csv", "--index", INDEX)
        site.run("import_codes", write_lines(folder / "first.jsonl", codes), "--index", INDEX)
        site.run("import_codes", write_lines(folder / "second.jsonl", (amended(code, draw) for code in codes)))
        rows = list(timings())
    print("| a page of changes of | median ms | p95 ms | target |\n|---|---|---|---|")
    for page, times in rows:
        print(f"| {page} | {statistics.median(times):.0f} | {p95(times):.0f} | {TARGET_MS} |")


if __name__ == "__main__":
    main()
