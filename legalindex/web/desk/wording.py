"""A unit's text for the desk: with its links and the words behind the suggestions, or with an amendment's changes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from legalindex.accounts.models import User
from legalindex.indexing.filing.texts import rewording
from legalindex.indexing.models import Unit
from legalindex.indexing.queue.choices import Choice
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.paragraphs import paragraphs_of
from legalindex.legislation.queries import placements_in
from legalindex.legislation.references.queries import links_in, reference_targets
from legalindex.web.difference import difference
from legalindex.web.reader.wording import draw_wording, shorten

# In characters: the most that is shown of a unit, and of its article on each side of a paragraph.
MAX_LENGTH, CONTEXT_LENGTH = 30_000, 1_500
MOST_ARTICLES = 100


@dataclass
class DrawnText:
    html: SafeString
    # For a paragraph: the rest of its article.
    before: str = ""
    after: str = ""
    clipped: bool = False
    # Ids of the articles that it cites.
    cited: Sequence[int] = ()
    difference: bool = False


def drawn_text(unit: Unit, expert: User, choices: Sequence[Choice]) -> DrawnText:
    if unit.recheck == Unit.Recheck.AMENDED and (versions := rewording(unit, unit.decision)):
        # The heading stands above the text already, so it is repeated only if it has changed.
        heading = f"{unit.placement.wording.heading}\n" if unit.placement else ""
        if all(version.startswith(heading) for version in versions):
            versions = versions[0].removeprefix(heading), versions[1].removeprefix(heading)
        return DrawnText(format_html('<p class="difference">{}</p>', difference(*versions)), difference=True)
    if unit.placement is None:
        return _drawn_code(unit, choices)
    text = unit.placement.wording.text
    start, end = unit.start or 0, unit.end or len(text)
    shown = text[: min(end, start + MAX_LENGTH)]
    links, cited = [], []
    # Many articles cite nothing, and finding that out is much cheaper than loading the links.
    if references := reference_targets(unit.placement.wording):
        links = links_in([unit.placement.wording_id], among=codes_open_to(expert)).get(unit.placement.wording_id, [])
        cited = [article for at, article in references if start <= at < end and article not in (None, unit.article_id)]
    # Only this unit's own words are parsed, however long the rest of its article is.
    paragraphs = [
        replace(line, start=start + line.start, body=start + line.body, end=start + line.end)
        for line in paragraphs_of(shown[start:])
    ]
    evidence = [(start + first, start + last) for first, last in _evidence_spans(shown[start:], choices)]
    return DrawnText(
        html=draw_wording(shown, links, evidence, paragraphs=paragraphs),
        before=f"… {text[start - CONTEXT_LENGTH : start]}" if start > CONTEXT_LENGTH else text[:start].strip(),
        after=shorten(text[end:].strip(), CONTEXT_LENGTH),
        clipped=len(shown) < end,
        cited=list(dict.fromkeys(cited)),
    )


def _drawn_code(unit: Unit, choices: Sequence[Choice]) -> DrawnText:
    pieces: list[str] = []
    room = MAX_LENGTH
    for placement in placements_in(unit.code.edition_id)[: MOST_ARTICLES + 1]:
        if room <= 0 or len(pieces) == MOST_ARTICLES:
            return DrawnText(mark_safe("".join(pieces)), clipped=True)
        shown = placement.wording.text[:room]
        pieces.append(
            format_html("<h2>{}</h2>{}", placement, draw_wording(shown, marks=_evidence_spans(shown, choices)))
        )
        room -= len(placement.wording.text)
    return DrawnText(mark_safe("".join(pieces)), clipped=room < 0)


def _evidence_spans(text: str, choices: Sequence[Choice]) -> list[tuple[int, int]]:
    """The spans of the words and two-word phrases that explain any of the suggestions."""
    wanted = {word for choice in choices if choice.offer for word in choice.offer.words}
    words = [(match[0].lower(), *match.span()) for match in re.finditer(r"\w+", text)] if wanted else []
    spans = [(start, end) for word, start, end in words if word in wanted]
    for (first, start, _first_end), (second, _second_start, end) in pairwise(words):
        if f"{first} {second}" in wanted:
            spans.append((start, end))
    return spans
