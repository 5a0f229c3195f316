"""Codes that a large import on SQLite has written ahead of its last transaction. See `importing/unfinished.py`."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache

from django.conf import settings
from django.db import OperationalError, connection
from django.utils.translation import gettext as _
from filelock import BaseFileLock, FileLock

from legalindex.legislation.models import Code


class ImportUnderWay(OperationalError):
    """As when the database is away, a job waits and is tried again, and a request is answered with 503."""


@cache
def import_lock() -> BaseFileLock:
    """Held by whoever writes or removes such codes. It ends with its process, and is locked only for its own thread."""
    return FileLock(settings.DATA / "import.lock")


def can_write_ahead() -> bool:
    return connection.vendor == "sqlite" and not connection.in_atomic_block


def between_imports() -> AbstractContextManager[object]:
    """Waits for an import that is at work, except in a transaction, for which the import would wait in turn."""
    return import_lock() if can_write_ahead() else nullcontext()


def await_import() -> None:
    if any_arriving():
        with between_imports():
            pass
        refuse_during_import()


def any_arriving() -> bool:
    return Code.objects.filter(arriving=True).exists()


def refuse_during_import() -> None:
    if not import_lock().is_locked and any_arriving():
        raise ImportUnderWay(_("A large import is being saved, and this has to wait for it. Try again in a minute."))
