import os
import threading
from argparse import SUPPRESS, ArgumentParser
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.db.models import Q
from filelock import FileLock

from legalindex.administration.housekeeping import request_housekeeping
from legalindex.discovery import load_job_handlers
from legalindex.jobs.kinds import QUEUES, QUICK
from legalindex.learning.jobs import STUDIES
from legalindex.management.base import LegalindexCommand


class Command(LegalindexCommand):
    help = "Run a Celery worker for background jobs. `serve` starts its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", action="append", choices=QUEUES, help="default: both")
        parser.add_argument("--supervised", type=Path, help=SUPPRESS)
        parser.add_argument("--studies", choices=["only", "none"], help=SUPPRESS)

    def handle(self, *, queue: list[str] | None, supervised: Path | None, studies: str | None, **options: Any) -> None:
        from legalindex.jobs.worker import work

        if supervised:
            threading.Thread(target=_end_with_the_server, args=[supervised], daemon=True).start()
        if hasattr(os, "nice"):
            # Lower the CPU priority, so that on one machine pages come first, then refreshes, then training.
            os.nice(5 if queue == [QUICK] else 15)
        load_job_handlers()
        request_housekeeping()
        is_study = Q(kind__in=STUDIES)
        work(queue or list(QUEUES), {"only": is_study, "none": ~is_study, None: Q()}[studies])


def _end_with_the_server(lock: Path) -> None:
    """Waiting on a pipe would do too, but on Windows a thread that reads standard input deadlocks loading NumPy."""
    with FileLock(lock).acquire(poll_interval=0.2), suppress(OSError):
        lock.unlink()
    os._exit(0)
