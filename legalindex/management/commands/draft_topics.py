from argparse import ArgumentParser
from typing import Any

from legalindex.formats.writing import as_jsonl
from legalindex.learning.drafting import draft_topics
from legalindex.management.base import LegalindexCommand, index_named
from legalindex.management.recipes import whole_number


class Command(LegalindexCommand):
    help = "Print a topic tree drafted from the acts, as JSON Lines that import_topics reads. No topic is stored."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--index", metavar="SLUG", help="draft from this index's acts; default: the library's")
        parser.add_argument(
            "--topics", type=whole_number(1, 1_000_000), metavar="N", help="the most leaves; default: by the acts' size"
        )

    def handle(self, *, index: str | None, topics: int | None, **options: Any) -> None:
        drafted = draft_topics(index=index_named(index) if index else None, leaves=topics, progress=self.show_progress)
        self.tell(*drafted.messages)
        self.print_file(as_jsonl(drafted.lines))
