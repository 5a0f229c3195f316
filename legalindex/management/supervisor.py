"""The worker processes that `serve` keeps running beside the web server."""

import subprocess
import sys
import threading
import uuid
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import Error, connection
from filelock import FileLock

from legalindex.jobs.kinds import LONG, QUICK
from legalindex.jobs.queries import claimable_jobs
from legalindex.learning.jobs import STUDIES

_FOR_STUDIES = f"--queue {LONG} --studies only"


class Supervisor:
    """Keeps one worker running for each queue.

    The first evaluation, simulation or health check starts a third for these studies, so that imports need not wait.
    """

    def __init__(self) -> None:
        # The system frees this lock however the server ends. Each worker watches it, and so never outlives the server.
        self._alive = FileLock(settings.DATA / f"server-{uuid.uuid4().hex}.lock")
        self._alive.acquire()
        # A broker gives a message to whichever worker is free, so only without one can the jobs be shared out.
        self._sets_studies_apart = settings.CELERY_BROKER_URL == "memory://"
        long = f"--queue {LONG} --studies none" if self._sets_studies_apart else f"--queue {LONG}"
        self._workers = {options: self._start(options) for options in (f"--queue {QUICK}", long)}
        self._stopped = threading.Event()
        self._watcher = threading.Thread(target=self._watch, daemon=True)
        self._watcher.start()

    def stop(self) -> None:
        self._stopped.set()
        self._watcher.join()
        for worker in self._workers.values():
            # Jobs are safe to run twice, so there is no need to wait for one.
            worker.kill()
            worker.wait()
        self._alive.release()
        Path(self._alive.lock_file).unlink(missing_ok=True)

    def _watch(self) -> None:
        while not self._stopped.wait(1):
            for options, worker in self._workers.items():
                if worker.poll() is not None:
                    self._workers[options] = self._start(options)
            if self._sets_studies_apart and _FOR_STUDIES not in self._workers and _a_study_waits():
                self._workers[_FOR_STUDIES] = self._start(_FOR_STUDIES)

    def _start(self, options: str) -> subprocess.Popen[bytes]:
        command = [
            sys.executable,
            "-m",
            "legalindex",
            "worker",
            *options.split(),
            "--supervised",
            self._alive.lock_file,
        ]
        # Its own process group shields it from Ctrl+C. In its own session, Linux would ignore its low priority.
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=sys.stderr, process_group=0)


def _a_study_waits() -> bool:
    with suppress(Error):
        return claimable_jobs().filter(kind__in=STUDIES).exists()
    connection.close()
    return False
