import sys
from argparse import ArgumentParser
from getpass import getpass
from typing import Any

from django.core.management.base import CommandError
from django.db import transaction

from legalindex.accounts.models import Role
from legalindex.administration.accounts import add_user, issue_token
from legalindex.management.base import LegalindexCommand


class Command(LegalindexCommand):
    help = "Add a user with a role on the whole site."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")
        parser.add_argument("--role", required=True, choices=["reader", "expert", "admin"])
        parser.add_argument("--token", action="store_true", help="ask for no password, and print an API token")

    def handle(self, *, name: str, role: str, token: bool, **options: Any) -> None:
        password = None if token else _ask_password()
        with transaction.atomic():
            user = add_user(name=name, role=Role[role.upper()], password=password)
            if token:
                self.stdout.write(issue_token(user=user))
            else:
                self.tell(f"Added {name} as {role}.")


def _ask_password() -> str:
    if not sys.stdin.isatty():
        return sys.stdin.readline().rstrip("\r\n")
    if (password := getpass()) != getpass("Password again: "):
        raise CommandError("The two passwords differ. No user was added.")
    return password
