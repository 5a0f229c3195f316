from argparse import ArgumentParser
from typing import Any

from django.utils import timezone

from classifier.corpus import METHODS
from legalindex.indexing.retraining import TRAIN
from legalindex.jobs.services import cancel_waiting
from legalindex.learning.training import train_index
from legalindex.management.base import LegalindexCommand, index_named


class Command(LegalindexCommand):
    help = "Learn from all decisions so far, and give every undecided unit its shortlist."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--index", required=True, metavar="SLUG")
        parser.add_argument("--method", choices=METHODS, default="", help="default: the index's own, at first blend")

    def handle(self, *, index: str, method: str, **options: Any) -> None:
        trained, start = index_named(index), timezone.now()
        # This run does the work of any that waits. It needs no worker, so the state of a server is no matter.
        cancel_waiting(TRAIN, index_id=trained.pk)
        version = train_index(index=trained, method=method, progress=self.show_progress)
        seconds = (timezone.now() - start).total_seconds()
        self.tell(
            f"Model {version.number} ({version.method}) learned from {version.decided_units} decided units "
            f"in {seconds:.1f} s."
        )
