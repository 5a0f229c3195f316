from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from legalindex.accounts.queries import find_user
from legalindex.administration.invitations import issue_password_link
from legalindex.management.base import LegalindexCommand
from legalindex.management.links import site_address


class Command(LegalindexCommand):
    help = "Print a one-time link at which a user chooses a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *, name: str, **options: Any) -> None:
        if (user := find_user(name)) is None:
            raise CommandError(f'There is no user "{name}". Add one with add_user.')
        self.stdout.write(site_address() + issue_password_link(user=user, by=None))
