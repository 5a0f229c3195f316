"""Reads the codes in one file, all or nothing."""

import zlib

from legalindex.formats.batch import read_batch
from legalindex.formats.identity import title_key
from legalindex.formats.parsed import FormatError, ParsedCode, Progress


def read_codes(data: bytes, name: str, *, language: str = "", progress: Progress | None = None) -> list[ParsedCode]:
    """`language` is used where the file states none, instead of a guess."""
    batch = read_batch([(name, data)], language=language, progress=progress)
    if batch.failures:
        raise FormatError("\n".join(batch.failures))
    return batch.codes


def read_pasted(text: str, *, title: str = "", language: str = "") -> ParsedCode:
    name = "The pasted text"
    data = text.encode(errors="replace")
    code, *others = read_codes(data, name, language=language)
    if others:
        raise FormatError(f"{name} holds several codes. Paste one at a time, or upload them as a file.")
    if title.strip():
        code.key = title_key(title) if code.key == title_key(code.title) else code.key
        code.title = title.strip()
    elif code.title == name:
        # Two untitled texts are not editions of each other.
        code.key = f"pasted-{zlib.crc32(data):08x}"
    return code
