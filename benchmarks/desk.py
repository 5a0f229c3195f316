"""The desk's speed: `python -m benchmarks.desk [--data FOLDER | --articles N] [--only server|browser|split]`.

On the constitutions (the test codes are the queue), or on N repeated articles. With DATABASE_URL, on PostgreSQL.
`--only split` splits articles of 200 KB and 2 MB instead, and measures all that follows.
`benchmarks.active_learning` measures how much the queue's order teaches.
"""

import argparse
import gzip
import json
import os
import resource
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.corpora import SHARED
from benchmarks.site import INDEX, p95, scratch_site
from tests.faults import Caller
from tests.installation import Installation, wait_until

DESK = f"/indexes/{INDEX}/review/"
DECISIONS = 100
# In the page: from the key going down until the frame after the next article has been put in.
STOPWATCH = """() => {
  window.waits = [];
  let pressed;
  document.addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
  document.addEventListener("htmx:afterSwap", () =>
    requestAnimationFrame(() => setTimeout(() => waits.push(performance.now() - pressed))));
}"""


def load_constitutions(site: Installation, data: Path) -> None:
    corpus = data / "corpora" / "constitutions"
    with tempfile.TemporaryDirectory() as folder, gzip.open(corpus / "test.jsonl.gz", "rt") as lines:
        codes = [json.loads(line) for line in lines]
        for provision in (provision for code in codes for provision in code["provisions"]):
            provision.pop("topics", None)
        new = Path(folder) / "new.jsonl"
        new.write_text("".join(json.dumps(code) + "\n" for code in codes))
        site.run("import_topics", corpus / "topics.csv", "--index", INDEX)
        site.run("import_codes", corpus / "train.jsonl.gz", new, "--index", INDEX)


def cpu_of(step: Callable[[], None]) -> str:
    """This thread's CPU time, which includes SQLite and the test client but not a PostgreSQL server."""
    cpu, wall = [], []
    for _ in range(DECISIONS + 5):
        began = time.thread_time(), time.perf_counter()
        step()
        cpu.append(1000 * (time.thread_time() - began[0]))
        wall.append(1000 * (time.perf_counter() - began[1]))
    return f"{statistics.mean(cpu[5:]):.1f} ms CPU (mean), {statistics.median(wall[5:]):.0f} ms elapsed (median)"


def by_page(client: Any, query: str, topic: str) -> Callable[[], None]:
    from tests.reviewing import form_in, ticked_in

    page = client.get(DESK + query)

    def step() -> None:
        nonlocal page
        address, fields = form_in(page)
        body = "&".join(f"{name}={value}" for name, value in fields.items())
        body += "".join(f"&topics={key}" for key in ticked_in(page) or [topic])
        page = client.post(address, body, "application/x-www-form-urlencoded")
        assert b"Saved" in page.content

    return step


def measure_api(site: Installation) -> None:
    """As Label Studio is measured: the CPU time of the server's process, over 200 decisions."""

    def used() -> float:
        user, system = Path(f"/proc/{site.server.pid}/stat").read_text().rpartition(")")[2].split()[11:13]
        return (int(user) + int(system)) / os.sysconf("SC_CLK_TCK")

    def decide(count: int) -> None:
        for _ in range(count):
            assert caller.decide(caller.next_decision()[1]) == 201

    token = site.run("add_user", "program", "--role", "expert", "--token").strip()
    with site.serving():
        caller = Caller(site.port, token)
        decide(5)
        # The server loads its counts and its search index as it starts.
        time.sleep(10)
        before = used()
        decide(2 * DECISIONS)
        print(f"Decision and next unit, by API: {500 * (used() - before) / DECISIONS:.1f} ms of the server's CPU")


def measure_server(expert: Any, index: Any) -> None:
    from django.test import Client

    browser = Client(headers={"HX-Request": "true"})
    browser.force_login(expert)
    topic = index.topics.order_by("pk").last().key
    for order in ("informative", "confident", "reading"):
        print(f"Decision and next unit, by page, {order}: {cpu_of(by_page(browser, f'?order={order}', topic))}")


def measure_browser(site: Installation, expert: Any, index: Any) -> None:
    from django.test import Client
    from playwright.sync_api import sync_playwright

    from legalindex.indexing.filing.retraining import TRAIN, request_training
    from legalindex.indexing.quality.settings import change_settings
    from legalindex.jobs.models import Job

    def accept() -> None:
        done = page.evaluate("waits.length")
        if not page.locator("#shortlist :checked").count():
            page.keyboard.press("1")
        page.keyboard.press("Enter")
        page.wait_for_function("(done) => waits.length > done", arg=done)

    # A spot check has no shortlist to accept.
    change_settings(index=index, by=expert, audit_percent=0)
    client = Client()
    client.force_login(expert)
    jobs = Job.objects.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])
    with site.serving(), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page()
        page.context.add_cookies(
            [{"name": "sessionid", "value": client.cookies["sessionid"].value, "url": site.address}]
        )
        page.goto(site.address + DESK, wait_until="networkidle")
        sizes = page.evaluate("performance.getEntries().map((entry) => entry.transferSize ?? 0)")
        print(f"First load, nothing cached: {sum(sizes) / 1000:.0f} KB in {sum(map(bool, sizes))} requests")
        page.evaluate(STOPWATCH)

        delays = []
        for _ in range(11):
            wait_until(lambda: not jobs.filter(kind="refresh").exists())
            began = time.perf_counter()
            accept()
            code = expert.decisions.order_by("pk").last().unit.code_id
            wait_until(lambda code=code: not jobs.filter(kind="refresh", arguments__code_id=code).exists())
            delays.append(time.perf_counter() - began)
            assert not Job.objects.filter(state=Job.State.FAILED).exists()
        usual, slowest = statistics.median(delays), max(delays)
        print(f"Key press to that code's refresh done: {usual:.2f} s (median), {slowest:.2f} s (slowest)")

        page.evaluate("waits.length = 0")
        training = 0
        for _ in range(DECISIONS):
            request_training(index)
            time.sleep(0.3)
            training += jobs.filter(kind=TRAIN.name, state=Job.State.RUNNING).exists()
            accept()
        waits = page.evaluate("waits")
        print(
            f"Key press to next article: {statistics.median(waits):.0f} ms (median), {p95(waits):.0f} ms (p95); "
            f"the worker was training at {training} of {DECISIONS} presses"
        )
        browser.close()


def measure_split(size: int, paragraph_size: int) -> None:
    from django.test import Client

    from legalindex.accounts.models import Role
    from legalindex.administration.accounts import issue_token
    from legalindex.learning.training import train_index
    from tests.library import FILED, add_codes, article, code, make_index, make_user, run_jobs, unit
    from tests.reviewing import form_in

    def timed(name: str, step: Callable[[], Any]) -> Any:
        began = time.process_time()
        result = step()
        assert getattr(result, "status_code", 200) == 200, name
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"  {name}: {time.process_time() - began:.2f} s CPU; the process's peak so far {peak:.0f} MB", flush=True)
        return result

    key, words = f"long-{size}-{paragraph_size}", "bans dark smoke " * (paragraph_size // 16 - 1)
    lines = [f"Rule {number} {words}here." for number in range(size // paragraph_size)]
    print(f"An article of {size // 1000} KB in {len(lines)} paragraphs")
    index = make_index(key, codes=[FILED, code(key, [article(1, "\n".join(lines))])])
    expert, desk, api = make_user(Role.EXPERT), f"/indexes/{key}/review/", f"/api/indexes/{key}/units/"
    browser = Client(headers={"HX-Request": "true"})
    browser.force_login(expert)
    program = Client(headers={"Authorization": f"Token {issue_token(user=expert)}"})
    whole = unit(index, key, 1)
    timed("split by API", lambda: program.post(f"{api}split/", whole.address, "application/json"))
    timed("join", lambda: browser.post(f"{desk}units/{whole.pk}/join/"))
    timed("split again by page", lambda: browser.post(f"{desk}units/{whole.pk}/split/"))
    last = index.units.filter(article=whole.article, start__gt=0).latest("start")
    address, fields = form_in(timed("the last paragraph's screen", lambda: browser.get(f"{desk}units/{last.pk}/")))
    timed("deciding it", lambda: browser.post(address, fields | {"topics": "air"}))
    timed("its history", lambda: browser.get(f"{desk}units/{last.pk}/history/"))
    timed("the whole-code page", lambda: browser.get(f"{desk}codes/{key}/?page=1"))
    timed("units by API", lambda: program.get(api, {"code": key}))
    timed("training", lambda: train_index(index=index))
    assert not timed("the refresh and other waiting jobs", run_jobs)
    amended = code(key, [article(1, "\n".join(["A new first rule.", *lines[: len(lines) // 2]]))])
    timed("an amendment that repeals half", lambda: add_codes(amended))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED)
    parser.add_argument("--articles", type=int, default=0)
    parser.add_argument("--only", choices=["server", "browser", "split"])
    options = parser.parse_args()
    if options.only == "split":
        with scratch_site():
            for size, paragraph_size in [(200_000, 2000), (2_000_000, 20_000), (200_000, 100), (2_000_000, 100)]:
                measure_split(size, paragraph_size)
        return
    # Few are decided, because the length of the queue is what could slow the desk.
    with scratch_site(options.articles, decided=0.02) as site:
        from legalindex.accounts.models import Role
        from legalindex.administration.accounts import add_user
        from legalindex.topics.models import Index

        if not options.articles:
            load_constitutions(site, options.data)
        site.run("train", "--index", INDEX)
        expert, index = add_user(name="expert", role=Role.EXPERT), Index.objects.get(slug=INDEX)
        if options.only != "server":
            measure_browser(site, expert, index)
        if options.only != "browser":
            measure_server(add_user(name="colleague", role=Role.EXPERT), index)
            measure_api(site)


if __name__ == "__main__":
    main()
