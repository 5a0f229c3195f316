"""A tree with a topic a line, whose depth shows in its indent, its number or its path."""

import re
from collections.abc import Sequence

from legalindex.formats.messages import at_line, gettext
from legalindex.formats.parsed import FormatError, ParsedTopic, ParsedTree
from legalindex.formats.rows import Row
from legalindex.formats.topics.building import Branches

LONGEST_LABEL = 500
OUTLINE_NUMBER = re.compile(r"\d+(?:\.\d+)*[.)]?")
# A bare slash comes last, since labels such as "Import/export" hold one.
_SEPARATORS = ("›", "»", "→", " -> ", ">", "::", " -- ", "|", "\\", " / ", "/")
_LINE = re.compile(
    r"(?P<indent>\s*)(?:(?P<hashes>#+)\s+|(?P<bullet>[-*+•◦▪·–—]+\s+|o\t))?"
    r"(?:(?P<number>\d+(?:\.\d+)*)[.)]?\s+(?=\S))?(?P<label>.*)"
)


def path_separator(paths: Sequence[str]) -> str | None:
    """The separator that at least a third of the paths hold, with first steps that repeat as a tree's do."""
    for separator in _SEPARATORS:
        firsts = [path.split(separator)[0].strip() for path in paths]
        split = sum(separator in path and "://" not in path for path in paths)
        if split * 3 >= len(paths) > 0 and (separator != "/" or len(set(firsts)) < len(firsts)):
            return separator
    return None


def steps_of(path: str, separator: str | None) -> list[ParsedTopic]:
    labels = path.split(separator) if separator else [path]
    return [ParsedTopic("", None, label.strip()) for label in labels if label.strip()]


def has_depth(text: str) -> bool:
    lines = [match for line in text.splitlines()[:2000] if line.strip() and (match := _LINE.match(line))]
    marked = sum(bool(line["hashes"] or line["bullet"] or line["number"]) for line in lines)
    return marked * 2 > len(lines) or len({line["indent"] for line in lines}) > 1


def read_outline(text: str, name: str) -> ParsedTree:
    lines = [(number, line.rstrip()) for number, line in enumerate(text.splitlines(), 1) if re.search(r"\w", line)]
    return _read([(at_line(name, number), line) for number, line in lines])


def read_staircase(rows: list[Row], name: str) -> ParsedTree:
    """A sheet with one cell a row, further right or further indented for each level."""
    depths = [(len(row.cells), row.indents.get(len(row.cells) - 1, 0)) for row in rows]
    indents = {depth: " " * rank for rank, depth in enumerate(sorted(set(depths)))}
    lines = (indents[depth] + " ".join(row.cells[-1].split()) for depth, row in zip(depths, rows, strict=True))
    return _read([(row.place(name), line) for row, line in zip(rows, lines, strict=True)])


def _read(lines: list[tuple[str, str]]) -> ParsedTree:
    """Each line comes after its place."""
    branches = Branches()
    indented = len({len(line) - len(line.lstrip()) for _, line in lines}) > 1
    separator = None if indented else path_separator([line for _, line in lines])
    matches = [(place, match) for place, line in lines if (match := _LINE.match(line))]
    # Otherwise a number is part of a label, as in "1951 Convention".
    numbered = sum(bool(match["number"]) for _, match in matches) * 2 > len(matches)
    above: list[tuple[tuple[int, ...], ParsedTopic]] = []
    for place, match in matches:
        if separator:
            if steps := steps_of(match.string, separator):
                branches.add(steps, place)
            continue
        number = match["number"] or ""
        label = match["label"] if numbered or not number else match.string[match.start("number") :]
        if len(label) > LONGEST_LABEL:
            raise FormatError(
                gettext(
                    "{place}: this is too long for the name of a topic. Check that it is the right file.", place=place
                )
            )
        depth = (
            len(match["hashes"] or "") or 99,
            len(match["indent"].expandtabs(4)),
            len((match["bullet"] or "").strip()),
            number.count(".") if numbered else 0,
        )
        while above and above[-1][0] >= depth:
            above.pop()
        above.append((depth, ParsedTopic("", None, label, notation=number if numbered else "")))
        branches.add([topic for _, topic in above], place)
    return branches.tree()
