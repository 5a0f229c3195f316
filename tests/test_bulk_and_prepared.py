"""The quick ways to read and write rows give what the ORM gives."""

import uuid
from datetime import timedelta

import pytest
from django.utils import timezone

from legalindex.bulk import insert_rows, update_rows
from legalindex.indexing.models import Decision, Unit
from legalindex.prepared import prepared
from tests.library import decide, unit

AWKWARD = ["", "tab\tand\nline\r", "\\N", "back\\slash", "100%s 'quoted' \"twice\" {a,b}", "NULL", "\\.", "قانون"]


@pytest.mark.parametrize("copies", [1, 20])
def test_rows_are_written_and_changed_as_they_are_given(index, copies):
    now, notes, own = timezone.now(), AWKWARD * copies, unit(index, "chimneys", 1).pk
    rows = [(own, note, [note, at], now - timedelta(at), at % 2 == 0 or None) for at, note in enumerate(notes)]
    names = ["unit", "note", "topics", "made_at", "kept_ticks"]
    ids = insert_rows(Decision, names, iter(rows))
    stored = Decision.objects.filter(unit=own).order_by("pk")
    assert list(stored.values_list("pk", *names)) == [(pk, *row) for pk, row in zip(ids, rows, strict=True)]
    assert len(set(stored.values_list("token"))) == len(rows)

    changed = [(note, None, False, pk) for note, pk in zip(reversed(notes), ids, strict=True)]
    update_rows(Decision, ["author", "start", "binding"], changed)
    assert list(stored.values_list("author", "start", "binding", "pk")) == changed


def test_a_prepared_query_takes_each_kind_of_value(index, expert):
    built = []

    def decisions(tokens, since, note, ids, *, newest_first):
        built.append(newest_first)
        found = Decision.objects.filter(token__in=tokens, made_at__gte=since, note=note, unit__in=ids)
        return found.filter(unit__code__title__contains="Act").order_by("-pk" if newest_first else "pk")

    query = prepared(lambda *values, **variant: decisions(*values, **variant).select_related("unit__pending"))
    first, second = (decide(unit(index, "chimneys", number), expert, "air") for number in (1, 2))
    tokens, ids = [first.token, second.token, uuid.uuid4()], set(Unit.objects.values_list("pk", flat=True))

    assert query(tokens, first.made_at, "", ids, newest_first=False) == [first, second]
    assert query(tokens, first.made_at, "", ids, newest_first=True) == [second, first]
    assert query(tokens, first.made_at, "' OR ''='", ids, newest_first=True) == []
    assert query([], first.made_at, "", ids, newest_first=True) == []
    (found,) = query(tokens, second.made_at, "", ids, newest_first=True)
    assert (found.topics, found.token, found.made_at) == (second.topics, second.token, second.made_at)
    assert (found.unit, found.unit.pending) == (second.unit, None)
    assert built == [False, True]
