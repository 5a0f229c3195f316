"""Alphabetical order as each language has it: in Polish Ł follows L, and in Swedish Ä follows Z."""

from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

import icu
from django.db import connections
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import BinaryField, Count, Func, QuerySet
from django.utils.translation import get_language

from classifier.words import fold


@lru_cache(maxsize=20_000)
def sort_key(text: str, language: str) -> bytes:
    return _collator(language).getSortKey(text)


def initial(text: str, language: str) -> str:
    """The letter that it is listed under, which may be two ("Ch" in Czech). "#" if it begins with no letter."""
    letters = _letters(language)
    label, _kind = letters.getBucket(letters.getBucketIndex(text))
    first = fold(text)[:1].upper()
    return "#" if not first.isalpha() else label if label.isalpha() else first


def commonest_language(languages: Iterable[str]) -> str:
    """Or the reader's, if none is known."""
    counts = Counter(filter(None, languages))
    return min(counts, key=lambda language: (-counts[language], language), default=get_language() or "")


def language_of(codes: QuerySet[Any]) -> str:
    """The language that most of these codes are in."""
    counts = codes.order_by().values_list("language").annotate(Count("pk"))
    return commonest_language(Counter(dict(counts)).elements())


def by_title(codes: QuerySet[Any]) -> QuerySet[Any]:
    return codes.order_by(Alphabetical("title", language_of(codes)), "pk")


class Alphabetical(Func):
    """For `order_by`. By default in the order of the reader's language."""

    output_field = BinaryField()

    def __init__(self, column: str, language: str = "") -> None:
        super().__init__(column)
        self.language = language or get_language() or ""

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        column, parameters = compiler.compile(self.get_source_expressions()[0])
        return f"sort_key({column}, %s)", (*parameters, self.language)

    def as_postgresql(self, compiler: Any, connection: Any, **context: Any) -> Any:
        column, parameters = compiler.compile(self.get_source_expressions()[0])
        names = (f"{self.language}-x-icu", "und-x-icu")
        name = next((name for name in names if name in _postgresql_collations()), "default")
        return f'{column} COLLATE "{name}"', parameters


def add_sort_key_to_sqlite(connection: BaseDatabaseWrapper, **details: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function(
            "sort_key", 2, lambda text, language: sort_key(text or "", language), deterministic=True
        )


@cache
def _postgresql_collations() -> frozenset[str]:
    """A server that was built without ICU has none."""
    with connections["default"].cursor() as cursor:
        cursor.execute("SELECT collname FROM pg_collation WHERE collprovider = 'i'")
        return frozenset(name for (name,) in cursor.fetchall())


@lru_cache(maxsize=100)
def _collator(language: str) -> Any:
    return icu.Collator.createInstance(icu.Locale(language))


@lru_cache(maxsize=100)
def _letters(language: str) -> Any:
    # Some alphabets lack Q, W or X, which foreign names still begin with.
    return icu.AlphabeticIndex(icu.Locale(language)).addLabels(icu.Locale("en")).buildImmutableIndex()
