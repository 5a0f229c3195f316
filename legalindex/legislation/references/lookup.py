"""From a typed citation to its place in the library."""

import re
from typing import NamedTuple

from django.db.models import QuerySet

from legalindex.citations.cited import Act
from legalindex.citations.resolve import Home, formal_key, title_key
from legalindex.citations.typed import read_typed
from legalindex.legislation.models import Code, Placement
from legalindex.legislation.references.library import Library


class Found(NamedTuple):
    code: Code
    # None for a whole act, and for an article that the code does not have.
    placement: Placement | None
    paragraph: str


def look_up(typed: str, *, among: QuerySet[Code]) -> Found | None:
    """The code that "art. 7 Wet milieubeheer" names, with the article. None if it names none, or could be two."""
    meanings = [(language, citation, citation.act) for language, citation in read_typed(typed) if citation.act]
    library = Library(among)
    library.load(act for _, _, act in meanings)
    for language, citation, act in meanings:
        if code := library.code_of(act, Home(language)) or _only_near_match(act, library):
            article = library.contents(code).article(citation.article) if citation.article else None
            placements = Placement.objects.filter(current=True).select_related("code", "wording")
            placement = placements.get(article=article[0]) if article else None
            return Found(placement.code if placement else Code.objects.get(pk=code), placement, citation.paragraph)
    return None


def _only_near_match(act: Act, library: Library) -> int | None:
    """People leave out the year of a title, and the Region of a regional law."""
    codes = {each.code for each in library.candidates(formal_key(act)) if not act.region}
    codes |= {
        each.code
        for each in library.candidates(title_key(act))
        if re.sub(r" \d{4}$", "", each.act.title) == act.title.replace("|", "")
    }
    return codes.pop() if len(codes) == 1 else None
