"""Ids for acts and provisions whose file gives them none."""

import re
import zlib

# "(rev. 2012)", "(Stand am 1. Januar 2020)": the part of a title that differs between editions.
_VERSION = re.compile(r"\((?:rev|stand|stato|[ée]tat|as amended|as at|consolidated|version|versie)\b[^()]*\)", re.I)


def title_key(title: str) -> str:
    return slug(_VERSION.sub("", title))


def slug(text: str) -> str:
    words = re.sub(r"[^\w.:]+", "-", text.casefold()).strip("-.:") or "untitled"
    # Long titles often differ only at their end.
    return words if len(words) <= 120 else f"{words[:110]}-{zlib.crc32(words.encode()):08x}"
