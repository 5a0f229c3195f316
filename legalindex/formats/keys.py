"""Ids for acts and provisions whose file gives them none."""

import re
import zlib

from legalindex.formats.identity import _VERSION


def title_key(title: str) -> str:
    return slug(_VERSION.sub("", title))


def slug(text: str) -> str:
    words = re.sub(r"[^\w.:]+", "-", text.casefold()).strip("-.:") or "untitled"
    # Long titles often differ only at their end.
    return words if len(words) <= 120 else f"{words[:110]}-{zlib.crc32(words.encode()):08x}"
