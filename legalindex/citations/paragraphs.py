"""An article's text has a paragraph or a list item on each line, starting with its label."""

import re

from legalindex.citations.numbers import LATIN, number_key

_NUMBER = rf"\d{{1,4}}(?:[- ]?{LATIN}|[A-Za-z]{{1,2}}|/\d{{1,2}})?"
_STYLES = (
    # Where a Flemish article has "§ 2.", a bare number is a point within it.
    re.compile(rf"§ ?({_NUMBER})\b"),
    re.compile(rf"(?:\(\( ?)?({_NUMBER})\.?(?=\s|$)|\(({_NUMBER})\)"),
)
_LETTER = re.compile(r"\(([a-z])\)")


def paragraph_labels(text: str) -> list[str]:
    """For each line of `text`, the label of the paragraph that it starts ("2", "4a", "2bis"), or "".

    No label comes twice. An article without numbers has its paragraphs counted, as Italian drafters cite them.
    """
    lines = text.split("\n")
    # In United States statutes the first level is lettered.
    for style in (_LETTER,) if text.startswith("(a)") else _STYLES:
        labels = [number_key(match[match.lastindex or 1]) if (match := style.match(line)) else "" for line in lines]
        if any(labels):
            return _first_uses(labels)
    count, labels, previous = 0, [], "."
    for line in lines:
        starts = line[:1].isupper() and not previous.endswith((":", ";", ","))
        count += starts
        labels.append(str(count) if starts else "")
        previous = line.rstrip()
    return labels


def _first_uses(labels: list[str]) -> list[str]:
    first = {label: line for line, label in reversed(list(enumerate(labels)))}
    return [label if first[label] == line else "" for line, label in enumerate(labels)]
