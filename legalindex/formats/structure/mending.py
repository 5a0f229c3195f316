"""Article numbers that printing or copying has damaged, mended by their neighbours."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from legalindex.formats.lines import Line, raised
from legalindex.formats.structure.marks import Head, head_of, introduces
from legalindex.formats.structure.numbers import RAISED, Position, position


def mend_numbers(lines: Sequence[Line], heads: Sequence[Head], quoted: Sequence[bool]) -> None:
    """`heads` are of one family."""
    # A raised figure marks a footnote, unless it tells 2¹ from the 2 before it.
    inserts = any(
        after.number[-1] in RAISED and after.number != before.number and _level(after) == _level(before)
        for before, after in pairwise(heads)
    )
    # "1o" is "1º" as typed.
    ordinals = any(head.number == "1o" for head in heads[:3])
    for head in heads:
        if not inserts and head.number[-1] in RAISED:
            _renumber(head, _level(head))
        if ordinals and (match := re.fullmatch(r"(\d+)o(\W.*)?", head.number)):
            _renumber(head, match[1] + (match[2] or ""))
    if heads and heads[0].family in ("article", "section"):
        _raise_figures([head for head in heads if not (quoted[head.index] or introduces(lines[head.index - 1]))])


def without_footnote_marks(chain: list[Head]) -> list[Head]:
    """Copied out of a PDF, article 185 with footnote 69 reads "18569"."""
    mended = False
    for before, head, after in zip([None, *chain], chain, [*chain[1:], None], strict=False):
        expected = str(before.position.digits[0] + 1 if before else 1)
        glued = head.number.isdecimal() and head.number.startswith(expected) and head.number != expected
        # A real jump, from 9 to 100, is borne out by the next number.
        if glued and (
            after.position.digits[0] not in range(int(head.number), int(head.number) + 3) if after else mended
        ):
            head.number, head.position, mended = expected, Position("", (int(expected),), ""), True
    for head in chain if mended else ():
        head.number = re.sub(r"(?<=[a-z])\d+$", "", head.number)
    return chain


def with_heads_on_own_lines(lines: list[Line], chain: Sequence[Head]) -> list[Line]:
    """Where one number is missing, its head may have run into the paragraph above: "… is due. ARTICLE 21.- The …"."""
    cuts = {}
    for before, after in pairwise(chain):
        opening = lines[before.index].text[: before.rest].rstrip()
        missing = before.position.digits[0] + 1
        if before.family != "article" or after.position.digits != (missing + 1,) or opening[-1] not in ".:–—-":
            continue
        word = re.match(r"\D*", opening)[0]  # type: ignore[index]
        head = re.compile(rf"(?<=[.;] ){re.escape(word)}{missing}[º°]?(?: \(\w+\))? ?[.:–—-]+ ?\w")
        for index in range(before.index, after.index):
            if word and (match := head.search(lines[index].text)) and head_of(lines[index].after(match.start())):
                cuts[index] = match.start()
                break
    if not cuts:
        return lines
    parted = []
    for index, line in enumerate(lines):
        if cut := cuts.get(index):
            links = tuple(link for link in line.links if link.end < cut)
            parted += [replace(line, text=line.text[: cut - 1], links=links), replace(line.after(cut), continues=False)]
        else:
            parted.append(line)
    return parted


def _raise_figures(heads: Sequence[Head]) -> None:
    """In plain text, 9¹ and 9² read "91" and "92". They give themselves away by standing between 9 and 10."""
    base, between = "", list[Head]()
    for head in heads:
        if base and head.number.startswith(base) and re.fullmatch(r"[1-9]\d?", head.number[len(base) :]):
            between.append(head)
            continue
        if between and 0 < head.position.digits[0] - int(base) <= 2:
            for inserted in between:
                _renumber(inserted, base + raised(inserted.number[len(base) :]))
        base, between = head.number if head.number.isdecimal() else "", []


def _level(head: Head) -> str:
    return head.number.rstrip(RAISED + ".")


def _renumber(head: Head, number: str) -> None:
    head.number, head.position = number, position(number) or head.position
