"""Time, peak memory and queries of every command, page and API call, at two sizes of library.

It measures on SQLite, or on PostgreSQL where DATABASE_URL is set. Pages and reading calls are found from the site's
own list of addresses, so a new one is measured without being named here.
"""

import argparse
import json
import multiprocessing
import os
import subprocess
import tempfile
import time
import tracemalloc
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.generated import Library
from benchmarks.site import INDEX, milliseconds, p95, scratch_site
from tests.installation import Installation

MOST_PAGE_MS = 200
MOST_GROWTH = 13
API = f"/api/indexes/{INDEX}"
WORDS = {"slug": INDEX, "codes": "code-1", "articles": "art-7", "topics": "t0", "people": "admin"}


@dataclass
class Figure:
    ms: float
    megabytes: float
    queries: int | None = None
    streamed: bool = False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs=2, default=[10_000, 100_000])
    parser.add_argument("--slow", action="store_true", help="also evaluate and simulate, which train many times")
    options = parser.parse_args()
    results = []
    for size in options.sizes:
        # Django can be set up once a process.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            results.append(process.submit(measure, size, options.slow).result())
    print("| | ms | | peak MB | | queries | | misses |\n|---|" + "---:|" * 6 + "---|")
    print("| articles |" + " {:,} | {:,} |".format(*options.sizes) * 3 + " |")
    for name, large in sorted(results[1].items(), key=lambda row: (row[1].queries is not None, -row[1].ms)):
        small = results[0].get(name, large)
        misses = {
            "slow": large.queries is not None and not large.streamed and large.ms > MOST_PAGE_MS,
            "grows": large.ms > MOST_GROWTH * small.ms * options.sizes[1] / options.sizes[0] / 10,
            "queries": not large.streamed and (large.queries or 0) > (small.queries or 0),
        }
        cells = [f"{figure:,.0f}" for figure in (small.ms, large.ms, small.megabytes, large.megabytes)]
        cells += [
            str(small.queries or ""),
            str(large.queries or ""),
            " ".join(m for m, holds in misses.items() if holds),
        ]
        print(f"| `{name}` | {' | '.join(cells)} |")


def measure(articles: int, slow: bool) -> dict[str, Figure]:
    with scratch_site() as site, tempfile.TemporaryDirectory() as folder:
        figures = dict(_commands(site, Path(folder), articles, slow))
        return figures | dict(_requests())


def _commands(site: Installation, folder: Path, articles: int, slow: bool) -> Iterator[tuple[str, Figure]]:
    library = Library(seed=7)
    (folder / "topics.csv").write_text(library.topics_csv())
    with (folder / "codes.jsonl").open("w") as file:
        file.writelines(json.dumps(code) + "\n" for code in library.codes(articles))
    index = f"--index {INDEX}"
    lines = ["--help", f"import_topics topics.csv {index}", f"import_codes codes.jsonl {index}", f"train {index}"]
    lines += [f"export {what} {index}" for what in ("suggestions", "index", "topics", "index --format xlsx")]
    lines += ["export codes", "export references", "add_user admin --role admin --token", "backup backup.zip"]
    for line in [*lines, *[f"evaluate {index}", f"simulate {index}"] * slow]:
        yield line.replace(f" {index}", ""), _command(site, line, folder)
    with Installation(folder / "restored") as empty:
        yield "restore backup.zip", _command(empty, "restore backup.zip", folder)


def _command(site: Installation, line: str, folder: Path) -> Figure:
    start = time.perf_counter()
    process = site.start(*line.split(), cwd=folder, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    assert process.returncode == 0, line
    return Figure(1000 * (time.perf_counter() - start), usage.ru_maxrss / 1000)


def _requests() -> Iterator[tuple[str, Figure]]:
    from django.conf import settings
    from django.test import Client

    from legalindex.accounts.models import User
    from legalindex.accounts.services import issue_token
    from tests.addresses import fill, routes

    admin = User.objects.get(username="admin")
    client = Client(headers={"Authorization": f"Token {issue_token(user=admin)}"})
    client.force_login(admin)
    client.cookies[settings.LANGUAGE_COOKIE_NAME] = "en"
    word = Library(seed=7).words[200]

    def send(method: str, address: str, body: Any = None) -> Any:
        answer = client.generic(method, address, json.dumps(body), "application/json")
        assert answer.status_code < 300, answer.content
        return answer

    def decide() -> Any:
        unit = send("POST", f"{API}/next/").json()
        return send(
            "POST", f"{API}/decisions/", unit | {"token": str(uuid.uuid4()), "topics": [unit["shortlist"][0]["id"]]}
        )

    for _ in range(60):
        decide()
    yield "POST next and decisions", _request(decide)
    yield "POST suggest", _request(lambda: send("POST", f"{API}/suggest/", {"text": f"the {word} shall " * 30}))
    yield "PATCH topic", _request(lambda: send("PATCH", f"{API}/topics/t1/", {"label": uuid.uuid4().hex}))
    for route, _ in routes():
        address = fill(route, WORDS) + (f"?q={word}" if "search" in route else "")
        if client.get(address).status_code == 200:
            yield f"/{route}", _request(lambda address=address: client.get(address))


def _request(call: Callable[[], Any]) -> Figure:
    """The p95 of 20 calls, and what Python allocates at most during one. A download is timed once."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    def whole() -> bool:
        answer = call()
        for _ in answer.streaming_content if answer.streaming else ():
            pass
        return answer.streaming

    start = time.perf_counter()
    streamed = whole()
    first = 1000 * (time.perf_counter() - start)
    with CaptureQueriesContext(connection) as queries:
        tracemalloc.start()
        whole()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    count = len(queries)
    return Figure(first if streamed else p95(milliseconds(whole)), peak / 1e6, count, streamed)


if __name__ == "__main__":
    main()
