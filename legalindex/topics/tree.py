"""A whole topic tree in memory, shared between requests until the tree changes. Treat it as read-only."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, lru_cache
from uuid import UUID

from legalindex.folding import fold
from legalindex.topics.models import Index, Topic


class Tree:
    def __init__(self, index: Index) -> None:
        self.index = index
        # Dead topics are here too, since past decisions name them.
        self.by_id = {topic.pk: topic for topic in index.topics.order_by("position", "pk")}
        self.by_key = {topic.key: topic for topic in self.by_id.values()}
        self._children: defaultdict[int | None, list[Topic]] = defaultdict(list)
        for topic in self.by_id.values():
            if topic.state == Topic.State.LIVE:
                self._children[topic.parent_id].append(topic)

    def children(self, topic: Topic | None = None) -> list[Topic]:
        return self._children.get(topic.pk if topic else None, [])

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
        return topic if topic.state == Topic.State.LIVE else None

    def is_fileable(self, topic: Topic) -> bool:
        return topic.state == Topic.State.LIVE and not (self.index.leaves_only and self.children(topic))

    def search(self, query: str) -> list[Topic]:
        """Live topics with every typed word somewhere in their path; those with the words in their own name first."""
        words = fold(query).split()
        found = [
            (sum(word not in name for word in words), not name.startswith(words[0]), len(topic.label), topic)
            for topic, name, path in self._searchable
            if words and all(word in path for word in words)
        ]
        return [topic for *_, topic in sorted(found, key=lambda match: match[:3])]

    @cached_property
    def _searchable(self) -> list[tuple[Topic, str, str]]:
        paths: dict[int | None, str] = {None: ""}
        rows = []
        for topic in self.below():
            name = fold(" ".join([topic.label, topic.notation, *topic.synonyms, *topic.labels.values()]))
            paths[topic.pk] = f"{paths[topic.parent_id]} {name}"
            rows.append((topic, name, paths[topic.pk]))
        return rows


def tree_of(index: Index) -> Tree:
    return _cached_tree(index.pk, index.tree_stamp)


@lru_cache(maxsize=8)
def _cached_tree(index_id: int, stamp: UUID) -> Tree:
    return Tree(Index.objects.get(pk=index_id))
