"""Codes as JSON Lines: one code a line, in and out."""

import datetime
from typing import Any

from legalindex.formats.dates import stated_date
from legalindex.formats.messages import at_line, gettext
from legalindex.formats.parsed import (
    CATALOGUE,
    STATUSES,
    FormatError,
    Link,
    ParsedCode,
    Provision,
    kind_named,
    particulars_in,
)
from legalindex.formats.records import records, text_in, texts_in
from legalindex.formats.unpacking import storable


def read_jsonl(text: str, name: str) -> list[ParsedCode]:
    codes: dict[str, ParsedCode] = {}
    for line, record in records(text, name):
        code = _code(record, at_line(name, line))
        first = codes.setdefault(f"{code.key}\n{code.date}", code)
        if first is not code and code_line(first) != code_line(code):
            raise FormatError(
                gettext(
                    '{place}: the id "{key}" is also used at {other}, for other content. Give each code its own id, or '
                    'each edition its own "date".',
                    place=code.place,
                    key=code.key,
                    other=first.place,
                )
            )
    return list(codes.values())


def code_line(code: ParsedCode) -> dict[str, Any]:
    line: dict[str, Any] = {"id": code.key, "title": code.title, "language": code.language}
    if code.aliases:
        line["aliases"] = list(code.aliases)
    if code.jurisdiction:
        line["jurisdiction"] = code.jurisdiction
    if code.date:
        line["date"] = code.date.isoformat()
    if code.repealed_on:
        line["repealed"] = code.repealed_on.isoformat()
    if code.catalogue:
        line["catalogue"] = code.catalogue
    if code.partial:
        line["partial"] = True
    if code.recognised:
        line["recognised"] = True
    if code.excerpts_only:
        line["excerpts_only"] = True
    return line | _filing(code) | {"provisions": [_provision_line(each) for each in code.provisions]}


def _provision_line(provision: Provision) -> dict[str, Any]:
    line: dict[str, Any] = {
        "id": provision.key,
        "number": provision.number,
        "heading": provision.heading,
        "path": list(provision.path),
        "text": provision.text,
    }
    if provision.kind != "article":
        line["kind"] = provision.kind
    if provision.status:
        line["status"] = provision.status
    if provision.links:
        line["links"] = [{"start": link.start, "end": link.end, "address": link.address} for link in provision.links]
    return line | _filing(provision)


def _filing(filed: ParsedCode | Provision) -> dict[str, Any]:
    if filed.topics is None:
        return {}
    line: dict[str, Any] = {"topics": list(filed.topics)} if filed.topics else {"no_topic": True}
    return line | ({"filed": filed.filed} if filed.filed else {})


def _code(record: Any, place: str) -> ParsedCode:
    if not isinstance(record, dict) or not isinstance(record.get("provisions"), list):
        raise FormatError(
            gettext(
                '{place}: this is not a code. Each line must be an object with "id", "title" and a list of '
                '"provisions".',
                place=place,
            )
        )
    key = text_in(record, "id", place).strip()
    if not key:
        raise FormatError(
            gettext('{place}: this code has no "id". Give it one that stays the same in every edition.', place=place)
        )
    # Translated once for all the provisions.
    nth = gettext("provision")
    provisions = [_provision(each, f"{place}, {nth} {n}") for n, each in enumerate(record["provisions"], 1)]
    seen = set()
    for provision in provisions:
        if provision.key and provision.key in seen:
            raise FormatError(
                gettext(
                    '{place}: two provisions have the id "{key}". Give each its own id.', place=place, key=provision.key
                )
            )
        seen.add(provision.key)
    return ParsedCode(
        key=key,
        title=text_in(record, "title", place),
        provisions=provisions,
        language=text_in(record, "language", place),
        aliases=texts_in(record, "aliases", place),
        jurisdiction=text_in(record, "jurisdiction", place),
        date=_date(record, "date", place),
        repealed_on=_date(record, "repealed", place),
        catalogue=_catalogue(record.get("catalogue"), place),
        partial=record.get("partial") is True,
        recognised=record.get("recognised") is True,
        topics=_topics(record, place),
        filed=_particulars(record),
        excerpts_only=record.get("excerpts_only") is True,
        place=place,
    )


def _provision(record: Any, place: str) -> Provision:
    if not isinstance(record, dict) or "text" not in record:
        raise FormatError(
            gettext('{place}: it has no "text". Each provision needs "id", "number" and "text".', place=place)
        )
    text = text_in(record, "text", place)
    return Provision(
        key=text_in(record, "id", place).strip(),
        number=text_in(record, "number", place),
        heading=text_in(record, "heading", place),
        text=text,
        path=texts_in(record, "path", place),
        kind=kind_named(text_in(record, "kind", place), place),
        topics=_topics(record, place),
        links=_links(record.get("links"), len(text)),
        status=record["status"] if record.get("status") in STATUSES else "",
        filed=_particulars(record),
    )


def _date(record: dict[str, Any], key: str, place: str) -> datetime.date | None:
    # Another program's "repealed" may be true or false, which says nothing of when.
    return None if isinstance(record.get(key), bool) else stated_date(text_in(record, key, place), place)


def _catalogue(stated: Any, place: str) -> dict[str, str]:
    # Other programs may use this key in their own way, and what is unknown is ignored on import.
    record = stated if isinstance(stated, dict) else {}
    known = {name: text_in(record, name, place).strip() for name in CATALOGUE}
    known["act_date"] = str(_date(record, "act_date", place) or "")
    if not known["official_link"].startswith(("http://", "https://")):
        del known["official_link"]
    return {name: value for name, value in known.items() if value}


def _topics(record: dict[str, Any], place: str) -> tuple[str, ...] | None:
    topics = tuple(dict.fromkeys(key.strip() for key in texts_in(record, "topics", place) if key.strip()))
    no_topic = str(record.get("no_topic")).lower() in ("true", "1")
    if topics and no_topic:
        raise FormatError(gettext('{place}: it has both "topics" and "no_topic". Remove one of them.', place=place))
    return () if no_topic else topics or None


def _particulars(record: dict[str, Any]) -> dict[str, str]:
    return {name: storable(value) for name, value in particulars_in(record.get("filed")).items()}


def _links(values: Any, length: int) -> tuple[Link, ...]:
    # Other programs may use this key in their own way, and what is unknown is ignored on import.
    links = []
    for record in values if isinstance(values, list) else ():
        match record:
            case {"start": int(start), "end": int(end), "address": str(address)} if 0 <= start < end <= length:
                links.append(Link(start, end, storable(address)))
    return tuple(links)
