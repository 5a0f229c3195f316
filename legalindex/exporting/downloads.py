"""Word and Excel downloads for any reader: small ones at once, and large ones as jobs."""

import dataclasses
import tempfile
from collections.abc import Callable, Generator, Iterator
from datetime import timedelta
from typing import IO
from uuid import UUID

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.http import Http404
from django.urls import reverse
from django.utils import timezone
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from legalindex.accounts.models import User, Viewer
from legalindex.backups.layout import DOWNLOADS_FOLDER
from legalindex.exporting import excel, word
from legalindex.exporting.extracts import Extract, Passage, Section
from legalindex.exporting.letterhead import letterhead
from legalindex.exporting.outlines import Wanted, characters_in, outline
from legalindex.exporting.registry import DOCX, XLSX, Download, Format
from legalindex.hints import listed
from legalindex.jobs.kinds import JobKind, Progress, Result
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.legislation.access import editions_open_to
from legalindex.publishing.limits import HourlyLimit
from legalindex.publishing.models import PreparedDownload

PREPARE = JobKind("prepare-download", gettext_lazy("Preparing a download"))
FORMATS = {each.name: each for each in (DOCX, XLSX)}
_WRITERS = {DOCX: word, XLSX: excel}
# Up to this many provisions and characters are made while the reader waits.
AT_ONCE, CHARACTERS_AT_ONCE = 300, 1_000_000
KEPT = timedelta(days=1)
BY_CALLER = HourlyLimit("large downloads", 10)
# These share a queue with training and imports, which visitors must not hold up for long.
MOST_WAITING = 5


def is_small(extract: Extract) -> bool:
    return extract.size <= AT_ONCE and characters_in(extract) <= CHARACTERS_AT_ONCE


def download_extract(extract: Extract, form: Format, origin: str) -> Download:
    """`origin` is the site's own address, for the links."""
    sections = ((section, section.passages()) for section in extract.sections)
    head = letterhead(origin)
    return _download(extract.title, form, lambda file: _WRITERS[form].write_extract(file, extract, sections, head))


def download_table(
    title: str, address: str, remarks: list[str], cells: list[list[str]], form: Format, origin: str
) -> Download:
    head = letterhead(origin)
    return _download(title, form, lambda file: _WRITERS[form].write_table(file, title, address, remarks, cells, head))


def request_download(*, viewer: Viewer, wanted: Wanted, form: Format, origin: str, caller: str) -> PreparedDownload:
    """Someone who asks again for what is being prepared gets the same one."""
    outline(viewer, wanted)
    user = viewer if isinstance(viewer, User) else None
    fields = {"wanted": dataclasses.asdict(wanted), "format": form.name, "viewer": user}
    waiting = PreparedDownload.objects.filter(job__state__in=[Job.State.WAITING, Job.State.RUNNING])
    if same := waiting.filter(**fields).first():
        return same
    if user is None:
        if waiting.filter(viewer=None).count() >= MOST_WAITING:
            message = _("Several large downloads are being prepared. Try again in a few minutes.")
            raise ValidationError(message, "hourly_limit")
        BY_CALLER.count(caller)
    with transaction.atomic():
        prepared = PreparedDownload.objects.create(**fields)
        prepared.job = request_job(PREPARE, by=user, download_id=prepared.pk, origin=origin)
        prepared.save(update_fields=["job"])
    return prepared


@PREPARE.handler
def prepare_download(progress: Progress, *, download_id: int, origin: str) -> Result:
    if (prepared := PreparedDownload.objects.filter(pk=download_id).first()) is None:
        return None
    try:
        extract = outline(prepared.viewer or AnonymousUser(), Wanted(**prepared.wanted))
    except Http404:
        raise ValidationError(_("This is no longer on the site.")) from None
    editions: set[int] = set()

    def sections() -> Iterator[tuple[Section, list[Passage]]]:
        for done, section in enumerate(extract.sections):
            passages = section.passages()
            editions.update(passage.edition.pk for passage in passages)
            progress((done + 0.5) / len(extract.sections))
            yield section, passages

    with tempfile.TemporaryFile() as file:
        _WRITERS[FORMATS[prepared.format]].write_extract(file, extract, sections(), letterhead(origin))
        PreparedDownload.objects.filter(pk=download_id).update(
            editions=sorted(editions), contents=sorted(extract.contents())
        )
        default_storage.delete(_stored_name(prepared))
        default_storage.save(_stored_name(prepared), File(file))
    return {"next": reverse("prepared-download", args=[prepared.token])}


def prepared_for(viewer: Viewer, token: UUID) -> PreparedDownload | None:
    recent = PreparedDownload.objects.filter(token=token, created_at__gt=timezone.now() - KEPT).exclude(job=None)
    prepared = recent.select_related("job").first()
    return prepared if prepared and prepared.viewer_id in (None, viewer.pk) else None


def fetch_prepared(prepared: PreparedDownload) -> Download:
    """Raises Http404 until it is ready, and once it holds anything that a new download would not."""
    viewer, name = prepared.viewer or AnonymousUser(), _stored_name(prepared)
    still_open = editions_open_to(viewer).filter(pk__in=listed(prepared.editions)).count() == len(prepared.editions)
    if not (prepared.job and prepared.job.state == Job.State.DONE and still_open and default_storage.exists(name)):
        raise Http404
    form = FORMATS[prepared.format]
    today = outline(viewer, Wanted(**prepared.wanted))
    if not today.contents().issuperset(prepared.contents):
        raise Http404

    def pieces() -> Generator[bytes, None, None]:
        with default_storage.open(name) as file:
            yield from file.chunks()

    return Download(_file_name(today.title, form), form, pieces())


def forget_old_downloads() -> None:
    PreparedDownload.objects.filter(created_at__lt=timezone.now() - KEPT).delete()
    try:
        stored = {f"{DOWNLOADS_FOLDER}/{name}" for name in default_storage.listdir(DOWNLOADS_FOLDER)[1]}
    except FileNotFoundError:
        return
    for name in stored - set(map(_stored_name, PreparedDownload.objects.all())):
        default_storage.delete(name)


def _download(title: str, form: Format, write: Callable[[IO[bytes]], None]) -> Download:
    def pieces() -> Generator[bytes, None, None]:
        with tempfile.TemporaryFile() as file:
            write(file)
            yield from File(file).chunks()

    return Download(_file_name(title, form), form, pieces())


def _file_name(title: str, form: Format) -> str:
    return f"{slugify(title)[:80] or 'provisions'}.{form.extension}"


def _stored_name(prepared: PreparedDownload) -> str:
    return f"{DOWNLOADS_FOLDER}/{prepared.token.hex}"
