import sys
from collections.abc import Iterable
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import OperationalError

from legalindex.disk import DISK_FULL, is_disk_full
from legalindex.importing.editions import catch_up
from legalindex.management.schema import ensure_schema
from legalindex.topics.models import Index
from legalindex.topics.queries import all_indexes, index_with_slug


class LegalindexCommand(BaseCommand):
    """Prepares the database first, and turns each refusal into a message without a traceback."""

    # The checks import every page, which no command but `serve` needs.
    requires_system_checks: list[str] = []
    needs_schema = True

    def execute(self, *args: Any, **options: Any) -> str | None:
        # Standard error carries progress too, so Django must not colour it red.
        self.stderr.style_func = None
        try:
            if self.needs_schema:
                ensure_schema()
                catch_up()
            return super().execute(*args, **options)
        except ValidationError as refusal:
            raise CommandError(" ".join(refusal.messages)) from refusal
        except OperationalError as outage:
            message = DISK_FULL if is_disk_full(outage) else f"The database cannot be used: {outage}"
            raise CommandError(message) from outage
        except UnicodeEncodeError as fault:
            raise CommandError(f"{fault.object[:80]!a} is not text in this terminal's encoding. Use UTF-8.") from fault
        except BrokenPipeError:
            sys.exit(1)
        except OSError as fault:
            raise CommandError(f"{fault.filename}: {fault.strerror}." if fault.filename else str(fault)) from fault

    def tell(self, *messages: str) -> None:
        for message in messages:
            self.stderr.write(message)

    def print_file(self, pieces: Iterable[bytes]) -> None:
        """As they are, whatever the terminal's encoding."""
        for piece in pieces:
            if hasattr(self.stdout, "buffer"):
                self.stdout.buffer.write(piece)
            else:
                self.stdout.write(piece.decode(), ending="")
        self.stdout.flush()

    def show_progress(self, share: float) -> None:
        if self.stderr.isatty():
            self.stderr.write(f"{share:4.0%}", ending="\r")


def index_named(slug: str) -> Index:
    if index := index_with_slug(slug):
        return index
    known = ", ".join(index.slug for index in all_indexes()) or "none yet"
    raise CommandError(f'There is no index "{slug}" (known: {known}). Make it with import_topics FILE --index {slug}.')
