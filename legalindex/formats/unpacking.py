"""From a file's bytes to what is in it: gzip, ZIP, old formats and text encodings, within the stated limits."""

import codecs
import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from legalindex.formats import limits
from legalindex.formats.conversion import converted
from legalindex.formats.encodings import ENCODINGS
from legalindex.formats.messages import gettext, gettext_noop
from legalindex.formats.parsed import FormatError

ZIP = b"PK\x03\x04"

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
# The last two encodings are rare, and are too easily mistaken for Windows-1252 to be guessed.
_GUESSED = [*list(ENCODINGS)[:-2], "utf-8-sig", "utf-16-le", "utf-16-be"]
# A few accented letters fit several code pages about equally well. Within this much confidence, the commonest wins.
_WESTERN_HEAD_START = 0.045
# With more accented letters than this, the head start shrinks.
_FEW_LETTERS = 50
_NOT_TEXT = (b"PK", b"%PDF-", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"II*\x00", b"MM\x00*")


def unpack(data: bytes, name: str, encoding: str = "") -> bytes:
    """Check the size of a file, take it out of gzip, and convert an old format or a chosen `encoding`."""
    limits.check_size(data, name)
    if data.startswith(b"\x1f\x8b"):
        try:
            data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(limits.MAX_UNPACKED_BYTES + 1)
        except (OSError, EOFError, zlib.error):
            raise _damaged(name) from None
        limits.check_unpacked(len(data), name)
    return _recoded(converted(data, name), name, encoding)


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


def decode(data: bytes, name: str, among: Sequence[str] = _GUESSED) -> str:
    import chardet

    guesses = chardet.detect_all(
        data, ignore_threshold=True, include_encodings=among, max_bytes=len(data) + 1, compat_names=False
    )
    accented = len(data.translate(None, bytes(range(128))))
    head_start = _WESTERN_HEAD_START * _FEW_LETTERS / max(accented, _FEW_LETTERS)
    best = max(guesses, key=lambda each: each["confidence"] + head_start * (each["encoding"] == "cp1252"))
    # A file may be cut short in the middle of a character.
    text = data.decode(best["encoding"] or "utf-8", "replace")
    if (not best["encoding"] and "\ufffd" in text) or text.count("\x00", 0, 4096) > 4:
        raise FormatError(
            gettext("{name} is not a kind of file that can be imported. If it is text, save it as UTF-8.", name=name)
        )
    return text.removeprefix("\ufeff")


def _recoded(data: bytes, name: str, encoding: str) -> bytes:
    """A text file in the chosen `encoding`, as UTF-8 with a byte order mark, which no reader can mistake.

    A file that has such a mark already states its own encoding, and one that is not text has none.
    """
    if not encoding or data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, *_NOT_TEXT)):
        return data
    try:
        return data.decode(encoding).encode("utf-8-sig")
    except LookupError:
        message = gettext(
            '"{encoding}" is not an encoding. Choose from: {known}.', encoding=encoding, known=", ".join(ENCODINGS)
        )
    except UnicodeError as error:
        message = gettext(
            "{name}, line {line}: this is not text in the encoding {encoding}. Choose another encoding.",
            name=name,
            line=data.count(b"\n", 0, getattr(error, "start", 0)) + 1,
            encoding=encoding,
        )
    raise FormatError(message)


def storable(text: str) -> str:
    """Replace what databases refuse, one character for one, so that offsets into the text still hold."""
    return _UNSTORABLE.sub("\ufffd", text)


def _damaged(name: str) -> FormatError:
    return FormatError(
        gettext("{name} is damaged or cut short, and cannot be unpacked. Download or save it again.", name=name)
    )
