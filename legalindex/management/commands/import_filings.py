from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from legalindex.formats.filings import read_filings
from legalindex.importing.records import refusing_bad_files
from legalindex.importing.sheets import FilingImport
from legalindex.management.base import LegalindexCommand, index_named
from legalindex.management.files import add_encoding_option, name_of, read_limited


class Command(LegalindexCommand):
    help = "Import existing filings from a spreadsheet or an export. Rows that do not match wait on the import's page."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--index", required=True, metavar="SLUG")
        add_encoding_option(parser)

    def handle(self, *, file: Path, index: str, **options: Any) -> None:
        target = index_named(index)
        with refusing_bad_files():
            rows = read_filings(read_limited(file), name_of(file), encoding=options["encoding"])
            filings = FilingImport(rows, index=target, by=None, progress=self.show_progress)
            self.tell(*filings.carry_out(name_of(file)).messages, *filings.problems)
