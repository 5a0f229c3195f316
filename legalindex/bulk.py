"""Many rows at once. Inserting here is several times faster than `bulk_create`, which builds an object for each."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain
from typing import Any, TypeVar

from django.db import connection, connections, models, transaction

from legalindex.hints import numbers

# Below SQLite's limit of 32,766 values in a statement.
_VALUES_A_STATEMENT = 8000
# From this many rows on, PostgreSQL is quicker with COPY or arrays, which take a further round trip or a join.
_MANY_ROWS = 50
_PLAIN = (models.TextField, models.CharField, models.IntegerField, models.BooleanField, models.ForeignKey)
_NEXT_IDS = """
    SELECT array_agg(nextval(ids)) FROM CAST(pg_get_serial_sequence(%s, %s) AS regclass) ids, generate_series(1, %s)
"""
# Pairs of statements, to drop and to create.
_INDEXES_AND_FOREIGN_KEYS = """
    SELECT 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid) FROM pg_index
    WHERE indrelid = ANY(%(tables)s::regclass[]) AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
    UNION ALL
    SELECT
        format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%(tables)s::regclass[])
"""

T = TypeVar("T")


def in_batches(values: Iterable[T], size: int = 5000) -> Iterator[Sequence[T]]:
    """SQLite limits the values in a statement."""
    listed = list(values)
    return (listed[start : start + size] for start in range(0, len(listed), size))


def insert_rows(model: type[models.Model], names: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[int]:
    """Each row has a value for each named field; the other fields get their defaults. Returns the ids, in order."""
    connection, meta = connections["default"], model._meta
    given = [_field(model, name) for name in names]
    others = [f for f in meta.concrete_fields if f not in given and not (f.primary_key or f.generated)]
    fields = given + others
    # A default such as a new UUID differs from row to row.
    varying = [(at, field.get_default) for at, field in enumerate(others, len(given)) if field.unique]
    defaults = [field.get_default() for field in others]
    full = [[*row, *defaults] for row in rows]
    if not full:
        return []
    for at, default in varying:
        for row in full:
            row[at] = default()
    if meta.pk in given:
        write_rows(model, fields, full)
        return [row[given.index(meta.pk)] for row in full]
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql" and len(full) >= _MANY_ROWS:
            cursor.execute(_NEXT_IDS, [meta.db_table, meta.pk.column, len(full)])
            ids = cursor.fetchone()[0]
            write_rows(model, [*fields, meta.pk], [[*row, pk] for row, pk in zip(full, ids, strict=True)])
            return ids
        ids = []
        for batch in in_batches(_adapted(fields, full), _VALUES_A_STATEMENT // len(fields)):
            cursor.execute(
                f"INSERT INTO {_columns(model, fields)} VALUES {', '.join([_marks(fields)] * len(batch))} "
                f"RETURNING {connection.ops.quote_name(str(meta.pk.column))}",
                list(chain.from_iterable(batch)),
            )
            # Ids rise in the order of the rows, but SQLite does not promise to return them in that order.
            ids += sorted(row[0] for row in cursor.fetchall())
        return ids


def write_rows(model: type[models.Model], fields: Sequence[models.Field], rows: list[list[Any]]) -> None:
    """Insert rows that are whole, ids included. Their lists are used up."""
    connection, rows = connections["default"], _adapted(fields, rows)
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite":
            cursor.executemany(f"INSERT INTO {_columns(model, fields)} VALUES {_marks(fields)}", rows)
            return
        with connection.wrap_database_errors, cursor.copy(f"COPY {_columns(model, fields)} FROM STDIN") as copy:
            for row in rows:
                copy.write_row(row)


def _field(model: type[models.Model], name: str) -> models.Field:
    field = model._meta.get_field(name)
    assert isinstance(field, models.Field)
    return field


def _columns(model: type[models.Model], fields: Sequence[models.Field]) -> str:
    quote = connections["default"].ops.quote_name
    return f"{quote(model._meta.db_table)} ({', '.join(quote(str(field.column)) for field in fields)})"


def _marks(fields: Sequence[models.Field]) -> str:
    return f"({', '.join(['%s'] * len(fields))})"


def _adapted(fields: Sequence[models.Field], rows: list[list[Any]]) -> list[list[Any]]:
    """In place, with the values in the form that the database takes."""
    for at, field in enumerate(fields):
        if isinstance(field, _PLAIN):
            continue
        adapt: Callable[[Any], Any] = json.dumps
        if not isinstance(field, models.JSONField):
            adapt = partial(field.get_db_prep_save, connection=connections["default"])
        # Many rows share one default or one time.
        last = adapted = None
        for row in rows:
            if row[at] is not last:
                last, adapted = row[at], None if row[at] is None else adapt(row[at])
            row[at] = adapted
    return rows


def update_rows(model: type[models.Model], names: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    """Each row has a text, number, boolean or None for each named field, and then its id."""
    if not rows:
        return
    connection = connections["default"]
    quote, fields = connection.ops.quote_name, [*(_field(model, name) for name in names), model._meta.pk]
    table, (*columns, key) = quote(model._meta.db_table), [quote(str(field.column)) for field in fields]
    with connection.cursor() as cursor:
        if connection.vendor == "sqlite" or len(rows) < _MANY_ROWS:
            changes = ", ".join(f"{column} = %s" for column in columns)
            cursor.executemany(f"UPDATE {table} SET {changes} WHERE {key} = %s", rows)
            return
        changes = ", ".join(f"{column} = given.{column}" for column in columns)
        arrays = ", ".join(f"%s::{field.cast_db_type(connection)}[]" for field in fields)
        # The ids are named again, so that a table without statistics is not read whole.
        cursor.execute(
            f"UPDATE {table} SET {changes} FROM unnest({arrays}) AS given({', '.join(columns)}, {key}) "
            f"WHERE {table}.{key} = given.{key} AND {table}.{key} IN ({numbers(row[-1] for row in rows)})",
            [list(values) for values in zip(*rows, strict=True)],
        )


@contextmanager
def indexing_afterwards(tables: Iterable[type[models.Model]]) -> Iterator[None]:
    """For filling empty tables, in a transaction that may keep everyone else off them.

    PostgreSQL builds their indexes and checks their foreign keys at the end, which is far quicker than row by row.
    """
    if connection.vendor == "sqlite":
        yield
        return
    connection.check_constraints()
    with connection.cursor() as cursor:
        cursor.execute(_INDEXES_AND_FOREIGN_KEYS, {"tables": [model._meta.db_table for model in tables]})
        statements = cursor.fetchall()
        for drop, _create in statements:
            cursor.execute(drop)
        yield
        for _drop, create in statements:
            cursor.execute(create)


def with_values(statement: str, rows: Sequence[Sequence[int]]) -> None:
    """Run a statement that has `VALUES {}` in it, over these rows. It finds them as `column1`, `column2` and so on."""
    if rows:
        with connection.cursor() as cursor:
            cursor.execute(statement.format(", ".join(f"({numbers(row)})" for row in rows)))


def analyse_if_grown(model: type[models.Model]) -> None:
    """After the commit, have PostgreSQL take stock if this table has grown much.

    Autovacuum gets there late, or never where it is off, and until then pages are planned for empty tables.
    """

    transaction.on_commit(lambda: analyse_now_if_grown(model), robust=True)


def analyse_now_if_grown(model: type[models.Model]) -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT reltuples FROM pg_class WHERE oid = %s::regclass", [model._meta.db_table])
            if model._default_manager.count() > 1.2 * cursor.fetchone()[0] + 1000:
                cursor.execute("ANALYZE (SKIP_LOCKED)")


def analyse(model: type[models.Model] | None = None) -> None:
    """After the commit, have PostgreSQL take stock of a table in which a column has changed throughout, or of all."""

    def run() -> None:
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE (SKIP_LOCKED) {connection.ops.quote_name(model._meta.db_table) if model else ''}")

    if connection.vendor == "postgresql":
        transaction.on_commit(run, robust=True)
