"""Records in JSON Lines, whatever they hold: codes, topics, filings or judgments."""

import json
import re
from collections.abc import Iterator
from typing import Any

from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError
from legalindex.formats.unpacking import storable

_BETWEEN = re.compile(r"[\s\ufeff,\[\]\x1a]*")
# Ids such as 1.10 stay as they were typed, even where the quotes were left off.
_DECODER = json.JSONDecoder(parse_float=str, strict=False)


def is_json(opening: str, name: str) -> bool:
    """By its name too, so that a stray first line is reported as that."""
    return bool(re.match(r"[\s\[]*\{", opening)) or name.lower().removesuffix(".gz").endswith((".jsonl", ".ndjson"))


def records(text: str, name: str) -> Iterator[tuple[int, Any]]:
    """Each value with its line. Indented JSON and one array of them are read too, as editors save them so."""
    line, counted, position = 1, 0, 0
    line_end = "\n" if "\n" in text else "\r"
    while (position := _BETWEEN.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count(line_end, counted, position)
        counted = position
        try:
            record, position = _DECODER.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            cause = (
                error.msg.removesuffix(" at").lower()
                if isinstance(error, json.JSONDecodeError)
                else gettext("too large")
            )
            raise FormatError(
                gettext(
                    "{name}, line {line}: this is not valid JSON ({cause}). The line may be cut short. Correct or "
                    "remove it, then import again.",
                    name=name,
                    line=line,
                    cause=cause,
                )
            ) from None
        yield line, record


def text_in(record: dict[str, Any], key: str, place: str) -> str:
    value = record.get(key)
    if value is None:
        return ""
    if type(value) not in (str, int):
        raise FormatError(
            gettext('{place}: "{key}" must be text. Write it between double quotes.', place=place, key=key)
        )
    return storable(str(value))


def texts_in(record: dict[str, Any], key: str, place: str) -> tuple[str, ...]:
    values = record.get(key) or []
    if isinstance(values, str):
        values = [values]
    if not isinstance(values, list) or any(type(value) not in (str, int) for value in values):
        raise FormatError(
            gettext('{place}: "{key}" must be a list of texts, such as ["one", "two"].', place=place, key=key)
        )
    return tuple(storable(str(value)) for value in values)
