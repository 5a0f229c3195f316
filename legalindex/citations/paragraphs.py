"""An article's text has a paragraph or a list item on each line, starting with its label."""

import re
import string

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
        markers = [style.match(line) for line in lines]
        if any(markers):
            return _first_uses(_outermost(markers))
    count, labels, previous = 0, [], "."
    for line in lines:
        starts = line[:1].isupper() and not previous.endswith((":", ";", ","))
        count += starts
        labels.append(str(count) if starts else "")
        previous = line.rstrip()
    return labels


def _outermost(markers: list[re.Match[str] | None]) -> list[str]:
    """The labels, without those of a list that starts again in another form: "1." and "2." under "(1)"."""
    labels = [number_key(marker[marker.lastindex or 1]) if marker else "" for marker in markers]
    forms = [marker[0][-1].strip(string.ascii_letters + string.digits) if marker else None for marker in markers]
    starting = [form for form, label in zip(forms, labels, strict=True) if label == "1"]
    nested = set(starting) - set(starting[:1])
    return ["" if form in nested else label for form, label in zip(forms, labels, strict=True)]


def _first_uses(labels: list[str]) -> list[str]:
    first = {label: line for line, label in reversed(list(enumerate(labels)))}
    return [label if first[label] == line else "" for line, label in enumerate(labels)]
