import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from legalindex.management.base import LegalindexCommand, index_named
from legalindex.workflows import exports

OF_AN_INDEX = {"suggestions": exports.suggestion_lines, "index": exports.index_lines, "topics": exports.topic_lines}
OF_THE_LIBRARY = {"codes": exports.code_lines}


class Command(LegalindexCommand):
    help = "Write an export to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=[*OF_AN_INDEX, *OF_THE_LIBRARY])
        parser.add_argument("--index", metavar="SLUG")
        parser.add_argument("--format", choices=["jsonl"], default="jsonl")

    def handle(self, *, what: str, index: str | None, **options: Any) -> None:
        if what in OF_THE_LIBRARY:
            lines = OF_THE_LIBRARY[what]()
        elif index:
            lines = OF_AN_INDEX[what](index_named(index))
        else:
            raise CommandError(f"Say which index to export the {what} of, with --index SLUG.")
        for line in lines:
            self.stdout.write(json.dumps(line))
