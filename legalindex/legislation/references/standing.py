"""What became of experts' corrections, as the acts around them are amended, removed and imported again."""

import hashlib
from collections.abc import Collection, Iterable
from enum import StrEnum, auto
from typing import NamedTuple

from django.db.models import Q, QuerySet

from legalindex.bulk import in_batches
from legalindex.citations.marked import Marked, place_of
from legalindex.legislation.models import Code, LinkCorrection, Placement, Reference


class State(StrEnum):
    APPLIED = auto()
    WORDS_GONE = auto()
    TARGET_GONE = auto()


class Standing(NamedTuple):
    """A correction in one wording of its article."""

    correction: LinkCorrection
    placement: Placement
    state: State
    # Where its words start, unless they are gone.
    start: int | None


def corrections_of(placement: Placement) -> QuerySet[LinkCorrection]:
    orphaned = Q(article=None, article_key=placement.key)
    corrections = LinkCorrection.objects.filter(Q(article=placement.article_id) | orphaned, code_key=placement.code.key)
    return corrections.select_related("created_by").order_by("pk")


def standings_in(placement: Placement) -> list[Standing]:
    return _standings([(correction, placement) for correction in corrections_of(placement)])


def lost_corrections(codes: QuerySet[Code]) -> list[Standing]:
    """The corrections that no longer hold in the articles in force of these codes."""
    corrections = LinkCorrection.objects.filter(article__code__in=codes).select_related("created_by").order_by("pk")
    in_force = Placement.objects.filter(article__in=corrections.values("article"), current=True, repealed=False)
    placements = {placement.article_id: placement for placement in in_force.select_related("code", "wording")}
    pairs = [(each, placements[each.article_id]) for each in corrections if each.article_id in placements]
    return [standing for standing in _standings(pairs) if standing.state != State.APPLIED]


def _standings(pairs: list[tuple[LinkCorrection, Placement]]) -> list[Standing]:
    """Read from the references, so that it says what readers get."""
    applied: dict[tuple[int, int], tuple[int | None, int | None]] = {}
    for wordings in in_batches({placement.wording_id for _, placement in pairs}):
        rows = Reference.objects.filter(wording__in=wordings, origin=Reference.Origin.EXPERT)
        for wording, parts, offset, target in rows.values_list("wording", "citation", "start", "target_code"):
            applied[parts.get("correction", 0), wording] = offset, target
    standings = []
    for correction, placement in pairs:
        start, code = applied.get((correction.pk, placement.wording_id), (None, None))
        if start is None:
            state = State.WORDS_GONE
        elif (correction.target_key and not code) or (correction.target_number and not correction.target_article_id):
            state = State.TARGET_GONE
        else:
            state = State.APPLIED
        standings.append(Standing(correction, placement, state, start))
    return standings


def marked_by(correction: LinkCorrection) -> Marked:
    return Marked(correction.words, correction.before, correction.after, correction.occurrence, correction.occurrences)


def digest_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def find_articles_again(code_ids: Collection[int]) -> None:
    """A reversed import takes its articles with it. When the same text comes back, corrections find them by that."""
    orphans = LinkCorrection.objects.filter(Q(article=None) | (Q(target_article=None) & ~Q(target_number="")))
    codes = Code.objects.filter(Q(key__in=orphans.values("code_key")) | Q(key__in=orphans.values("target_key")))
    for code, key in codes.values_list("pk", "key"):
        if code not in code_ids:
            continue
        placements = Placement.objects.filter(code=code, edition__reversed=False).order_by("-current", "-pk")
        for correction in orphans.filter(article=None, code_key=key):
            texts = placements.filter(key=correction.article_key).values_list("article", "wording__text")
            found = (article for article, text in texts if place_of(marked_by(correction), text, []) is not None)
            _reattach(correction, "article", found)
        for correction in orphans.filter(target_article=None, target_key=key).exclude(target_number=""):
            texts = placements.filter(number=correction.target_number).values_list("article", "wording__text")
            found = (article for article, text in texts if digest_of(text) == correction.target_digest)
            _reattach(correction, "target_article", found)


def _reattach(correction: LinkCorrection, field: str, articles: Iterable[int]) -> None:
    if article := next(iter(articles), None):
        LinkCorrection.objects.filter(pk=correction.pk).update(**{field: article})
