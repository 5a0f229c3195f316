"""Searching the articles in force that a viewer may read."""

import re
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
        return topics_named(indexes, self.phrases, self._wanted.keys())

    def results(self, start: int, size: int) -> Results:
        """Gathers the cited article, then matches in headings, under matching topics and in text; ranks by window."""
        first, last = start // WINDOW * WINDOW, -(-(start + size) // WINDOW) * WINDOW
        cited = self._matches(Placement.objects.filter(pk=self.cited[0].pk), 1) if self.cited else []
        filed = self._matches(self._filed_under_topics(), last + 1) if self.topics else []
        matches = list(dict.fromkeys([*cited, *self._with(IN_HEADING, last + 1), *filed, *self._with("", last + 1)]))
        bonus = dict.fromkeys(filed, 1.5) | dict.fromkeys(cited, 1e6)
        ranked = [
            match for at in range(first, last, WINDOW) for match in self._ranked(matches[at : at + WINDOW], bonus)
        ]
        ids = [match.placement for match in ranked[start - first : start - first + size]]
        placements = Placement.objects.select_related("code", "wording", "chapter").in_bulk(ids)
        return Results([self._result(placements[pk]) for pk in ids], matches[:last], len(matches) > last)

    @cached_property
    def _wanted(self) -> dict[str, list[Phrase]]:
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
                # Adding 0 keeps SQLite from probing an index once for each of the topics.
                own = self._entries.alias(under=F("topic") + 0).filter(under__in=below)
                return placements.filter(Exists(own.filter(unit__placement=OuterRef("pk"))))
            return placements.filter(pk__in=entries.values("unit__placement"))
        return placements

    def _filed_under_topics(self) -> QuerySet[Placement]:
        entries = self._entries.filter(topic__in=self.topics)
        return self._placements.filter(pk__in=entries.values("unit__placement"))

    def _with(self, field: str, limit: int) -> list[Match]:
        choices = [[tuple(field + term for term in phrase) for phrase in one] for one in self._wanted.values()]
        return self._matches(self._placements.filter(wording__in=wordings_with(choices)), limit) if choices else []

    def _matches(self, placements: QuerySet[Placement], limit: int) -> list[Match]:
        rows = placements.order_by("wording_id").values_list("pk", "wording", "article", "code")
        return list(map(Match._make, rows[:limit]))

    def _ranked(self, matches: list[Match], bonus: dict[Match, float]) -> list[Match]:
        texts = SearchText.objects.filter(pk__in=listed([match.wording for match in matches]))
        runs = {language: _runs(phrases) for language, phrases in self._wanted.items()}
        scores = {
            pk: _score(terms, runs.get(language, []))
            for pk, language, terms in texts.values_list("pk", "language", Left("terms", _RANKED_CHARACTERS))
        }
        return sorted(matches, key=lambda match: -scores.get(match.wording, 0) - bonus.get(match, 0))

    def _result(self, placement: Placement) -> Result:
        wording, language = placement.wording, placement.code.language
        heading = excerpt_of(wording.heading, self.phrases, language)
        return Result(placement, heading, excerpt_of(wording.text, self.phrases, language))


def _runs(phrases: list[Phrase]) -> list[tuple[str, float]]:
    """What scores in a wording's terms: each phrase, more so in the heading, and all of them side by side."""
    runs = [(f" {' '.join(phrase)} ", 1.0) for phrase in phrases]
    runs += [(f" {' '.join(IN_HEADING + term for term in phrase)} ", 2.0) for phrase in phrases]
    if len(phrases) > 1:
        runs.append((f" {' '.join(term for phrase in phrases for term in phrase)} ", float(len(phrases))))
    return runs


def _score(terms: str, runs: list[tuple[str, float]]) -> float:
    """BM25's curve: each repeat counts for less, and for less again in a long text."""
    damping = 0.3 + 0.9 * len(terms) / 900
    return sum(weight * count / (count + damping) for run, weight in runs if (count := terms.count(run)))
