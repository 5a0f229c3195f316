"""Backups made from the pages, and restoring."""

import tempfile
import zipfile
from contextlib import suppress
from pathlib import Path

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.backups.layout import MANIFEST, OWN_FOLDER
from legalindex.backups.restoring import restore_backup
from legalindex.backups.writing import write_backup
from legalindex.bulk import analyse
from legalindex.formats.unpacking import storable
from legalindex.jobs.kinds import JobKind, Progress, Result, ignore_progress
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.search.models import SearchText
from legalindex.search.services import rebuild

BACK_UP = JobKind("back-up", _("Making a backup"))
KEPT = 3


def request_backup(*, by: User) -> Job:
    return request_job(BACK_UP, by=by)


@BACK_UP.handler
def back_up(progress: Progress) -> Result:
    name = default_storage.get_available_name(f"{OWN_FOLDER}/legalindex-{timezone.localtime():%Y-%m-%d-%H%M%S}.zip")
    try:
        with tempfile.TemporaryFile() as file:
            write_backup(file, progress)
            name = default_storage.save(name, File(file))
        progress(1)
    except BaseException as fault:
        # Whatever went wrong, and also if the job was stopped, no part of this backup may stay.
        default_storage.delete(name)
        if not isinstance(fault, OSError):
            raise
        message = _("The backup could not be saved (%(reason)s). Make room on the disk or let the server write there.")
        raise ValidationError(message % {"reason": fault}) from fault
    for old in set(_stored_files()) - set(stored_backups()[:KEPT]):
        default_storage.delete(f"{OWN_FOLDER}/{old}")
    return {"next": reverse("backups"), "name": Path(name).name}


def stored_backups() -> list[str]:
    """Newest first, without any that is still being written or was cut short."""
    return [name for name in _stored_files() if _is_whole(name)]


def _is_whole(name: str) -> bool:
    """A ZIP file's table of contents is written last."""
    with suppress(OSError, zipfile.BadZipFile), default_storage.open(f"{OWN_FOLDER}/{name}") as file:
        return MANIFEST in zipfile.ZipFile(file).namelist()
    return False


def _stored_files() -> list[str]:
    with suppress(FileNotFoundError):
        return sorted(default_storage.listdir(OWN_FOLDER)[1], reverse=True)
    return []


def open_backup(*, name: str, by: User) -> File | None:
    if name not in stored_backups():
        return None
    log_action(by=by, action=gettext_noop("downloaded a backup"), subject=name)
    return default_storage.open(f"{OWN_FOLDER}/{name}")


def restore(path: Path, progress: Progress = ignore_progress) -> None:
    restore_backup(path, progress)
    analyse()
    rebuild()
    analyse(SearchText)
    log_action(by=None, action=gettext_noop("restored a backup"), subject=storable(path.name))
