import datetime
from argparse import ArgumentParser
from contextlib import closing
from typing import Any

from django.core.management.base import CommandError

from legalindex.exporting.registry import AKN, XLSX, Scope, all_exports, download
from legalindex.indexing.queue.next_unit import open_units
from legalindex.management.base import LegalindexCommand, index_named


class Command(LegalindexCommand):
    help = "Write an export to standard output."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=list(all_exports()))
        parser.add_argument("--index", metavar="SLUG")
        parser.add_argument("--since", metavar="DATE", help="for changes: the first day, such as 2024-05-31")
        formats = (f"{name}: {', '.join(f.name for f in export.writers)}" for name, export in all_exports().items())
        parser.add_argument("--format", default="", help=f"the first is the default. {'; '.join(formats)}")

    def handle(self, *, what: str, index: str | None, **options: Any) -> None:
        if not index and not all_exports()[what].of_library:
            raise CommandError(f"Say which index to export the {what} of, with --index SLUG.")
        if index and not all_exports()[what].of_index:
            raise CommandError(f"The {what} are those of the whole library. Leave --index out.")
        if options["since"] is not None and what != "changes":
            raise CommandError("Only the changes can be exported since a day. Leave --since out.")
        scope = Scope(index_named(index) if index else None, since=_day(options["since"]))
        file = download(what, options["format"], scope)
        if file.format in (AKN, XLSX) and self.stdout.isatty():
            raise CommandError(f'This is not text. Send it to a file, by adding "> {file.file_name}".')
        if what == "suggestions" and index:
            self.warn_of_missing_shortlists(index)
        # When a reader such as `head` stops early, the query must end before the database is closed.
        with closing(file.pieces) as pieces:
            self.print_file(pieces)

    def warn_of_missing_shortlists(self, slug: str) -> None:
        if missing := open_units(index_named(slug)).filter(shortlist=None).count():
            self.tell(f"Left out, for want of a shortlist: {missing}. Run train --index {slug} first to get them all.")


def _day(typed: str | None) -> datetime.date | None:
    try:
        return None if typed is None else datetime.date.fromisoformat(typed)
    except ValueError:
        raise CommandError(f'"{typed}" is not a day. Write it with the year first, such as 2024-05-31.') from None
