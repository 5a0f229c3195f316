"""Undoes what printing did to a text: running heads, page numbers and line breaks inside paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence

from legalindex.formats.lines import Line
from legalindex.formats.structure import marks
from legalindex.formats.structure.words import REPEAL_NOTE

_PAGE_NUMBER = re.compile(
    r"[-–— ]*(?i:(?:page|pagina|pag\.|seite|blz\.) )?\d+(?: ?(?:/|of|van|di|von|sur) ?\d+)?[-–— ]*"
)


def running_heads(edges: Sequence[Sequence[tuple[Hashable, str]]]) -> set[tuple[Hashable, str]]:
    """Of the lines at the top and bottom of each page, as (place on the page, text), those that are not the law's."""
    places: dict[Hashable, list[str]] = defaultdict(list)
    for page in edges:
        for place, text in page:
            places[place].append(text)
    running = set()
    for place, texts in places.items():
        patterns = Counter(_pattern(text) for text in texts)
        repeated = [text for text in texts if patterns[_pattern(text)] > 1 and _pattern(text)]
        often = max(2, len(edges) // 4)
        # A place that mostly holds repeats is the margin, even where its text changes with the chapter.
        if len(repeated) >= max(often, 0.7 * len(texts)):
            running |= {(place, text) for text in texts if _pattern(text)}
        else:
            running |= {(place, text) for text in repeated if patterns[_pattern(text)] >= max(3, 0.4 * len(edges))}
    return running


def continues(previous: Line, line: Line, *, previous_is_full: bool) -> bool:
    """Whether `line` goes on with the paragraph above it, where no gap or indent says otherwise."""
    ended = previous.text.rstrip('”’»")').endswith((".", ":", ";", "—", "!", "?"))
    if line.level or previous.level or " | " in previous.text:
        return False
    if marks.starts_item(line.text):
        # A reference may be cut before its last part: "under subsection / (2) of this section".
        listing = ended or re.search(r"(?:,|\b(?:and|or|en|of|e|o|et|ou|und|oder))$", previous.text[-6:])
        return previous_is_full and not listing and bool(re.match(r"\(\w+\) [a-z]|\d+\.$", line.text))
    head = marks.head_of(line)
    if head or marks.division_of(line) or marks.annex_of(line):
        if head and head.family != "bare" and head.rest == len(line.text) and line.text[-1].isalnum():
            # No sentence ends without a stop.
            return False
        if head and head.family == "bare" and line.text[head.rest - 2 : head.rest - 1].isdigit():
            return not ended and previous_is_full
        return previous_is_full and not ended and previous.text[-1].islower() and not marks.stands_out(line)
    if line.text[0].islower() and not ended:
        above = marks.head_of(previous)
        return not (above and above.rest == len(previous.text) and not previous.continues)
    return previous_is_full and not previous.text.endswith((":", "—"))


def _pattern(text: str) -> str:
    """What stays the same from page to page. Empty for lines that the law itself may well repeat."""
    if _PAGE_NUMBER.fullmatch(text):
        return "#"
    head = marks.head_of(Line(text))
    if (head and head.family == "article") or (head and head.rest == len(text)) or REPEAL_NOTE.fullmatch(text):
        return ""
    if text.endswith((":", ";", ",")) or marks.is_label(text) or re.match(r"\(?[a-z]+\)? (?!.*(?:/|\d$))", text):
        return ""
    return re.sub(r"[\d\s]+", "", text)
