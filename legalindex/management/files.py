from argparse import ArgumentParser
from pathlib import Path

from legalindex.formats.limits import MAX_FILE_BYTES
from legalindex.formats.unpacking import storable


def add_encoding_option(parser: ArgumentParser) -> None:
    parser.add_argument("--encoding", default="", metavar="NAME", help="of text files, such as cp1250 (default: guess)")


def read_limited(file: Path) -> bytes:
    """Reads at most one byte past the size limit, which is enough for a parser to refuse the file."""
    with file.open("rb") as opened:
        return opened.read(MAX_FILE_BYTES + 1)


def name_of(file: Path) -> str:
    """The file's name, with a placeholder for each byte that is not valid text and so cannot be stored."""
    return storable(file.name)
