import os
import sys
import threading
from argparse import SUPPRESS, ArgumentParser
from typing import Any

from django.db.models import Q

from legalindex.administration.housekeeping import request_housekeeping
from legalindex.discovery import load_job_handlers
from legalindex.jobs.kinds import QUEUES, QUICK
from legalindex.learning.jobs import STUDIES
from legalindex.management.base import LegalindexCommand


class Command(LegalindexCommand):
    help = "Run a Celery worker for background jobs. `serve` starts its own."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--queue", action="append", choices=QUEUES, help="default: both")
        parser.add_argument("--supervised", action="store_true", help=SUPPRESS)
        parser.add_argument("--studies", choices=["only", "none"], help=SUPPRESS)

    def handle(self, *, queue: list[str] | None, supervised: bool, studies: str | None, **options: Any) -> None:
        from legalindex.jobs.worker import work

        if supervised:
            threading.Thread(target=_end_with_the_server, daemon=True).start()
        if hasattr(os, "nice"):
            # Lower the CPU priority, so that on one machine pages come first, then refreshes, then training.
            os.nice(5 if queue == [QUICK] else 15)
        load_job_handlers()
        request_housekeeping()
        is_study = Q(kind__in=STUDIES)
        work(queue or list(QUEUES), {"only": is_study, "none": ~is_study, None: Q()}[studies])


def _end_with_the_server() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)
