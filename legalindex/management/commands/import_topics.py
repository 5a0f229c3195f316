from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from legalindex.formats.trees import read_tree
from legalindex.importing.records import refusing_bad_files
from legalindex.importing.trees import import_topics
from legalindex.management.base import LegalindexCommand
from legalindex.management.files import add_encoding_option, name_of, read_limited
from legalindex.topics.models import Index


class Command(LegalindexCommand):
    help = "Import a topic tree, and make its index if that is new."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--index", required=True, metavar="SLUG")
        parser.add_argument("--unit", choices=Index.UnitKind.values, help="what a new index files (default: article)")
        parser.add_argument("--language", default="", metavar="XX", help="of the main labels, if there are several")
        add_encoding_option(parser)

    def handle(self, *, file: Path, index: str, unit: str | None, language: str, **options: Any) -> None:
        with refusing_bad_files():
            parsed = read_tree(read_limited(file), name_of(file), language=language, encoding=options["encoding"])
            self.tell(*import_topics(parsed=parsed, slug=index, unit=unit, file_name=name_of(file)).messages)
