"""Reads a topic tree from a file."""

from collections import defaultdict

from legalindex.formats import limits
from legalindex.formats.parsed import FormatError, ParsedTopic, ParsedTree
from legalindex.formats.tables import read_table

COLUMNS = {
    "id": ("key", "code", "topic id"),
    "parent": ("parent id", "broader"),
    "label": ("name", "title", "topic"),
    "description": ("scope note", "definition"),
}


def read_tree(data: bytes, name: str) -> ParsedTree:
    table = read_table(data, name, COLUMNS, required=("id", "parent", "label"))
    limits.check_count(len(table.rows), limits.MAX_TOPICS, "topics", name)
    topics: dict[str, ParsedTopic] = {}
    places: dict[str, str] = {}
    for row in table.rows:
        record, place = table.record(row), f"{name}, line {row.line}"
        for column in ("id", "label"):
            if not record[column]:
                raise FormatError(f"{place}: this topic has no {column}. Fill in the {column} column.")
        if len(record["id"]) > limits.MAX_KEY_LENGTH:
            raise FormatError(f"{place}: the id is longer than {limits.MAX_KEY_LENGTH} characters. Shorten it.")
        topic = ParsedTopic(record["id"], record["parent"] or None, record["label"], record.get("description", ""))
        if topics.setdefault(topic.key, topic) != topic:
            raise FormatError(
                f'{place}: the id "{topic.key}" is also used at {places[topic.key]}. Give each topic its own id.'
            )
        places.setdefault(topic.key, place)
    if not topics:
        raise FormatError(f"{name} has a header but no topics. Add a row for each topic.")
    return ParsedTree(parents_first(topics, places))


def parents_first(topics: dict[str, ParsedTopic], places: dict[str, str]) -> list[ParsedTopic]:
    """The topics in outline order, siblings as in the file. Refuses a missing parent and a loop."""
    children = defaultdict(list)
    for topic in topics.values():
        if topic.parent is not None and topic.parent not in topics:
            raise FormatError(
                f'{places[topic.key]}: "{topic.label}" has parent "{topic.parent}", but no row has that id. '
                f"Add a row for {topic.parent} or correct the parent column, then import again."
            )
        children[topic.parent].append(topic)
    ordered = []
    waiting = [(topic, 1) for topic in reversed(children.pop(None, []))]
    while waiting:
        topic, depth = waiting.pop()
        limits.check_count(depth, limits.MAX_TOPIC_DEPTH, "levels of topics", places[topic.key])
        ordered.append(topic)
        waiting += [(child, depth + 1) for child in reversed(children.pop(topic.key, []))]
    if children:
        key, seen = next(iter(children)), set()
        while key not in seen:
            seen.add(key)
            key = topics[str(key)].parent
        raise FormatError(
            f'{places[str(key)]}: "{topics[str(key)].label}" is under itself: its parents form a loop. '
            "Correct the parent column, then import again."
        )
    return ordered
