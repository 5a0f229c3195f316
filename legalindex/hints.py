"""Quicker ways to say the same thing in a query."""

from collections.abc import Collection, Iterable
from typing import Any

from django.db.models import BigIntegerField, F, Func
from django.db.models.expressions import RawSQL
from django.db.models.functions import Coalesce
from django.db.models.lookups import In


class Last(Func):
    """A column to test last: `filter(Exact(Last("unit__index"), 7))`.

    SQLite has no statistics, so it takes any indexed column for a selective one, and would start from all the units of
    an index. A plus sign hides the column's index from it.
    """

    template = "%(expressions)s"
    output_field = BigIntegerField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="+%(expressions)s", **context)


def among(column: str, ids: Collection[int]) -> Func:
    """As `__in`, but a test of each row and never a join, which PostgreSQL may misjudge as one of a few rows."""
    return Coalesce(In(F(column), listed(ids)), False)


def listed(ids: Collection[int]) -> RawSQL | list[int]:
    """For `__in`. Django inspects each value of a plain list, which takes longer than the database takes to answer."""
    return RawSQL(numbers(ids), []) if ids else []


def numbers(values: Iterable[int]) -> str:
    """Whole numbers as SQL, which is far quicker than binding thousands of them. Anything else raises an error."""
    return ", ".join([f"{value:d}" for value in values])
