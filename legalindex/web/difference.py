"""What an amendment did to a text, as HTML."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

# Beyond this many characters, long unchanged stretches are left out.
SHOWN_WHOLE = 30_000
# Comparing takes time that grows with the square of the length, so longer passages are shown as replaced whole.
MOST_COMPARED = 1_500
UNCHANGED_LINES_SHOWN = 3
BRIEF_LENGTH = 900
CONTEXT_LENGTH = 110

# A stretch of text, with "del" or "ins" if it was removed or added.
Piece = tuple[str, str]


def difference(before: str, after: str) -> SafeString:
    """The new text, with <del> and <ins> around what was removed and added."""
    pieces: list[Piece] = []
    for old, new in _blocks(before, after):
        if old != new:
            pieces += _changed_words("".join(old), "".join(new))
        elif len(after) > SHOWN_WHOLE and len(new) > 2 * UNCHANGED_LINES_SHOWN:
            pieces.append(("", "".join([*new[:UNCHANGED_LINES_SHOWN], "[…]\n", *new[-UNCHANGED_LINES_SHOWN:]])))
        else:
            pieces.append(("", "".join(new)))
    return _drawn(pieces)


def brief_difference(before: str, after: str) -> SafeString:
    """For lists: only the lines that changed, and no more than about `BRIEF_LENGTH` characters of them."""
    pieces: list[Piece] = []
    room = BRIEF_LENGTH
    for old, new in _blocks(f"{before}\n" if before else "", f"{after}\n" if after else ""):
        for tag, text in [("", "[…]\n")] if old == new else _changed_words("".join(old), "".join(new)):
            if not tag and len(text) > 3 * CONTEXT_LENGTH:
                text = f"{text[:CONTEXT_LENGTH].rpartition(' ')[0]} […] {text[-CONTEXT_LENGTH:].partition(' ')[2]}"
            if len(text) > room:
                return _drawn([*pieces, (tag, text[:room].rpartition(" ")[0]), ("", " […]")])
            pieces.append((tag, text))
            room -= len(text)
    return _drawn(pieces)


def facing_lines(before: str, after: str) -> list[tuple[SafeString, SafeString]]:
    """Rows of a table: the old text with what was removed, beside the new one with what was added."""
    rows = []
    for old, new in _blocks(before, after):
        # Where lines came or went it is not known which answers to which, so they stay together.
        pairs = list(zip(old, new, strict=True)) if len(old) == len(new) else [("".join(old), "".join(new))]
        for left, right in pairs:
            pieces = [("", left.rstrip())] if left == right else list(_changed_words(left.rstrip(), right.rstrip()))
            rows.append((_drawn(pieces, without="ins"), _drawn(pieces, without="del")))
    return rows


def _blocks(before: str, after: str) -> Iterator[tuple[list[str], list[str]]]:
    """The old and new lines of each stretch that stayed the same, and of each that did not."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    for _change, old_start, old_end, start, end in SequenceMatcher(None, old, new).get_opcodes():
        yield old[old_start:old_end], new[start:end]


def _changed_words(before: str, after: str) -> Iterator[Piece]:
    old, new = (re.findall(r"\w+|\W", text) for text in (before, after))
    # Comparing takes far longer than passing over the words that both begin and end with.
    opening = _shared(old, new)
    closing = _shared(old[opening:][::-1], new[opening:][::-1])
    if opening:
        yield "", "".join(new[:opening])
    yield from _changed_middle(old[opening : len(old) - closing], new[opening : len(new) - closing])
    if closing:
        yield "", "".join(new[-closing:])


def _shared(old: list[str], new: list[str]) -> int:
    differing = (at for at, (one, other) in enumerate(zip(old, new, strict=False)) if one != other)
    return next(differing, min(len(old), len(new)))


def _changed_middle(old: list[str], new: list[str]) -> Iterator[Piece]:
    whole = [("replace", 0, len(old), 0, len(new))]
    short = max(len(old), len(new)) <= MOST_COMPARED
    changes = SequenceMatcher(str.isspace, old, new, autojunk=False).get_opcodes() if short else whole
    for change, old_start, old_end, start, end in changes:
        if change == "equal":
            yield "", "".join(new[start:end])
            continue
        if old_start < old_end:
            yield "del", "".join(old[old_start:old_end])
        if start < end:
            yield "ins", "".join(new[start:end])


def _drawn(pieces: list[Piece], without: str | None = None) -> SafeString:
    kept = ((tag, escape(text)) for tag, text in pieces if tag != without)
    return mark_safe("".join(f"<{tag}>{text}</{tag}>" if tag else text for tag, text in kept))
