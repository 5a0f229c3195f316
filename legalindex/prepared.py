"""Queries that are built once. Building one takes the ORM far longer than a database takes to find a few rows."""

from collections.abc import Callable, Collection, Hashable
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from numbers import Integral
from typing import Any, Protocol, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.expressions import RawSQL
from django.db.models.query import ModelIterable, get_related_populators

from legalindex.hints import numbers

Row = TypeVar("Row")
# What a prepared function gets for a positional argument. It can only be put into a filter.
Argument = Any
_ADAPTED: dict[type, models.Field] = {datetime: models.DateTimeField(), UUID: models.UUIDField()}


class Query(Protocol[Row]):
    def __call__(self, *values: Any, **variant: Hashable) -> list[Row]: ...


def prepared(build: Callable[..., "models.QuerySet[Any, Row]"]) -> Query[Row]:
    """Turns a function that builds a queryset into one that gives its rows, as objects or as `values_list` tuples.

    Positional arguments may differ from call to call: each is a value other than None, or a collection for `__in`.
    The query is built once for each set of keyword arguments, so it must depend on nothing else, such as the time.
    """

    @lru_cache(maxsize=512)
    def statement(count: int, /, **variant: Hashable) -> _Statement:
        return _Statement(build(*(RawSQL("%s", [_Placeholder(at)]) for at in range(count)), **variant))

    def rows(*values: Any, **variant: Hashable) -> list[Row]:
        return statement(len(values), **variant).rows(values)

    return rows


def rows_of(model: type[models.Model], key: str, ids: Collection[int], names: tuple[str, ...]) -> list[Any]:
    """As `model.objects.filter(key__in=ids).values_list(*names)`, in no particular order."""
    return _rows_of(ids, model=model, key=key, names=names) if ids else []


@dataclass(frozen=True)
class _Placeholder:
    position: int


class _Statement:
    def __init__(self, queryset: models.QuerySet[Any, Any]) -> None:
        compiler = queryset.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, self.parameters = compiler.as_sql()
        self.pieces = sql.split("%s")
        columns = [column for column, _sql, _alias in compiler.select]
        self.converters = compiler.get_converters(columns)
        self.model = queryset.model if queryset._iterable_class is ModelIterable else None
        if self.model and compiler.klass_info:
            self.own = compiler.klass_info["select_fields"]
            self.names = [columns[at].target.attname for at in self.own]
            # The stubs are those of a later Django, in which this takes a further argument.
            arguments: Any = compiler.klass_info, compiler.select, DEFAULT_DB_ALIAS
            self.related = get_related_populators(*arguments)

    def rows(self, values: tuple[Any, ...]) -> list[Any]:
        connection = connections[DEFAULT_DB_ALIAS]
        with connection.cursor() as cursor:
            cursor.execute(*self._filled_in(values, connection))
            rows = cursor.fetchall()
        if self.converters and rows:
            rows = self._converted(rows, connection)
        return [self._object(row) for row in rows] if self.model else rows

    def _filled_in(self, values: tuple[Any, ...], connection: Any) -> tuple[str, list[Any]]:
        sql, parameters = [self.pieces[0]], []
        for parameter, piece in zip(self.parameters, self.pieces[1:], strict=True):
            if not isinstance(parameter, _Placeholder):
                sql += ["%s", piece]
                parameters.append(parameter)
                continue
            value = values[parameter.position]
            several = value if isinstance(value, Collection) and not isinstance(value, str) else [value]
            if isinstance(next(iter(several), 0), Integral):
                sql += [numbers(several) or "NULL", piece]
                continue
            sql += [", ".join(["%s"] * len(several)), piece]
            for each in several:
                field = _ADAPTED.get(type(each))
                parameters.append(field.get_db_prep_value(each, connection) if field else each)
        return "".join(sql), parameters

    def _converted(self, rows: list[Any], connection: Any) -> list[Any]:
        columns: list[Any] = list(zip(*rows, strict=True))
        for at, (functions, column) in self.converters.items():
            for convert in functions:
                if len(rows) == 1 or isinstance(column.output_field, models.JSONField):
                    columns[at] = [convert(value, column, connection) for value in columns[at]]
                else:
                    # Rows that were written together share their times and flags.
                    converted = {value: convert(value, column, connection) for value in set(columns[at])}
                    columns[at] = list(map(converted.__getitem__, columns[at]))
        return list(zip(*columns, strict=True))

    def _object(self, row: tuple[Any, ...]) -> models.Model:
        assert self.model
        instance = self.model.from_db(DEFAULT_DB_ALIAS, self.names, [row[at] for at in self.own])
        for related in self.related:
            related.populate(row, instance)
        return instance


@prepared
def _rows_of(ids: Argument, *, model: type[models.Model], key: str, names: tuple[str, ...]) -> models.QuerySet:
    return model._default_manager.filter(**{f"{key}__in": ids}).values_list(*names)
