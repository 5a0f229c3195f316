import signal
import sys
from argparse import ArgumentParser
from typing import Any

import waitress
from django.core.management.base import CommandError
from django.urls import reverse

from legalindex.accounts.models import OneTimeLink
from legalindex.accounts.queries import needs_first_admin
from legalindex.accounts.services import issue_link
from legalindex.jobs.kinds import QUEUES
from legalindex.management.base import LegalindexCommand
from legalindex.management.supervisor import Supervisor
from legalindex.workflows.demo import demo_admin, load_demo
from legalindex.wsgi import application


class Command(LegalindexCommand):
    help = "Serve the site on this computer, with its background workers."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add a fictional library and print a sign-in link")
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *, demo: bool, port: int, **options: Any) -> None:
        try:
            server = waitress.create_server(application, host="127.0.0.1", port=port, threads=8)
        except (OSError, ValueError, OverflowError) as fault:
            raise CommandError(f"Port {port} cannot be used ({fault}). Choose another with --port.") from fault
        address = f"http://127.0.0.1:{port}"
        self.tell(f"legalindex is at {address}/. Stop it with Ctrl+C.")
        if demo:
            load_demo()
            secret = issue_link(purpose=OneTimeLink.Purpose.SIGN_IN, user=demo_admin())
            self.stdout.write(f"Sign in with this one-time link: {address}{reverse('sign-in-link', args=[secret])}")
        elif needs_first_admin():
            secret = issue_link(purpose=OneTimeLink.Purpose.FIRST_ADMIN)
            self.stdout.write(f"Create the first admin at: {address}{reverse('first-admin', args=[secret])}")
        self.stdout.flush()
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
        supervisor = Supervisor(QUEUES)
        try:
            server.run()
        finally:
            supervisor.stop()
