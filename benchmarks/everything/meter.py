"""Takes the figures, and keeps track of what has none."""

import json
import os
import re
import statistics
import subprocess
import sys
import time
import tracemalloc
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import urljoin, urlsplit

import lxml.html
from django.core.management import get_commands
from django.db import connection, transaction
from django.test import Client
from django.urls import resolve

from benchmarks.everything.figures import Figure
from benchmarks.site import p95
from legalindex.accounts.models import User
from legalindex.administration.accounts import issue_token
from legalindex.discovery import load_job_handlers
from legalindex.jobs.kinds import KINDS
from legalindex.jobs.models import Job
from tests.addresses import routes
from tests.installation import ROOT, Installation

TIMES, FEWEST_TIMES, PATIENCE_SECONDS = 6, 3, 1
COLLECTION = "the longest garbage collection"


class Meter:
    def __init__(self, site: Installation, folder: Path, articles: int, only: str) -> None:
        self.site, self.folder, self.articles = site, folder, articles
        self.figures: dict[str, Figure] = {}
        self.wants = re.compile(only).search
        # Requests as "METHOD /route", commands and jobs, each with the reason if it is still to be measured.
        self._lacking = dict.fromkeys(_known(), "")
        self._done: set[str] = set()
        self._collection_began = 0.0

    def missing(self) -> list[str]:
        return [
            f"`{name}` {reason}".strip() for name, reason in sorted(self._lacking.items()) if name not in self._done
        ]

    def note_collection(self, phase: str, details: dict[str, int]) -> None:
        """Python's garbage collector holds up whichever request it falls in."""
        if phase == "start":
            self._collection_began = time.thread_time()
        elif not tracemalloc.is_tracing():
            ms = 1000 * (time.thread_time() - self._collection_began)
            if ms > self.figures.setdefault(COLLECTION, Figure(0, 0, 0, 0)).ms:
                self.figures[COLLECTION] = Figure(ms, ms, 0, 0)
                print(f"{self.articles:,} articles {ms:8,.0f} ms  {COLLECTION}", file=sys.stderr, flush=True)

    def command(self, line: str, note: str = "", *, needed: bool = True, site: Installation | None = None) -> None:
        """`needed` is false where nothing that follows depends on it."""
        name = f"legalindex {line}{note and f' ({note})'}"
        if needed or self.wants(name):
            self._process(name, f"legalindex {line.split()[0]}", line.split(), site or self.site)

    def job(self, kind: str, note: str = "", *, needed: bool = True) -> Job:
        """The newest job of this kind that waits, in a process of its own."""
        job, name = Job.objects.filter(kind=kind, state=Job.State.WAITING).latest("pk"), f"job {kind} {note}".strip()
        if needed or self.wants(name):
            self._process(name, f"job {kind}", ["job", str(job.pk)], self.site)
            job.refresh_from_db()
            assert job.state == Job.State.DONE, f"{name}: {job.state} {job.error}"
        return job

    def request(self, method: str, address: str, note: str, send: Callable[[], Any], expected: range) -> bool:
        """Each call is rolled back, so that all of them do the same work. False if the answer was not as expected."""
        subject = _subject(method, address)
        if not self.wants(name := f"{subject} {note}".strip()):
            return True
        first, cpu, answer = _timed(send)
        if answer.status_code == 405:
            self._done.add(subject)
            self._lacking.setdefault(_subject("POST", address), "")
            return False
        if answer.status_code not in expected:
            self._lacking[name] = f"answered {answer.status_code}"
            return False
        statements: Counter[str] = Counter()

        def counted(execute: Any, sql: str, *rest: Any) -> Any:
            statements[sql] += "SAVEPOINT" not in sql and not sql.startswith("BEGIN")
            return execute(sql, *rest)

        with connection.execute_wrapper(counted):
            tracemalloc.start()
            _timed(send)
            megabytes = tracemalloc.get_traced_memory()[1] / 1e6
            tracemalloc.stop()
        # A download is timed once.
        runs = [(first, cpu)] * 2 if answer.streaming else []
        end = time.monotonic() + PATIENCE_SECONDS
        while not answer.streaming and len(runs) < (TIMES if time.monotonic() < end else FEWEST_TIMES):
            runs.append(_timed(send)[:2])
        wall, used = map(list, zip(*runs, strict=True))
        repeats = max(statements.values(), default=0)
        figure = Figure(
            p95(wall), statistics.median(used), megabytes, statements.total(), first, repeats, answer.streaming
        )
        self._record(name, subject, figure)
        self._note_forms(address, answer)
        return True

    def _process(self, name: str, subject: str, words: list[str], site: Installation) -> None:
        report, start = self.folder / "report.json", time.perf_counter()
        with (self.folder / "messages").open("w+") as messages:
            process = subprocess.Popen(
                [sys.executable, "-m", "benchmarks.everything.child", report, *words],
                cwd=self.folder,
                env=site.env | {"PYTHONPATH": str(ROOT)},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=messages,
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            ms, cpu_ms = 1000 * (time.perf_counter() - start), 1000 * (usage.ru_utime + usage.ru_stime)
            messages.seek(0)
            assert process.returncode == 0, f"{name}: {messages.read()}"
        self._record(name, subject, Figure(**{"ms": ms, "cpu_ms": cpu_ms} | json.loads(report.read_text())))

    def _record(self, name: str, subject: str, figure: Figure) -> None:
        print(f"{self.articles:,} articles {figure.ms:8,.0f} ms  {name}", file=sys.stderr, flush=True)
        self._done |= {subject, name}
        if self.wants(name):
            self.figures[name] = figure

    def _note_forms(self, address: str, answer: Any) -> None:
        """Only a page's own forms tell that it takes a POST."""
        if not answer.streaming and b"<form" in answer.content and answer["Content-Type"].startswith("text/html"):
            for form in lxml.html.fromstring(answer.content).xpath("//form[@method='post']"):
                self._lacking.setdefault(_subject("POST", urljoin(address, form.get("action", ""))), "")


class Person:
    """Someone with a browser and a token, or a visitor with neither."""

    def __init__(self, meter: Meter, user: User | None = None) -> None:
        self.meter, self.user = meter, user
        self.client = Client(headers={"Authorization": f"Token {issue_token(user=user)}"} if user else {})
        if user:
            self.client.force_login(user)

    def send(self, method: str, address: str, body: Any = None, *, htmx: bool = False) -> Any:
        """Untimed, and not rolled back."""
        # A message that no page has shown would be carried along by every later request.
        self.client.cookies.pop("messages", None)
        options: dict[str, Any] = {"headers": {"HX-Request": "true"}} if htmx else {}
        files = [each for each in (body or {}).values() if hasattr(each, "seek")]
        for file in files:
            file.seek(0)
        if method != "GET" and address.startswith(("/api/", "/v1/")) and not files:
            options["content_type"] = "application/json"
        return getattr(self.client, method.lower())(address, body or {}, **options)

    def time(self, method: str, address: str, body: Any = None, note: str = "", **options: Any) -> bool:
        """A page that accepts a form redirects, unless `stays` says that it does not."""
        redirects = method != "GET" and not (address.startswith(("/api/", "/v1/")) or options.get("htmx"))
        expected = range(302, 303) if redirects and not options.pop("stays", False) else range(200, 300)
        if options.pop("redirects", False):
            expected = range(302, 303)
        return self.meter.request(method, address, note, lambda: self.send(method, address, body, **options), expected)

    def do(self, method: str, address: str, body: Any = None, note: str = "", **options: Any) -> Any:
        """Timed, and then done for good."""
        self.time(method, address, body, note, **options)
        answer = self.send(method, address, body, htmx=options.get("htmx", False))
        assert answer.status_code < 400, f"{method} {address}: {answer.content[:500]}"
        return answer


def _timed(send: Callable[[], Any]) -> tuple[float, float, Any]:
    with transaction.atomic():
        start, used = time.perf_counter(), time.process_time()
        answer = send()
        for _piece in answer.streaming_content if answer.streaming else ():
            pass
        taken = 1000 * (time.perf_counter() - start), 1000 * (time.process_time() - used)
        transaction.set_rollback(True)
    return *taken, answer


def _subject(method: str, address: str) -> str:
    return f"{method} /{_plain(resolve(urlsplit(address).path).route)}"


def _plain(route: str) -> str:
    return re.sub(r"<\w+:(\w+)>", lambda part: part[1].removesuffix("_id").upper(), route)


def _known() -> list[str]:
    load_job_handlers()
    known = [f"legalindex {name}" for name, app in get_commands().items() if app == "legalindex"]
    for route, view in routes():
        methods = [m for m in ("get", "post", "put", "patch", "delete") if hasattr(getattr(view, "cls", None), m)]
        known += [f"{method.upper()} /{_plain(route)}" for method in methods or ["get"]]
    return known + [f"job {kind}" for kind in KINDS]
