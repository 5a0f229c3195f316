"""The hierarchy of a table that names no parents: from a column of depths, from indents, or from outline numbers."""

import re
from collections.abc import Iterator, Mapping, Sequence

from legalindex.formats.parsed import ParsedTopic

_NUMBERED_LABEL = re.compile(r"(\d+(?:\.\d+)*)[.)]?\s")


def implied_parents(entries: Sequence[tuple[ParsedTopic, Mapping[str, str]]]) -> list[list[str]]:
    """For each topic, which comes with its row's "level" and "indent", the key of its parent if it has one."""
    topics = [topic for topic, _record in entries]
    levels = [re.search(r"\d{1,9}", record["level"]) for _topic, record in entries]
    if any(levels):
        return list(_by_depth(topics, [int(level[0]) if level else 0 for level in levels]))
    in_labels = [match[1] if (match := _NUMBERED_LABEL.match(topic.label)) else "" for topic in topics]
    for numbers in ([topic.key for topic in topics], [topic.notation for topic in topics], in_labels):
        if any(parents := list(_by_number(topics, numbers))):
            return parents
    # A single space before a name is a slip.
    indents = [int(record["indent"]) for _topic, record in entries]
    return list(_by_depth(topics, indents if max(indents, default=0) > 1 else [0] * len(topics)))


def _by_depth(topics: Sequence[ParsedTopic], depths: Sequence[int]) -> Iterator[list[str]]:
    above: list[tuple[int, str]] = []
    for topic, depth in zip(topics, depths, strict=True):
        while above and above[-1][0] >= depth:
            above.pop()
        yield [key for _depth, key in above[-1:]]
        above.append((depth, topic.key))


def _by_number(topics: Sequence[ParsedTopic], numbers: Sequence[str]) -> Iterator[list[str]]:
    """ "1.2.3" is under "1.2", or under "1" if there is none. "1", "1." and "1.0" are the same number."""
    steps = [tuple(re.sub(r"(?:\.0{1,3}){0,9}[.)]?$", "", number[:200]).split(".")) for number in numbers]
    keys = {number: topic.key for number, topic in zip(steps, topics, strict=True)}
    for number in steps:
        yield [keys[number[:end]] for end in range(1, len(number)) if number[:end] in keys][-1:]
