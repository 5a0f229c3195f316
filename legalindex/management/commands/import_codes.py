from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from legalindex.formats.codes import read_codes
from legalindex.management.base import LegalindexCommand, index_named
from legalindex.workflows.imports import import_codes, refusing_bad_files


class Command(LegalindexCommand):
    help = "Import legislation. With --index the codes join that index, and topics in the files become decisions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--index", metavar="SLUG")
        parser.add_argument("--language", default="", metavar="XX", help="for files that do not state theirs")

    def handle(self, *, files: list[Path], index: str | None, language: str, **options: Any) -> None:
        joined = index_named(index) if index else None
        with refusing_bad_files():
            codes = [code for file in files for code in read_codes(file.read_bytes(), file.name, language=language)]
            names = ", ".join(file.name for file in files)
            self.tell(*import_codes(codes=codes, file_name=names, index=joined, progress=self.show_progress))
