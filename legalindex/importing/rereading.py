"""Reading an upload again, in another encoding or with a person's word on what its columns hold."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.formats.layouts import Layout
from legalindex.importing.drafts import corrections_in, lock_upload
from legalindex.importing.models import Upload
from legalindex.importing.records import refusing_bad_files
from legalindex.importing.uploads import READ
from legalindex.jobs.services import request_job
from legalindex.legislation.models import Content


@transaction.atomic
def read_again(*, upload: Upload, by: User, encoding: str = "", table: dict[str, Any] | None = None) -> None:
    """`table` has the fields of a `Layout` but its content. The new preview keeps the corrections of this one."""
    lock_upload(upload)
    if upload.state == Upload.State.READING and (upload.encoding, upload.table) == (encoding, table):
        return
    if not upload.can_be_read_again:
        raise ValidationError(_("This upload is being read or imported, or has no file to read again."))
    if table is not None:
        if table["sheet"] >= len(upload.sheets):
            raise ValidationError(
                _("This upload has no such sheet. Columns can be chosen for one spreadsheet at a time.")
            )
        with refusing_bad_files():
            Layout(upload.content, **table).check()
    if upload.content == Content.CODES:
        upload.corrections = corrections_in(upload)
    upload.drafts.all().only("pk").delete()
    upload.state, upload.faults, upload.encoding, upload.table = Upload.State.READING, [], encoding, table
    upload.job = request_job(READ, by=by, upload_id=upload.pk, index_id=upload.index_id)
    upload.save(update_fields=["state", "faults", "encoding", "table", "corrections", "job"])
