from pathlib import Path

from legalindex.formats.limits import MAX_FILE_BYTES
from legalindex.formats.unpacking import storable


def read_limited(file: Path) -> bytes:
    """No more than the readers need to see that a file is too large."""
    with file.open("rb") as opened:
        return opened.read(MAX_FILE_BYTES + 1)


def name_of(file: Path) -> str:
    """A name from another system may hold bytes that are not text here."""
    return storable(file.name)
