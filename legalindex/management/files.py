from pathlib import Path

from legalindex.formats.limits import MAX_FILE_BYTES


def read_limited(file: Path) -> bytes:
    """No more than the readers need to see that a file is too large."""
    with file.open("rb") as opened:
        return opened.read(MAX_FILE_BYTES + 1)
