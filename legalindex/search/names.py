"""Topics and codes whose own names have the words that were typed."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet

from classifier.words import fold, words_of
from legalindex.legislation.models import Code
from legalindex.search.concepts import Concept, Query
from legalindex.search.terms import telling_terms, terms_of
from legalindex.topics.models import Index, Topic

# What a word of the scope note counts for, beside one of the name.
NOTE_WEIGHT = 0.6
# The weight of a typed word that no topic has. A question has many, and they say little about which topic is meant.
UNKNOWN_RARITY = 0.5


class NameMatch(NamedTuple):
    # 1 where the query and the name say the same.
    score: float
    # Whether the topic's names have every word of the query.
    complete: bool


@dataclass(frozen=True)
class _Names:
    """A tree's words in one language."""

    # By term, the topics that have it: 1 in a name, `NOTE_WEIGHT` in the scope note.
    topics_with: dict[str, dict[int, float]]
    # By topic, the terms of each of its names in a row, and the fewest telling terms that one of them has.
    runs: dict[int, str]
    lengths: dict[int, int]

    def weights(self, concept: Concept) -> dict[int, float]:
        if concept.phrase:
            run = f" {' '.join(concept.phrase)} "
            return {pk: 1.0 for pk in self.topics_with.get(concept.phrase[0], ()) if run in self.runs[pk]}
        found: dict[int, float] = {}
        if parts := [self.weights(part) for part in concept.parts]:
            found = {pk: min(part.get(pk, 0) for part in parts) for pk in parts[0]}
        for term in concept.terms:
            for pk, weight in self.topics_with.get(term, {}).items():
                found[pk] = max(weight, found.get(pk, 0))
        return {pk: weight for pk, weight in found.items() if weight}


def topics_named(index: Index, query: Query) -> dict[int, NameMatch]:
    """By topic id. A tree need not state its language, so its names are stemmed in each of the library's."""
    found: dict[int, NameMatch] = {}
    for language, concepts in query.concepts.items():
        names = _names(index.pk, index.tree_stamp, language)
        covered, in_name, total = defaultdict[int, float](float), defaultdict[int, int](int), 0.0
        for concept in concepts:
            weights = names.weights(concept)
            rarity = math.log1p(len(names.runs) / len(weights)) if weights else UNKNOWN_RARITY
            total += rarity
            for pk, weight in weights.items():
                covered[pk] += rarity * weight
                in_name[pk] += weight == 1
        for pk, share in covered.items():
            share_of_name = min(in_name[pk] / names.lengths[pk], 1)
            match = NameMatch(share / total * (1 + share_of_name) / 2, in_name[pk] == len(concepts))
            found[pk] = max(match, found.get(pk, match), key=lambda each: (each.complete, each.score))
    return found


def codes_titled(codes: QuerySet[Code], typed: str, *, whole_words: bool = False) -> list[int]:
    """The ids, in the order given, of codes with every typed word somewhere in their title, aliases or id."""
    words = {f" {word} " if whole_words else word for word in words_of(fold(typed))}
    rows = codes.values_list("pk", "title", "key", "aliases")
    names = ((pk, _plain(" ".join([title, key, *aliases]))) for pk, title, key, aliases in rows)
    return [pk for pk, name in names if all(word in name for word in words)]


def names_of(topic: Topic) -> list[str]:
    return list(dict.fromkeys([topic.label, *topic.synonyms, *topic.labels.values()]))


@lru_cache(maxsize=50_000)
def _plain(name: str) -> str:
    return f" {' '.join(words_of(fold(name)))} "


@lru_cache(maxsize=100)
def _names(index_id: int, tree_stamp: UUID, language: str) -> _Names:
    topics_with = defaultdict[str, dict[int, float]](dict)
    runs, lengths = {}, {}
    for topic in Topic.objects.filter(index=index_id, state=Topic.State.LIVE):
        names = [terms_of(words_of(name), language) for name in names_of(topic)]
        for term in telling_terms(topic.description, language):
            topics_with[term][topic.pk] = NOTE_WEIGHT
        for term in set().union(*names):
            topics_with[term][topic.pk] = 1
        runs[topic.pk] = "|".join(f" {' '.join(name)} " for name in names)
        lengths[topic.pk] = min(len(telling_terms(name, language)) for name in names_of(topic)) or 1
    return _Names(dict(topics_with), runs, lengths)
