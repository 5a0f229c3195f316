"""Many rows at once. Inserting here is several times faster than `bulk_create`, which builds an object for each."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any, TypeVar

from django.db import connection, connections, models, transaction
from django.db.models.expressions import RawSQL

from legalindex.hints import numbers

# Below SQLite's limit of 32,766 values in a statement.
_VALUES_A_STATEMENT = 8000
_IDS = "{ids}"
_PLAIN = (models.TextField, models.CharField, models.IntegerField, models.BooleanField, models.ForeignKey)


T = TypeVar("T")


def in_batches(values: Iterable[T], size: int = 5000) -> Iterator[Sequence[T]]:
    """SQLite limits the values in a statement."""
    listed = list(values)
    return (listed[start : start + size] for start in range(0, len(listed), size))


def rows_of(model: type[models.Model], key: str, ids: Collection[int], names: tuple[str, ...]) -> Iterable[Any]:
    """As `model.objects.filter(key__in=ids).values_list(*names)`, in no particular order.

    Building a query takes the ORM far longer than a database takes to find a few rows, so each is built only once.
    """
    if not ids:
        return []
    statement, converters = _prepared(model, key, names)
    connection = connections["default"]
    with connection.cursor() as cursor:
        cursor.execute(statement.replace(_IDS, numbers(ids)))
        rows = cursor.fetchall()
    for at, (functions, column) in converters.items():
        for function in functions:
            rows = [(*row[:at], function(row[at], column, connection), *row[at + 1 :]) for row in rows]
    return rows


@cache
def _prepared(model: type[models.Model], key: str, names: tuple[str, ...]) -> tuple[str, dict[int, Any]]:
    """The statement, and by position the functions that turn the database's values into Python's."""
    rows = model._default_manager.filter(**{f"{key}__in": RawSQL(_IDS, [])}).values_list(*names)
    compiler = rows.query.get_compiler("default")
    statement, _parameters = compiler.as_sql()
    return statement, compiler.get_converters([column for column, _sql, _alias in compiler.select])


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[int]:
    """Each row has a value for each named field; the other fields get their defaults. Returns the ids, in order."""
    if not rows:
        return []
    connection = connections["default"]
    quote, meta = connection.ops.quote_name, model._meta
    concrete = {name: field for field in meta.concrete_fields for name in (field.name, field.attname)}
    given = [concrete[name] for name in names]
    others = [f for f in meta.concrete_fields if f not in given and not (f.primary_key or f.generated)]
    fields = given + others
    # A default such as a new UUID differs from row to row.
    varying = [(at, field) for at, field in enumerate(others, len(given)) if field.unique]
    adapted = [(at, field) for at, field in enumerate(given) if not isinstance(field, _PLAIN)]
    defaults = [field.get_db_prep_save(field.get_default(), connection) for field in others]

    def values(row: Sequence[Any]) -> list[Any]:
        full = [*row, *defaults]
        for at, field in adapted:
            full[at] = field.get_db_prep_save(full[at], connection)
        for at, field in varying:
            full[at] = field.get_db_prep_save(field.get_default(), connection)
        return full

    columns = ", ".join(quote(str(field.column)) for field in fields)
    marks = f"({', '.join(['%s'] * len(fields))})"
    ids: list[int] = []
    waiting = map(values, rows)
    with connection.cursor() as cursor:
        while batch := list(islice(waiting, _VALUES_A_STATEMENT // len(fields))):
            cursor.execute(
                f"INSERT INTO {quote(meta.db_table)} ({columns}) VALUES {', '.join([marks] * len(batch))} "
                f"RETURNING {quote(str(meta.pk.column))}",
                list(chain.from_iterable(batch)),
            )
            # Ids rise in the order of the rows, but SQLite does not promise to return them in that order.
            ids += sorted(row[0] for row in cursor.fetchall())
    return ids


def update_rows(model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row has a text, number, boolean or None for each named field, and then its id."""
    if not rows:
        return
    connection = connections["default"]
    quote, meta = connection.ops.quote_name, model._meta
    columns = {field.name: quote(str(field.column)) for field in meta.concrete_fields}
    changes = ", ".join(f"{columns[name]} = %s" for name in names)
    with connection.cursor() as cursor:
        cursor.executemany(f"UPDATE {quote(meta.db_table)} SET {changes} WHERE {columns[meta.pk.name]} = %s", rows)


def with_values(statement: str, rows: Sequence[Sequence[int]]) -> None:
    """Run a statement that has `VALUES {}` in it, over these rows. It finds them as `column1`, `column2` and so on."""
    if rows:
        with connection.cursor() as cursor:
            cursor.execute(statement.format(", ".join(f"({numbers(row)})" for row in rows)))


def analyse_if_grown(model: type[models.Model]) -> None:
    """After the commit, have PostgreSQL take stock if this table has grown much.

    Autovacuum gets there late, or never where it is off, and until then pages are planned for empty tables.
    """

    def run() -> None:
        with connection.cursor() as cursor:
            cursor.execute("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", [model._meta.db_table])
            if model._default_manager.count() > 1.2 * cursor.fetchone()[0] + 1000:
                cursor.execute("ANALYZE (SKIP_LOCKED)")

    if connection.vendor == "postgresql":
        transaction.on_commit(run, robust=True)


def analyse(model: type[models.Model]) -> None:
    """After the commit, have PostgreSQL take stock of a small table in which a column has changed throughout."""

    def run() -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {connection.ops.quote_name(model._meta.db_table)}")

    if connection.vendor == "postgresql":
        transaction.on_commit(run, robust=True)
