"""Articles of which only some paragraphs were supplied, because only those were judged."""

from legalindex.citations.numbers import leading_number
from legalindex.citations.paragraphs import paragraph_labels
from legalindex.indexing.filing.parts import named_paragraph


def has_cited_text(text: str, paragraph: str) -> bool:
    """Whether an article that may be incomplete has this paragraph or, where none is cited, shows no gap."""
    if paragraph:
        return named_paragraph(text, paragraph) is not None
    numbers = {leading_number(label) for label in paragraph_labels(text) if label} - {0}
    return len(numbers) == max(numbers, default=0)


def is_numbered(text: str) -> bool:
    """Whether it begins with a paragraph's number. Paragraphs without numbers are counted instead."""
    return bool(paragraph_labels(text)[0]) and not text[:1].isalpha()


def with_other_paragraphs(text: str, earlier: str) -> str:
    """The text, together with those numbered paragraphs of the earlier one that it lacks, each in its place."""
    if not (is_numbered(text) and is_numbered(earlier)):
        return text
    given, before = _paragraphs(text), _paragraphs(earlier)
    if before.keys() <= given.keys():
        return text
    merged = before | given
    in_order = sorted(merged, key=lambda label: (leading_number(label), not label.isdigit()))
    return "\n".join(merged[label] for label in in_order)


def _paragraphs(text: str) -> dict[str, str]:
    paragraphs: dict[str, str] = {}
    current = ""
    for line, label in zip(text.split("\n"), paragraph_labels(text), strict=True):
        current = label or current
        paragraphs[current] = line if label else f"{paragraphs[current]}\n{line}"
    return paragraphs
