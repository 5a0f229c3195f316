"""Experts who each decide every two seconds, and readers, while the model trains.

On SQLite it runs `serve`. With DATABASE_URL and CELERY_BROKER_URL it runs `web` and two workers, as Compose does.
"""

import argparse
import json
import random
import statistics
import subprocess
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from benchmarks.real import RealLibrary
from benchmarks.site import INDEX, p95, scratch_site
from tests.faults import Caller
from tests.installation import free_port, wait_until

PAUSE = 2


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=100_000)
    parser.add_argument("--experts", type=int, default=50)
    parser.add_argument("--readers", type=int, default=5)
    parser.add_argument("--seconds", type=int, default=300)
    parser.add_argument("--backup", help="of a trained library as this benchmark builds it, to save making one")
    options = parser.parse_args()
    with scratch_site(0 if options.backup else options.articles) as site:
        site.run(*["restore", options.backup] if options.backup else ["train", "--index", INDEX])
        tokens = _prepare(options.experts)
        port = free_port()
        commands = [["serve", "--port", port]]
        if site.broker_url:
            commands = [["web", "--bind", f"127.0.0.1:{port}"], *(["worker", "--queue", q] for q in ("quick", "long"))]
        processes = [site.start(*words, stdout=subprocess.DEVNULL) for words in commands]
        try:
            wait_until(lambda: Caller(port, "").call("GET", "/health/")[0] == 200)
            print(json.dumps(vars(options) | _measure(port, tokens, options)))
        finally:
            for process in processes:
                process.kill() if "worker" in process.args else process.terminate()
                process.wait()


def _prepare(experts: int) -> list[str]:
    from legalindex.accounts.models import Role
    from legalindex.administration.accounts import add_user, issue_token
    from legalindex.publishing.services import publish_index
    from legalindex.topics.models import Index

    admin = add_user(name=uuid.uuid4().hex, role=Role.ADMIN)
    publish_index(index=Index.objects.get(slug=INDEX), published=True, with_codes=True, by=admin)
    return [issue_token(user=add_user(name=uuid.uuid4().hex, role=Role.EXPERT)) for _ in range(experts)]


def _measure(port: int, tokens: list[str], options: argparse.Namespace) -> dict:
    from legalindex.indexing.filing.retraining import TRAIN, request_training
    from legalindex.jobs.models import Job
    from legalindex.topics.models import Index

    end, library = time.monotonic() + options.seconds, RealLibrary()
    times: defaultdict[str, list[float]] = defaultdict(list)
    statuses: Counter[int] = Counter()

    def timed(kind: str, call: Callable[[], tuple]) -> tuple:
        start = time.perf_counter()
        answer = call()
        times[kind].append(1000 * (time.perf_counter() - start))
        statuses[answer[0]] += 1
        return answer

    def every_pause(seed: int, step: Callable[[random.Random], object]) -> None:
        draw = random.Random(seed)
        due = time.monotonic() + draw.uniform(0, PAUSE)
        while due < end:
            time.sleep(max(0, due - time.monotonic()))
            step(draw)
            due += PAUSE

    def expert(token: str) -> Callable[[random.Random], object]:
        caller = Caller(port, token)

        def step(draw: random.Random) -> None:
            if decision := timed("next", caller.next_decision)[1]:
                timed("decide", lambda: (caller.decide(decision),))

        return step

    def reader() -> Callable[[random.Random], object]:
        caller = Caller(port, "")
        caller.headers = {}

        def step(draw: random.Random) -> None:
            code = f"/codes/code-{draw.randrange(options.articles // 200)}/"
            topic, word = draw.choice(library.leaves), quote(draw.choice(library.words[100:5000]))
            pages = {
                "code": code,
                "article": f"/articles/{draw.randint(1, options.articles)}/",
                "topic": f"/indexes/{INDEX}/topics/{topic}/",
                "search": f"/search/?q={word}",
            }
            kind = draw.choice(list(pages))
            timed(f"read {kind}", lambda: caller.call("GET", pages[kind]))

        return step

    steps = [*map(expert, tokens), *(reader() for _ in range(options.readers))]
    training = []
    with ThreadPoolExecutor(len(steps)) as pool:
        people = [pool.submit(every_pause, seed, step) for seed, step in enumerate(steps)]
        while time.monotonic() < end:
            request_training(Index.objects.get(slug=INDEX))
            time.sleep(1)
            training.append(Job.objects.filter(kind=TRAIN.name, state=Job.State.RUNNING).exists())
        for person in people:
            person.result()
    overall = p95([took for ms in times.values() for took in ms])
    times["read"] = [took for kind, ms in times.items() if kind.startswith("read") for took in ms]
    return {
        "statuses": statuses,
        "share of the time spent training": round(statistics.mean(training), 2),
        "failed jobs": Job.objects.filter(state=Job.State.FAILED).count(),
        "p95 ms of all": round(overall),
        "median and p95 ms": {kind: [round(statistics.median(ms)), round(p95(ms))] for kind, ms in times.items()},
    }


if __name__ == "__main__":
    main()
