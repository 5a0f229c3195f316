import os
import sys
from argparse import ArgumentParser
from importlib.util import find_spec
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.db import connections

from legalindex.management.base import LegalindexCommand
from legalindex.management.links import announce_address, first_admin_invitation


class Command(LegalindexCommand):
    help = "Serve the pages and the API from several processes, behind a proxy. Start workers separately."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--bind", default="127.0.0.1:8000", metavar="HOST:PORT")
        parser.add_argument("--processes", type=int, default=min(os.cpu_count() or 1, 4))

    def handle(self, *, bind: str, processes: int, **options: Any) -> None:
        if find_spec("gunicorn") is None:
            raise CommandError(
                "This command needs the extra `server`. In the project's folder: pip install '.[server]'"
            )
        if invitation := first_admin_invitation(announce_address(f"http://{bind}")):
            self.stdout.write(invitation)
            self.stdout.flush()
        connections.close_all()
        arguments = ["--bind", bind, "--workers", str(processes), "--threads", str(settings.WEB_THREADS)]
        # Longer than a proxy keeps an idle connection, or it may send a request down one that is being closed.
        arguments += ["--keep-alive", "75", "--log-level", "warning"]
        os.execv(
            sys.executable, [sys.executable, "-m", "gunicorn", *arguments, "--no-control-socket", "legalindex.wsgi"]
        )
