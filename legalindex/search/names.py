"""Topics and codes whose own names have the words that were typed."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import lru_cache
from uuid import UUID

from django.db.models import QuerySet

from legalindex.legislation.models import Code
from legalindex.search.terms import Phrase, terms_of, words_of
from legalindex.topics.models import Index, Topic

MAX_TOPICS = 20


def topics_named(indexes: Iterable[Index], phrases: list[Phrase], languages: Collection[str]) -> list[Topic]:
    """Shortest name first. A tree need not state its language, so its names are stemmed in each of the library's."""
    found: dict[int, int] = {}
    for index in indexes:
        for language in {*languages, index.language}:
            names = _names_by_term(index.pk, index.tree_stamp, language)
            wanted = [terms_of(phrase, language) for phrase in phrases]
            runs = [f" {' '.join(phrase)} " for phrase in wanted]
            for pk, name in names.get(wanted[0][0], ()):
                if all(run in name for run in runs):
                    found[pk] = min(name.count(" "), found.get(pk, len(name)))
    ids = sorted(found, key=lambda pk: (found[pk], pk))[:MAX_TOPICS]
    topics = Topic.objects.select_related("index", "parent").in_bulk(ids)
    return [topics[pk] for pk in ids]


def codes_titled(codes: QuerySet[Code], typed: str, *, whole_words: bool = False) -> list[int]:
    """The ids, in the order given, of codes with every typed word somewhere in their title, aliases or id."""
    words = {f" {word} " if whole_words else word for word in words_of(typed)}
    rows = codes.values_list("pk", "title", "key", "aliases")
    names = ((pk, _plain(" ".join([title, key, *aliases]))) for pk, title, key, aliases in rows)
    return [pk for pk, name in names if all(word in name for word in words)]


@lru_cache(maxsize=50_000)
def _plain(name: str) -> str:
    return f" {' '.join(words_of(name))} "


@lru_cache(maxsize=100)
def _names_by_term(index_id: int, tree_stamp: UUID, language: str) -> dict[str, list[tuple[int, str]]]:
    found = defaultdict(list)
    topics = Topic.objects.filter(index=index_id, state=Topic.State.LIVE)
    for pk, label, synonyms, labels in topics.values_list("pk", "label", "synonyms", "labels"):
        for name in {label, *synonyms, labels.get(language, label)}:
            terms = terms_of(words_of(name), language)
            row = pk, f" {' '.join(terms)} "
            for term in set(terms):
                found[term].append(row)
    return dict(found)
