"""An expert's decisions while visitors flood the site, on a server that this starts on loopback.

On SQLite it runs `serve`, and with DATABASE_URL one process of `web`. The visitors' addresses are made up, and given in
X-Forwarded-For as a proxy would.
"""

import argparse
import json
import random
import statistics
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmarks.real import RealLibrary
from benchmarks.site import INDEX, p95, scratch_site, write_lines
from tests.faults import Caller
from tests.installation import free_port, wait_until

ARTICLES = 2000
PAUSE = 0.2


class Flood(NamedTuple):
    connections: int
    addresses: int
    page: Callable[[random.Random], str]
    per_second: int = 200


def _any_page(draw: random.Random) -> str:
    code, topic = f"/codes/code-{draw.randrange(ARTICLES // 200)}/", f"/indexes/{INDEX}/topics/t{draw.randrange(400)}/"
    return draw.choice(["/", code, topic, f"/articles/{draw.randint(1, ARTICLES)}/"])


FLOODS = {
    "no flood": Flood(0, 0, _any_page),
    "the long act on one page, from 8 addresses": Flood(8, 8, lambda draw: "/codes/long-0/?page=all"),
    "the longest page allowed, from 8 addresses": Flood(8, 8, lambda draw: "/codes/civil-0/?page=all"),
    "200 pages a second from one address": Flood(40, 1, _any_page),
    "200 pages a second from 40 addresses": Flood(40, 40, _any_page),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--long-act", type=int, default=20_000, help="its number of articles")
    parser.add_argument("--seconds", type=int, default=30, help="for each flood")
    options = parser.parse_args()
    with scratch_site(ARTICLES) as site:
        from legalindex.web.paging import MOST_ON_ONE_PAGE

        sizes = {"long": options.long_act, "civil": MOST_ON_ONE_PAGE}
        acts = [next(RealLibrary().codes(size, decided=0, size=size, prefix=name)) for name, size in sizes.items()]
        site.run("import_codes", write_lines(Path(site.env["LEGALINDEX_DATA"]) / "acts.jsonl", acts))
        site.run("train", "--index", INDEX, "--method", "naive-bayes")
        token, port = _publish(), free_port()
        site.env |= {"LEGALINDEX_URL": f"http://127.0.0.1:{port}", "LEGALINDEX_PROXIES": "1"}
        words = (
            ["web", "--bind", f"127.0.0.1:{port}", "--processes", 1] if site.database_url else ["serve", "--port", port]
        )
        with site.start(*words, stdout=subprocess.DEVNULL) as server:
            try:
                wait_until(lambda: Caller(port, token).next_decision()[0] == 200)
                for name, flood in FLOODS.items():
                    figures = _measure(port, token, flood, options.seconds)
                    print(json.dumps({"flood": name} | figures | {"peak MB so far": _peak_mb(server.pid)}), flush=True)
            finally:
                server.terminate()


def _publish() -> str:
    """Returns an expert's token."""
    from legalindex.accounts.models import Role
    from legalindex.administration.accounts import add_user, issue_token
    from legalindex.legislation.models import Code
    from legalindex.publishing.services import publish_codes, publish_index
    from legalindex.topics.models import Index

    admin = add_user(name="admin", role=Role.ADMIN)
    publish_index(index=Index.objects.get(slug=INDEX), published=True, by=admin)
    publish_codes(codes=Code.objects.all(), published=True, by=admin)
    return issue_token(user=add_user(name="expert", role=Role.EXPERT))


def _measure(port: int, token: str, flood: Flood, seconds: int) -> dict:
    over = threading.Event()

    def visit(number: int) -> Counter[int]:
        caller, draw, statuses = Caller(port, ""), random.Random(number), Counter[int]()
        caller.headers = {"X-Forwarded-For": f"192.0.2.{number % flood.addresses}", "Accept-Encoding": "gzip"}
        interval = flood.connections / flood.per_second
        due = time.monotonic() + draw.uniform(0, interval)
        while not over.wait(max(0, due - time.monotonic())):
            statuses[caller.call("GET", flood.page(draw))[0]] += 1
            due += interval
        return statuses

    expert, times, end = Caller(port, token), [], time.monotonic() + seconds
    with ThreadPoolExecutor(flood.connections or 1) as pool:
        visitors = [pool.submit(visit, number) for number in range(flood.connections)]
        try:
            while time.monotonic() < end:
                time.sleep(PAUSE)
                decision, start = expert.next_decision()[1], time.perf_counter()
                if (status := expert.decide(decision)) != 201:
                    raise RuntimeError(f"a decision was answered with {status}")
                times.append(1000 * (time.perf_counter() - start))
        finally:
            over.set()
    return {
        "decisions": len(times),
        "median ms": round(statistics.median(times)),
        "p95 ms": round(p95(times)),
        "visitors' answers": sum((visitor.result() for visitor in visitors), Counter[int]()),
    }


def _peak_mb(pid: int) -> int:
    """Of the largest among the server and its children, on Linux."""
    pids = [pid, *Path(f"/proc/{pid}/task/{pid}/children").read_text().split()]
    statuses = [Path(f"/proc/{each}/status").read_text() for each in pids]
    return max(int(status.partition("VmHWM:")[2].split()[0]) for status in statuses) // 1024


if __name__ == "__main__":
    main()
