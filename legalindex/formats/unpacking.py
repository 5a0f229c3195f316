"""From a file's bytes to what is in it: gzip, ZIP and text encodings, within the stated limits."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from legalindex.formats import limits
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError

ZIP = b"PK\x03\x04"
# The container of Office 97-2003 files, and of newer ones that have a password.
OLD_OFFICE = b"\xd0\xcf\x11\xe0"

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def unpack(data: bytes, name: str) -> bytes:
    """Check the size of a file, and take it out of gzip if it is in one."""
    limits.check_size(data, name)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_UNPACKED_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise _damaged(name) from None
        limits.check_unpacked(len(data), name)
    if data.startswith(OLD_OFFICE):
        raise FormatError(
            gettext(
                "{name} is protected by a password, or is in the old Word or Excel format (.doc, .xls). Open it, and "
                "save it as .docx or .xlsx without a password.",
                name=name,
            )
        )
    return data


@contextmanager
def open_zip(data: bytes, name: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            limits.check_count(len(members), limits.MAX_FILES_IN_ARCHIVE, gettext_noop("files"), name)
            # zipfile never reads past a member's declared size, so the declared sizes are a true bound.
            limits.check_unpacked(sum(member.file_size for member in members), name)
            if any(member.flag_bits & 1 for member in members):
                raise FormatError(
                    gettext("{name} is protected by a password. Unpack it, and import the files in it.", name=name)
                )
            yield archive
    except FormatError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OSError, ValueError):
        raise _damaged(name) from None


def decode(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    # The threshold is off because legal text is often "messy" by the library's measure: rows of dots, say.
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100, preemptive_behaviour=False)
    # Bytes are not valid UTF-8 by accident, however odd the characters that they spell.
    match = min(matches, key=lambda each: each.encoding != "utf_8", default=None)
    if match is None or (text := str(match)).count("\x00", 0, 4096) > 4:
        raise FormatError(
            gettext("{name} is not a kind of file that can be imported. If it is text, save it as UTF-8.", name=name)
        )
    return text.removeprefix("\ufeff")


def storable(text: str) -> str:
    """Replace what databases refuse, one character for one, so that offsets into the text still hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def _damaged(name: str) -> FormatError:
    return FormatError(
        gettext("{name} is damaged or cut short, and cannot be unpacked. Download or save it again.", name=name)
    )
