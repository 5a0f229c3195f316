"""What an amendment did to a text, as HTML."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

# Beyond this many characters, long unchanged stretches are left out.
SHOWN_WHOLE = 30_000
# Comparing takes time that grows with the square of the length, so longer passages are shown as replaced whole.
MOST_COMPARED = 1_500
UNCHANGED_LINES_SHOWN = 3


def difference(before: str, after: str) -> SafeString:
    """The new text, with <del> and <ins> around what was removed and added."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    pieces: list[str] = []
    for change, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        if change != "equal":
            pieces += _changed_words("".join(old[old_start:old_end]), "".join(new[start:end]))
        elif len(after) > SHOWN_WHOLE and end - start > 2 * UNCHANGED_LINES_SHOWN:
            kept = [*new[start : start + UNCHANGED_LINES_SHOWN], "[…]\n", *new[end - UNCHANGED_LINES_SHOWN : end]]
            pieces += map(escape, kept)
        else:
            pieces += map(escape, new[start:end])
    return mark_safe("".join(pieces))


def _changed_words(before: str, after: str) -> Iterator[str]:
    old, new = (re.findall(r"\w+|\W", text) for text in (before, after))
    whole = [("replace", 0, len(old), 0, len(new))]
    short = max(len(old), len(new)) <= MOST_COMPARED
    changes = SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes() if short else whole
    for change, old_start, old_end, start, end in changes:
        if change == "equal":
            yield escape("".join(new[start:end]))
            continue
        if old_start < old_end:
            yield format_html("<del>{}</del>", "".join(old[old_start:old_end]))
        if start < end:
            yield format_html("<ins>{}</ins>", "".join(new[start:end]))
