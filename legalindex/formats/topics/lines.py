"""A tree as the product exports it: a topic a line of JSON, or a row of a table."""

from collections.abc import Iterator
from typing import Any

from legalindex.formats.cells import joined
from legalindex.formats.messages import at_line, gettext
from legalindex.formats.parsed import FormatError, ParsedTopic, ParsedTree
from legalindex.formats.records import records, text_in, texts_in
from legalindex.formats.topics.building import add_topic, parents_first

_LISTS = ("synonyms", "other_parents", "see_also")


def topic_lines(tree: ParsedTree) -> Iterator[dict[str, Any]]:
    for topic in tree.topics:
        line = {"id": topic.key, "parent": topic.parent, "label": topic.label, "description": topic.description}
        yield line | {name: value for name in ("notation", "labels", *_LISTS) if (value := getattr(topic, name))}


def topic_rows(tree: ParsedTree) -> Iterator[list[str]]:
    """The header first. Beyond the first four, a column is there only if some topic fills it."""
    extras = [name for name in ("notation", *_LISTS) if any(getattr(topic, name) for topic in tree.topics)]
    languages = sorted({language for topic in tree.topics for language in topic.labels})
    yield ["id", "parent", "label", "description", *extras, *(f"label_{language}" for language in languages)]
    for topic in tree.topics:
        yield [
            *(topic.key, topic.parent or "", topic.label, topic.description),
            *(topic.notation if name == "notation" else joined(getattr(topic, name)) for name in extras),
            *(topic.labels.get(language, "") for language in languages),
        ]


def read_topic_lines(text: str, name: str) -> ParsedTree:
    topics: dict[str, ParsedTopic] = {}
    places: dict[str, str] = {}
    for line, record in records(text, name):
        place = at_line(name, line)
        if not isinstance(record, dict) or not all(text_in(record, key, place).strip() for key in ("id", "label")):
            raise FormatError(
                gettext('{place}: this is not a topic. Each line needs an "id", a "parent" and a "label".', place=place)
            )
        labels = record["labels"] if isinstance(record.get("labels"), dict) else {}
        topic = ParsedTopic(
            key=text_in(record, "id", place).strip(),
            parent=None,
            label=text_in(record, "label", place).strip(),
            description=text_in(record, "description", place),
            notation=text_in(record, "notation", place),
            synonyms=texts_in(record, "synonyms", place),
            labels={language: text_in(labels, language, place) for language in labels if language.isalpha()},
            see_also=texts_in(record, "see_also", place),
        )
        parents = [text_in(record, "parent", place).strip(), *texts_in(record, "other_parents", place)]
        add_topic(topics, places, topic, parents, place)
    return ParsedTree(parents_first(topics, places))
