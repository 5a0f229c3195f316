from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from legalindex.backups.writing import save_backup
from legalindex.management.base import LegalindexCommand


class Command(LegalindexCommand):
    help = "Write everything to one file. People can go on working meanwhile."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> None:
        save_backup(file, self.show_progress)
        self.tell(f"Wrote {file} ({file.stat().st_size / 1e6:.1f} MB).")
