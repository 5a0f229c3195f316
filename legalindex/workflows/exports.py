"""The lines of each export, made as they are asked for."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from legalindex.formats.jsonl import code_line
from legalindex.indexing.models import Shortlist
from legalindex.indexing.queue import open_units
from legalindex.indexing.shortlists import offers, scored
from legalindex.legislation.models import Code
from legalindex.legislation.queries import as_parsed
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

Lines = Iterator[dict[str, Any]]


def suggestion_lines(index: Index) -> Lines:
    tree = tree_of(index)
    shortlists = Shortlist.objects.filter(unit__in=open_units(index)).order_by("unit")
    rows = shortlists.values_list("unit__code__key", "unit__placement__key", "unit__part", "suggestions")
    for code, article, part, suggestions in rows.iterator():
        yield _address(code, article, part) | {"topics": scored(offers(tree, suggestions))}


def index_lines(index: Index) -> Lines:
    units = index.units.filter(live=True, entries__isnull=False).order_by("pk", "entries__topic")
    rows = units.values_list("code__key", "placement__key", "part", "entries__origin", "entries__topic__key")
    for (code, article, part, origin), entries in groupby(rows.iterator(), key=lambda row: row[:4]):
        yield _address(code, article, part) | {"topics": [entry[4] for entry in entries], "origin": origin}


def topic_lines(index: Index) -> Lines:
    tree = tree_of(index)
    for topic in tree.below():
        parent = tree.by_id[topic.parent_id].key if topic.parent_id else None
        yield {"id": topic.key, "parent": parent, "label": topic.label, "description": topic.description}


def code_lines() -> Lines:
    for code in Code.objects.select_related("edition").order_by("pk"):
        yield code_line(as_parsed(code))


def _address(code: str, article: str | None, part: str) -> dict[str, Any]:
    return {"code": code, "article": article} | ({"part": part} if part else {})
