"""Reads codes from a file, telling its format from its content."""

from legalindex.formats.identity import complete
from legalindex.formats.jsonl import read_jsonl
from legalindex.formats.parsed import FormatError, ParsedCode
from legalindex.formats.unpacking import decode, unpack


def read_codes(data: bytes, name: str, *, language: str = "") -> list[ParsedCode]:
    """`language` is used where the file states none, instead of a guess."""
    codes = read_jsonl(decode(unpack(data, name), name), name)
    if not codes:
        raise FormatError(f"{name} holds no codes. Check that it is the right file.")
    return [complete(code, name, language) for code in codes]
