"""Telling that the disk is full, whichever part of the program meets it first."""

import errno
import shutil
import sqlite3

from django.conf import settings
from django.utils.translation import gettext_lazy as _

DISK_FULL = _("The server's disk is full, so nothing was saved. Whoever runs the site must make room on it.")
# With less than this free, the next decision may already fail.
_LEAST_FREE_BYTES = 1_000_000
_POSTGRESQL_DISK_FULL = "53100"


def has_room(for_bytes: int = 0) -> bool:
    """On the disk of the data folder, which holds uploads, models and an SQLite database."""
    return shutil.disk_usage(settings.DATA).free >= for_bytes + _LEAST_FREE_BYTES


def is_disk_full(fault: BaseException | None) -> bool:
    """Whether this fault, or one that caused it, says so."""
    while fault:
        if (
            getattr(fault, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            or getattr(fault, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL
            or getattr(fault, "sqlstate", None) == _POSTGRESQL_DISK_FULL
            # SQLite reports a journal that cannot grow as a mere input or output error.
            or (isinstance(fault, sqlite3.OperationalError) and not has_room())
        ):
            return True
        fault = fault.__cause__
    return False
