from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from legalindex.backups.services import restore
from legalindex.management.base import LegalindexCommand
from legalindex.management.schema import schema_lock


class Command(LegalindexCommand):
    help = "Load a backup into an empty installation, on either database."
    # The tables are made as the backup had them.
    needs_schema = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        with schema_lock():
            restore(file, self.show_progress)
        self.tell(f"Restored {file}.")
