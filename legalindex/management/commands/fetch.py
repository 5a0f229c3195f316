from argparse import ArgumentParser
from typing import Any

from legalindex.formats.dates import stated_date
from legalindex.importing.fetching.services import fetch_codes
from legalindex.importing.records import refusing_bad_files
from legalindex.management.base import LegalindexCommand, index_named


class Command(LegalindexCommand):
    help = "Import acts from Normattiva, the BWB, Cellar or the Vlaamse Codex, by identifier, address or citation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("asked", nargs="+", metavar="ID")
        parser.add_argument("--index", metavar="SLUG")
        parser.add_argument(
            "--date",
            default="",
            metavar="YYYY-MM-DD",
            help="the version in force then (default: the day in the address, or today)",
        )
        parser.add_argument("--language", default="", metavar="XX", help="for EU acts (default: en)")
        parser.add_argument(
            "--confirm-repeals", action="store_true", help="accept an edition that repeals much of a code"
        )

    def handle(self, *, asked: list[str], index: str | None, date: str, language: str, **options: Any) -> None:
        with refusing_bad_files():
            day = stated_date(date, "--date")
        messages, _page = fetch_codes(
            asked,
            days=[day] if day else [],
            language=language.lower(),
            index=index_named(index) if index else None,
            confirmed=options["confirm_repeals"],
            progress=self.show_progress,
        )
        self.tell(*messages)
