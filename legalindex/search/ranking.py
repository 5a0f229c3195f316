"""One order for all the matches of a query, from their words, their meaning and their topics."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet

from legalindex.indexing.models import IndexEntry
from legalindex.search.concepts import Query
from legalindex.search.matrix import Library, Mask, Scores, best_rows
from legalindex.search.meaning import score_meaning
from legalindex.search.scoring import TextReader, feedback_terms, scaled, score_terms, score_words
from legalindex.search.topics import Filed, LikelyTopic, Voter, filed_under, likely_topics
from legalindex.topics.models import Index, Topic

# Beside 1 for the typed words.
MEANING_WEIGHT, FEEDBACK_WEIGHT = 1.0, 2.0
# A match's own score to this power is the least that feedback gives it. So the very best keeps its place, even where
# the runners-up are copies of one formula that resemble each other and not it.
LEADER_POWER = 30
# Beside 1 for the best match by its text. A topic of a whole code says less about each of its articles.
TOPIC_WEIGHT, WHOLE_CODE_SHARE = 3.0, 0.2
VOTERS, VOTE_POWER = 30, 3
# More than all other scores together, so that the articles with every word come first.
ALL_WORDS_BONUS = 100


class Match(NamedTuple):
    placement: int
    code: int
    has_all_words: bool


class Ranking:
    def __init__(
        self,
        *,
        library: Library,
        query: Query,
        cosines: Scores,
        indexes: Sequence[Index],
        entries: QuerySet[IndexEntry],
        within: Topic | None,
        near: Mapping[int, float],
        suggested: Mapping[int, float],
    ) -> None:
        """`indexes` and `entries` are those that the viewer may read. `within` keeps to the articles under a topic."""
        self.library = library
        reader = TextReader(library)
        words = score_words(library, query, reader)
        allowed = library.included.copy()
        if within:
            (filed,) = filed_under(indexes, entries, [within])
            allowed &= library.with_placements(filed.placements) | library.with_codes(filed.codes)
        if any(concept.required for concepts in query.concepts.values() for concept in concepts):
            allowed &= words.has_quoted
        by_meaning, is_near = score_meaning(cosines * allowed)
        matched = ((words.scores > 0) | is_near) & allowed
        scores = scaled((words.scores + MEANING_WEIGHT * by_meaning) * matched)
        self._has_all = words.has_all & allowed

        self.feedback = feedback_terms(library, scores, reader)
        by_feedback = score_terms(library, self.feedback)
        leaders = best_rows(scores, VOTERS)
        by_feedback[leaders] = np.maximum(by_feedback[leaders], scores[leaders] ** LEADER_POWER)
        scores = scaled(scores + FEEDBACK_WEIGHT * by_feedback * matched)

        self.topics = likely_topics(
            indexes=indexes, entries=entries, query=query, voters=self._voters(scores), near=near, suggested=suggested
        )
        by_topic = np.zeros(library.size)
        under = filed_under(indexes, entries, [likely.topic for likely in self.topics])
        for likely, filed in zip(self.topics, under, strict=True):
            np.maximum(by_topic, self._topic_scores(likely, filed, matched) * allowed, out=by_topic)
        scores += TOPIC_WEIGHT * by_topic

        self._scores = scores + ALL_WORDS_BONUS * (self._has_all & allowed)
        self.count = int(np.count_nonzero(self._scores))
        self.count_with_all_words = int(np.count_nonzero(self._has_all & allowed))

    def best(self, count: int) -> list[Match]:
        rows = best_rows(self._scores, count)
        columns = self.library.placements[rows], self.library.codes[rows], self._has_all[rows]
        return list(map(Match, *(column.tolist() for column in columns)))

    def has(self, placement_id: int) -> bool:
        return bool(self._scores[self.library.with_placements([placement_id])].any())

    def code_ids(self) -> list[int]:
        """Of all the matches."""
        return np.flatnonzero(np.bincount(self.library.codes[self._scores > 0])).tolist()

    def _voters(self, scores: Scores) -> list[Voter]:
        rows = best_rows(scores, VOTERS)
        columns = self.library.placements[rows], self.library.codes[rows], scores[rows] ** VOTE_POWER
        return list(map(Voter, *(column.tolist() for column in columns)))

    def _topic_scores(self, likely: LikelyTopic, filed: Filed, matched: Mask) -> Scores:
        articles = self.library.with_placements(filed.placements)
        scores: Scores = likely.score * articles.astype(np.float64)
        if likely.named:
            # The names of an article's topics count among its words.
            self._has_all |= articles
        if filed.codes:
            # A code that is filed whole is found by its first article, or by those that match.
            in_codes = self.library.with_codes(filed.codes) & (matched | self.library.openings)
            scores = np.maximum(scores, WHOLE_CODE_SHARE * likely.score * in_codes)
        return scores
