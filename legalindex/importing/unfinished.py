"""A large import on SQLite, which has one writer, saves its new codes in parts so that experts can go on deciding.

Those codes are `arriving` until the import's last transaction. Nobody can read them or file in them, and other
changes to the library wait. If that transaction never comes, they are removed. So the import is whole or absent.
"""

import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import transaction
from django.db.models import Count
from django.utils.translation import gettext_lazy as _

from legalindex.hints import listed
from legalindex.importing.editions import follow_up
from legalindex.indexing.filing.writer import delete_units
from legalindex.indexing.models import Unit
from legalindex.jobs.kinds import JobKind, Progress
from legalindex.jobs.services import request_job
from legalindex.legislation.arriving import any_arriving, import_lock
from legalindex.legislation.models import Code, Import
from legalindex.legislation.services import lock_library
from legalindex.topics.models import Index

REMOVE_UNFINISHED = JobKind("remove-unfinished-import", _("Checking that an import has finished"))
ARTICLES_A_PART = 2000
# A writer that waits for SQLite looks again every tenth of a second.
PAUSE_SECONDS = 0.11
T = TypeVar("T")


def in_parts(codes: Iterable[T], articles_in: Callable[[T], int]) -> list[list[T]]:
    parts: list[list[T]] = []
    room = 0
    for code in codes:
        # A code's own rows take about as long as ten articles.
        size = articles_in(code) + 10
        if size > room:
            parts.append([])
            room = ARTICLES_A_PART
        parts[-1].append(code)
        room -= size
    return parts


@contextmanager
def whole_or_absent() -> Iterator[None]:
    """Waits for any other such import. Whatever is still arriving at the end is removed."""
    with import_lock():
        remove_unfinished_import()
        try:
            yield
        finally:
            remove_unfinished_import()


def hold_back(code_ids: Collection[int]) -> None:
    """In the transaction that wrote these codes."""
    if not any_arriving():
        # For a command that is killed while the site goes on running.
        request_job(REMOVE_UNFINISHED)
    Code.objects.filter(pk__in=listed(code_ids)).update(arriving=True)
    transaction.on_commit(lambda: time.sleep(PAUSE_SECONDS))


def remove_unfinished_import() -> None:
    """If the import is still at work, this waits until it has finished. Call it outside any transaction."""
    if not any_arriving():
        return
    with import_lock():
        sizes = Code.objects.filter(arriving=True).annotate(size=Count("placements")).values_list("pk", "size")
        # Deleting takes longer than writing.
        for part in in_parts(list(sizes), lambda code: 2 * code[1]):
            _remove([pk for pk, _size in part])
            time.sleep(PAUSE_SECONDS)


@REMOVE_UNFINISHED.handler
def remove_in_worker(progress: Progress) -> None:
    remove_unfinished_import()


@transaction.atomic
def _remove(code_ids: list[int]) -> None:
    lock_library()
    source = Import.objects.filter(editions__code=code_ids[0]).earliest("pk")
    indexes = list(Index.objects.filter(codes=code_ids[0]))
    delete_units(list(Unit.objects.filter(code__in=code_ids).values_list("pk", flat=True)))
    Code.objects.filter(pk__in=code_ids).delete()
    is_last = not any_arriving()
    # A model may have learned from their filings meanwhile.
    follow_up(code_ids, indexes if is_last else ())
    if is_last:
        source.delete()
