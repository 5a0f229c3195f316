"""Times the reader's pages, search and the read API, as a visitor and as an admin.

python -m benchmarks.reader [--articles 100000] [--topics 7000] [--times 20]
"""

import argparse
import itertools
import json
import time
from collections.abc import Iterable
from pathlib import Path
from urllib.parse import quote

from django.test import Client

from benchmarks.generated import Library
from benchmarks.site import INDEX, p95, scratch_site

LONG_CODE = 3000


def addresses(library: Library) -> dict[str, list[str]]:
    """Several addresses of each kind, so that no figure rests on one lucky page."""
    from legalindex.legislation.models import Code, Placement

    codes = list(Code.objects.filter(key__startswith="code-").order_by("pk")[:20])
    placements = Placement.objects.filter(code__in=codes, position=7)
    long_placements = Placement.objects.filter(code__key="long-0").order_by("position")[::150]
    words, topic = library.words, f"/indexes/{INDEX}/topics/"

    def searches(queries: Iterable[str], more: str = "", path: str = "/search/") -> list[str]:
        return [f"{path}?q={quote(query)}{more}" for query in queries]

    return {
        "library": ["/codes/", "/codes/?page=3", "/codes/?title=act"],
        "tree with counts": [f"/indexes/{INDEX}/"],
        "largest topic": [f"{topic}a0/?page={page}" for page in (1, 2, 50)],
        "leaf topic": [f"{topic}{key}/" for key in list(library.leaves)[:20]],
        "feed of the largest topic": [f"{topic}a0/feed/"],
        "code of 200 articles": [f"/codes/{code.key}/" for code in codes],
        "code of 3,000 articles": [f"/codes/long-0/?page={page}" for page in (1, 30, 75)],
        "article": [f"/articles/{one.article_id}/" for one in placements],
        "article of the long code": [f"/articles/{one.article_id}/" for one in long_placements],
        "preview": [f"/articles/{one.article_id}/?preview=1" for one in placements],
        "search, rare word": searches(words[2000:2020]),
        "search, commonest words": searches(words[:10]),
        "search, two words": searches(f"{words[n]} {words[n + 30]}" for n in range(20)),
        "search, phrase of common words": searches(f'"{words[n]} {words[n + 1]}"' for n in range(10)),
        "search in the largest topic": searches(words[:200:10], f"&index={INDEX}&topic=a0"),
        "search in a code": searches(words[:200:10], "&code=long-0"),
        "search in a jurisdiction": searches(words[:200:10], "&jurisdiction=Region+3"),
        "typed citation": searches(f"Article 7 of the {code.title}" for code in codes),
        "API search": searches(words[:2000:100], path="/api/search/"),
        "API article": [f"/api/articles/{one.article_id}/" for one in placements],
        "API entries": [f"/api/indexes/{INDEX}/entries/?topic=b{n}" for n in range(4)],
    }


def measure(library: Library, times: int) -> None:
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    from legalindex.accounts.models import Role
    from legalindex.accounts.services import add_user
    from legalindex.topics.models import Index
    from legalindex.workflows.publishing import publish_index

    admin = add_user(name=f"admin-{time.time_ns()}", role=Role.ADMIN)
    publish_index(index=Index.objects.get(slug=INDEX), published=True, with_codes=True, by=admin)
    if connection.vendor == "postgresql":
        # What autovacuum does by itself within a minute of an import.
        connection.cursor().execute("VACUUM ANALYZE")
    visitor, staff = Client(), Client()
    staff.force_login(admin)
    print(f"{connection.vendor:32}{'first':>8}{'p95':>8}{'CPU p95':>9}{'as admin':>10}{'queries':>9}  (ms)")
    for name, some in addresses(library).items():
        first = timed(visitor, some[:1], 1)[0][0]
        wall, cpu = timed(visitor, some, times)
        as_admin = p95(timed(staff, some, times)[0])
        with CaptureQueriesContext(connection) as queries:
            visitor.get(some[0])
        print(f"{name:32}{first:8.0f}{p95(wall):8.0f}{p95(cpu):9.0f}{as_admin:10.0f}{len(queries):9}", flush=True)


def timed(client: Client, some: list[str], times: int) -> tuple[list[float], list[float]]:
    """Wall time, and this process's CPU time, which leaves out a PostgreSQL server's."""
    wall, cpu = [], []
    for address in itertools.islice(itertools.cycle(some), times):
        start, used = time.perf_counter(), time.process_time()
        status = client.get(address).status_code
        wall.append(1000 * (time.perf_counter() - start))
        cpu.append(1000 * (time.process_time() - used))
        if status not in (200, 302):
            raise SystemExit(f"{address} answered {status}.")
    return wall, cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--topics", type=int, default=7000)
    parser.add_argument("--times", type=int, default=20)
    options = parser.parse_args()
    with scratch_site(options.articles - LONG_CODE, topics=options.topics, decided=1) as site:
        library = Library(topics=options.topics)
        file = Path(site.env["LEGALINDEX_DATA"]) / "long.jsonl"
        [long_code] = library.codes(LONG_CODE, size=LONG_CODE, decided=1, prefix="long")
        file.write_text(json.dumps(long_code | {"title": "Civil Code"}))
        site.run("import_codes", file, "--index", INDEX)
        measure(library, options.times)


if __name__ == "__main__":
    main()
