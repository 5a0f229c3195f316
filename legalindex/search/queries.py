"""Searching the articles in force that a viewer may read."""

import math
import re
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from django.db.models import Exists, F, OuterRef, QuerySet
from django.db.models.functions import Left

from legalindex.accounts.models import Viewer
from legalindex.hints import listed
from legalindex.indexing.models import IndexEntry
from legalindex.indexing.reading.counts import subtree_ids
from legalindex.indexing.reading.visibility import entries_of_open_codes
from legalindex.legislation.access import codes_open_to, codes_shown_in
from legalindex.legislation.models import Code, Placement
from legalindex.legislation.queries import placements_by_id
from legalindex.legislation.references.lookup import look_up
from legalindex.search.excerpts import Excerpt, excerpt_of
from legalindex.search.matching import wordings_with
from legalindex.search.models import SearchText
from legalindex.search.names import topics_named
from legalindex.search.terms import IN_HEADING, MAX_QUERY_LENGTH, Phrase, phrases_of, terms_of
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of

# Matches are ranked this many at a time, so that the commonest word costs little more than a rare one.
WINDOW = 1000
MAX_RESULTS = 1_000_000
# Up to this many, it is quicker to list a topic's entries than to look each match up among them.
_FEW_ENTRIES = 4000
_RANKED_CHARACTERS = 20_000
# Added to the score of an article that is filed under a matching topic, and of the one that the query cites.
_FILED_BONUS, _CITED_BONUS = 1.5, 1e6
_NUMBER_ALONE = re.compile(r"(?:(?:art[a-z]*|sec[a-z]*|s|§)\.?\s*)?(\d\S*(?: [a-z]+)?)", re.IGNORECASE)


@dataclass(frozen=True)
class Filters:
    code: Code | None = None
    jurisdiction: str = ""
    index: Index | None = None
    topic: Topic | None = None


class Match(NamedTuple):
    placement: int
    wording: int
    article: int
    code: int


@dataclass(frozen=True)
class Result:
    placement: Placement
    heading: Excerpt
    excerpt: Excerpt


@dataclass(frozen=True)
class Results:
    rows: list[Result]
    # All the matches read, from which filters can be offered. With `more`, there are further ones.
    matches: list[Match]
    more: bool


class Search:
    def __init__(self, viewer: Viewer, typed: str, filters: Filters) -> None:
        self.viewer, self.filters = viewer, filters
        self.typed = " ".join(typed[:MAX_QUERY_LENGTH].split())
        self.phrases = phrases_of(self.typed)

    @cached_property
    def codes(self) -> QuerySet[Code]:
        """A repealed act is searched only when it is asked for."""
        filters = self.filters
        codes = codes_shown_in(self.viewer, filters.index) if filters.index else codes_open_to(self.viewer)
        codes = codes.filter(pk=filters.code.pk) if filters.code else codes.filter(repealed=False)
        return codes.filter(jurisdiction=filters.jurisdiction) if filters.jurisdiction else codes

    @cached_property
    def cited(self) -> tuple[Placement, str] | None:
        """The article and paragraph that the query cites. Within one code, a number is enough."""
        if self.filters.code and (number := _NUMBER_ALONE.fullmatch(self.typed)):
            numbered = self._placements.filter(number__iexact=number[1].rstrip("."), kind=Placement.Kind.ARTICLE)
            if len(found := list(numbered[:2])) == 1:
                return found[0], ""
        if self.typed.startswith(('"', "“")) or not self.phrases:
            return None
        cited = look_up(self.typed, among=self.codes if self.filters != Filters() else codes_open_to(self.viewer))
        return (cited.placement, cited.paragraph) if cited and cited.placement else None

    @cached_property
    def topics(self) -> list[Topic]:
        if not self.phrases:
            return []
        indexes = [self.filters.index] if self.filters.index else indexes_open_to(self.viewer)
        return topics_named(indexes, self.phrases, self._terms.keys())

    def results(self, start: int, size: int) -> Results:
        """Matches are gathered from the strongest source to the weakest, and then ranked within each `WINDOW`."""
        first = start // WINDOW * WINDOW
        last = math.ceil((start + size) / WINDOW) * WINDOW
        # One more than is needed tells whether there are further matches.
        limit = last + 1
        cited = self._matches(Placement.objects.filter(pk=self.cited[0].pk), 1) if self.cited else []
        filed = self._matches(self._filed_under_topics(), limit) if self.topics else []
        matches = list(
            dict.fromkeys(
                [*cited, *self._containing_terms(IN_HEADING, limit), *filed, *self._containing_terms("", limit)]
            )
        )
        bonus = dict.fromkeys(filed, _FILED_BONUS) | dict.fromkeys(cited, _CITED_BONUS)
        ranked = []
        for at in range(first, last, WINDOW):
            ranked += self._ranked(matches[at : at + WINDOW], bonus)
        ids = [match.placement for match in ranked[start - first : start - first + size]]
        placements = placements_by_id(ids)
        return Results([self._result(placements[pk]) for pk in ids], matches[:last], len(matches) > last)

    @cached_property
    def _terms(self) -> dict[str, list[Phrase]]:
        """The query's terms in each language that is searched."""
        languages = self.codes.values_list("language", flat=True).distinct() if self.phrases else ()
        return {language: [terms_of(phrase, language) for phrase in self.phrases] for language in languages}

    @cached_property
    def _entries(self) -> QuerySet[IndexEntry]:
        return entries_of_open_codes(self.viewer)

    @cached_property
    def _placements(self) -> QuerySet[Placement]:
        placements = Placement.objects.filter(
            Exists(self.codes.filter(pk=OuterRef("code"))), current=True, repealed=False
        )
        if self.filters.code:
            placements = placements.filter(code=self.filters.code)
        if (topic := self.filters.topic) and (index := self.filters.index):
            below = subtree_ids(tree_of(index), topic)
            entries = self._entries.filter(topic__in=below)
            if index.unit == Index.UnitKind.CODE:
                return placements.filter(code__in=entries.values("unit__code"))
            if IndexEntry.objects.filter(topic__in=below)[_FEW_ENTRIES:].exists():
                return _filed_under_large_branch(placements, self._entries, below)
            return placements.filter(pk__in=entries.values("unit__placement"))
        return placements

    def _filed_under_topics(self) -> QuerySet[Placement]:
        entries = self._entries.filter(topic__in=self.topics)
        return self._placements.filter(pk__in=entries.values("unit__placement"))

    def _containing_terms(self, field: str, limit: int) -> list[Match]:
        choices = [[tuple(field + term for term in phrase) for phrase in one] for one in self._terms.values()]
        return self._matches(self._placements.filter(wording__in=wordings_with(choices)), limit) if choices else []

    def _matches(self, placements: QuerySet[Placement], limit: int) -> list[Match]:
        rows = placements.order_by("wording_id").values_list("pk", "wording", "article", "code")
        return list(map(Match._make, rows[:limit]))

    def _ranked(self, matches: list[Match], bonus: dict[Match, float]) -> list[Match]:
        texts = _search_texts_of(matches)
        weighted = {language: _weighted_phrases(phrases) for language, phrases in self._terms.items()}
        scores = {
            pk: _score(terms, weighted.get(language, []))
            for pk, language, terms in texts.values_list("pk", "language", Left("terms", _RANKED_CHARACTERS))
        }
        return sorted(matches, key=lambda match: -scores.get(match.wording, 0) - bonus.get(match, 0))

    def _result(self, placement: Placement) -> Result:
        wording, language = placement.wording, placement.code.language
        heading = excerpt_of(wording.heading, self.phrases, language)
        return Result(placement, heading, excerpt_of(wording.text, self.phrases, language))


def _filed_under_large_branch(
    placements: QuerySet[Placement], entries: QuerySet[IndexEntry], topic_ids: Collection[int]
) -> QuerySet[Placement]:
    """The placements that have an entry under one of these topics, found by testing each placement."""
    # Adding 0 hides the column's database index from SQLite, which would probe it once for each topic and placement.
    in_branch = entries.alias(topic_number=F("topic") + 0).filter(topic_number__in=topic_ids)
    return placements.filter(Exists(in_branch.filter(unit__placement=OuterRef("pk"))))


def _search_texts_of(matches: list[Match]) -> QuerySet[SearchText]:
    # `listed`, because Django is slow to prepare a plain list of a thousand ids.
    return SearchText.objects.filter(pk__in=listed([match.wording for match in matches]))


def _weighted_phrases(phrases: list[Phrase]) -> list[tuple[str, float]]:
    """The strings to count in a wording, with weights: each phrase, each in the heading, and all of them in a row."""
    weighted = [(f" {' '.join(phrase)} ", 1.0) for phrase in phrases]
    weighted += [(f" {' '.join(IN_HEADING + term for term in phrase)} ", 2.0) for phrase in phrases]
    if len(phrases) > 1:
        weighted.append((f" {' '.join(term for phrase in phrases for term in phrase)} ", float(len(phrases))))
    return weighted


def _score(terms: str, weighted: list[tuple[str, float]]) -> float:
    """BM25's term frequency (k1 = 1.2, b = 0.75, mean length 900): repeats and long texts count for less."""
    damping = 0.3 + 0.9 * len(terms) / 900
    return sum(weight * count / (count + damping) for text, weight in weighted if (count := terms.count(text)))
