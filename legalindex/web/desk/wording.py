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
from legalindex.legislation.models import Wording
from legalindex.legislation.paragraphs import paragraphs_of
from legalindex.legislation.queries import placements_in
from legalindex.legislation.references.queries import links_in
from legalindex.web.difference import difference
from legalindex.web.reader.wording import draw_wording, shorten

LONGEST, AROUND, MOST_ARTICLES = 30_000, 1_500, 100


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
        return DrawnText(format_html('<p class="difference">{}</p>', difference(*versions)), difference=True)
    if unit.placement is None:
        return _drawn_code(unit, choices)
    text = unit.placement.wording.text
    start, end = unit.start or 0, unit.end or len(text)
    shown = text[: min(end, start + LONGEST)]
    links, cited = [], []
    # Many articles cite nothing, and finding that out is much cheaper than loading the links.
    if references := _references(unit.placement.wording):
        links = links_in([unit.placement.wording_id], among=codes_open_to(expert)).get(unit.placement.wording_id, [])
        cited = [article for at, article in references if start <= at < end and article not in (None, unit.article_id)]
    # Only this unit's own words are parsed, however long the rest of its article is.
    paragraphs = [
        replace(line, start=start + line.start, body=start + line.body, end=start + line.end)
        for line in paragraphs_of(shown[start:])
    ]
    reasons = [(start + first, start + last) for first, last in _reasons(shown[start:], choices)]
    return DrawnText(
        html=draw_wording(shown, links, reasons, paragraphs=paragraphs),
        before=f"… {text[start - AROUND : start]}" if start > AROUND else text[:start].strip(),
        after=shorten(text[end:].strip(), AROUND),
        clipped=len(shown) < end,
        cited=list(dict.fromkeys(cited)),
    )


def _drawn_code(unit: Unit, choices: Sequence[Choice]) -> DrawnText:
    pieces: list[str] = []
    room = LONGEST
    for placement in placements_in(unit.code.edition_id)[: MOST_ARTICLES + 1]:
        if room <= 0 or len(pieces) == MOST_ARTICLES:
            return DrawnText(mark_safe("".join(pieces)), clipped=True)
        shown = placement.wording.text[:room]
        pieces.append(format_html("<h2>{}</h2>{}", placement, draw_wording(shown, marks=_reasons(shown, choices))))
        room -= len(placement.wording.text)
    return DrawnText(mark_safe("".join(pieces)), clipped=room < 0)


def _references(wording: Wording) -> list[tuple[int, int]]:
    return list(wording.references.order_by("start", "pk").values_list("start", "target_article"))


def _reasons(text: str, choices: Sequence[Choice]) -> list[tuple[int, int]]:
    """The spans of the words and two-word phrases that explain any of the suggestions."""
    wanted = {word for choice in choices if choice.offer for word in choice.offer.words}
    words = [(match[0].lower(), *match.span()) for match in re.finditer(r"\w+", text)] if wanted else []
    spans = [(start, end) for word, start, end in words if word in wanted]
    pairs = pairwise(words)
    return spans + [(one[1], other[2]) for one, other in pairs if f"{one[0]} {other[0]}" in wanted]
