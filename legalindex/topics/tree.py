"""A whole topic tree in memory, shared between requests until the tree changes. Treat it as read-only."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any
from uuid import UUID

from django.db import connection

from classifier.words import fold
from legalindex.hints import listed
from legalindex.topics.models import Index, Topic


class Tree:
    def __init__(self, index: Index, topics: Iterable[Topic]) -> None:
        self.index = index
        # Dead topics are here too, since past decisions name them.
        self.by_id = {topic.id: topic for topic in sorted(topics, key=lambda topic: (topic.position, topic.id))}
        self.by_key = {topic.key: topic for topic in self.by_id.values()}
        self._children: defaultdict[int | None, list[Topic]] = defaultdict(list)
        live = Topic.State.LIVE.value
        for topic in self.by_id.values():
            if topic.state == live:
                self._children[topic.parent_id].append(topic)

    def children(self, topic: Topic | None = None) -> list[Topic]:
        return self._children.get(topic.id if topic else None, [])

    def parent(self, topic: Topic) -> Topic | None:
        return self.by_id[topic.parent_id] if topic.parent_id else None

    def below(self, topic: Topic | None = None) -> Iterator[Topic]:
        """The live topics under one, or all of them, each before its children."""
        waiting = self.children(topic)[::-1]
        while waiting:
            yield (found := waiting.pop())
            waiting += self.children(found)[::-1]

    def ancestors(self, topic: Topic) -> list[Topic]:
        """Outermost first."""
        found = []
        while topic.parent_id:
            topic = self.by_id[topic.parent_id]
            found.append(topic)
        return found[::-1]

    def path(self, topic: Topic) -> str:
        return " › ".join(map(str, [*self.ancestors(topic), topic]))

    def successor(self, topic: Topic) -> Topic | None:
        """The live topic that holds this one's filings today: itself, the one it was merged into, or none."""
        while topic.merged_into_id:
            topic = self.by_id[topic.merged_into_id]
        return topic if topic.is_live else None

    def standing_for(self, key: str) -> Topic | None:
        """The successor of the topic with this key, if there ever was one."""
        return self.successor(self.by_key[key]) if key in self.by_key else None

    def linked(self, topic: Topic, keys: Iterable[str]) -> list[Topic]:
        """Where a topic's `see_also` or `other_parents` lead today."""
        return [other for other in dict.fromkeys(map(self.standing_for, keys)) if other and other != topic]

    def is_fileable(self, topic: Topic) -> bool:
        return topic.is_live and not (self.index.leaves_only and self.children(topic))

    def needs_refiling(self, chosen_at: Mapping[int, datetime]) -> bool:
        """Whether one of these topics has been retired, split or given subtopics since it was chosen."""
        successors = ((self.successor(self.by_id[pk]), time) for pk, time in chosen_at.items())
        return any(topic is None or self._outgrown(topic, time) for topic, time in successors)

    def refiling_choices(self, chosen_at: Mapping[int, datetime]) -> list[Topic]:
        """The subtopics among which such a decision is to be made again."""
        successors = ((self.successor(self.by_id[pk]), time) for pk, time in chosen_at.items())
        outgrown = [topic for topic, time in successors if topic and self._outgrown(topic, time)]
        return list(dict.fromkeys(part for topic in outgrown for part in self.below(topic) if self.is_fileable(part)))

    def _outgrown(self, topic: Topic, made_at: datetime) -> bool:
        if not self.children(topic):
            return False
        return self.index.leaves_only or (topic.divided_at is not None and made_at < topic.divided_at)

    def search(self, query: str) -> list[Topic]:
        """Live topics with every typed word somewhere in their path; those with the words in their own name first."""
        words = fold(query).split()
        rows = self._searchable if words else []
        for word in set(words):
            rows = [row for row in rows if word in row[2]]
        found = [
            (sum(word not in name for word in words), not name.startswith(words[0]), len(topic.label), topic)
            for topic, name, _ in rows
        ]
        return [topic for *_, topic in sorted(found, key=lambda match: match[:3])]

    @cached_property
    def _searchable(self) -> list[tuple[Topic, str, str]]:
        paths: dict[int | None, str] = {None: ""}
        rows = []
        for topic in self.below():
            name = fold(" ".join([topic.label, topic.notation, *topic.synonyms, *topic.labels.values()]))
            paths[topic.id] = f"{paths[topic.parent_id]} {name}"
            rows.append((topic, name, paths[topic.id]))
        return rows


def tree_of(index: Index) -> Tree:
    return _cached_tree(index.pk, index.tree_stamp)


@lru_cache(maxsize=8)
def _cached_tree(index_id: int, stamp: UUID) -> Tree:
    return read_tree_now(Index.objects.get(pk=index_id))


def read_tree_now(index: Index) -> Tree:
    """Making model instances is most of the cost, and an edit changes few rows, so trees share the unchanged topics.

    So ask the tree for a topic's parent and its index: `topic.index` is good for its id and slug, but may be older.
    """
    with connection.cursor() as cursor:
        cursor.execute(*index.topics.values_list().query.sql_with_params())
        rows = cursor.fetchall()
    cache = _topic_cache(index.pk, index.slug)
    topics = cache.by_row
    if changed := [row for row in rows if row not in topics]:
        wanted = index.topics.filter(pk__in=listed([row[0] for row in changed]))
        fresh = wanted.in_bulk()
        # Another edit may have landed between the two reads. Only one read gives a tree that holds together.
        if not Index.objects.filter(pk=index.pk, tree_stamp=index.tree_stamp).exists():
            return Tree(index, index.topics.all())
        topics = topics | {row: fresh[row[0]] for row in changed}
    cache.by_row = topics = {row: topics[row] for row in rows}
    return Tree(index, topics.values())


@dataclass
class _TopicCache:
    """Per-process cache from a database row to its Topic. The dictionary is replaced, never changed."""

    by_row: dict[tuple[Any, ...], Topic] = field(default_factory=dict)


@lru_cache(maxsize=8)
def _topic_cache(index_id: int, slug: str) -> _TopicCache:
    return _TopicCache()
