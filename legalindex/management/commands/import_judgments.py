from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from legalindex.formats.judgments import read_judgments
from legalindex.importing.judgments import import_judgments
from legalindex.importing.records import refusing_bad_files
from legalindex.management.base import LegalindexCommand, index_named
from legalindex.management.files import name_of, read_limited


class Command(LegalindexCommand):
    help = "Import judgments of Italy's Constitutional Court, and extract their decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--index", metavar="SLUG", help="queue the provisions that they rule on in this index")

    def handle(self, *, files: list[Path], index: str | None, **options: Any) -> None:
        filed_in = index_named(index) if index else None
        names = ", ".join(name_of(file) for file in files)
        with refusing_bad_files():
            parsed = [judgment for file in files for judgment in read_judgments(read_limited(file), name_of(file))]
        self.tell(*import_judgments(parsed, name=names, index=filed_in, progress=self.show_progress))
