"""The order in which lists give units."""

import re
from collections.abc import Collection

from legalindex.bulk import in_batches
from legalindex.indexing.models import Unit
from legalindex.legislation.models import Code
from legalindex.prepared import rows_of


def in_reading_order(unit_ids: Collection[int]) -> list[int]:
    """Act by act. Excerpts may come from different editions, so in an act that has any, numbers decide."""
    columns = ("pk", "code", "pinned", "position", "start", "placement__number", "paragraph")
    rows = [row for ids in in_batches(unit_ids) for row in rows_of(Unit, "pk", ids, columns)]
    titles = dict(rows_of(Code, "pk", {row[1] for row in rows}, ("pk", "title")))
    with_excerpts = {code for _pk, code, pinned, *_place in rows if pinned}

    def place(row: tuple) -> tuple:
        pk, code, _pinned, position, start, number, paragraph = row
        numbers = (_by_value(number or ""), _by_value(paragraph)) if code in with_excerpts else ()
        return titles[code], code, numbers, position, -1 if start is None else start, pk

    return [row[0] for row in sorted(rows, key=place)]


def _by_value(label: str) -> str:
    """Sorts "2" before "2bis", and that before "10"."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(9), label)
