"""Uploaded files that wait in the storage until a job has read them."""

import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from legalindex.formats.unpacking import storable
from legalindex.importing.records import refusing_bad_files

# A stored file and the name that it came with.
Kept = Sequence[Sequence[str]]


def keep_files(uploaded: Sequence[File]) -> Kept:
    return [[default_storage.save(f"uploads/{uuid.uuid4().hex}", file), storable(file.name or "")] for file in uploaded]


@contextmanager
def kept_contents(kept: Kept) -> Iterator[list[tuple[bytes, str]]]:
    """The files go once they are imported or refused. After any other fault they stay, for the next try."""
    contents = []
    for stored, name in kept:
        if not default_storage.exists(stored):
            raise ValidationError(
                _("%(name)s has been dealt with already. To try again, upload it again.") % {"name": name}
            )
        with default_storage.open(stored) as file:
            contents.append((file.read(), name))
    refusal = None
    try:
        with refusing_bad_files():
            yield contents
    except ValidationError as fault:
        refusal = fault
    for stored, _name in kept:
        default_storage.delete(stored)
    if refusal:
        raise refusal
