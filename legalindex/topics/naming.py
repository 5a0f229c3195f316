"""Finds the topics that a spreadsheet names by id, label, synonym, notation or path."""

import re
from collections import defaultdict
from contextlib import suppress
from difflib import get_close_matches

from django.utils.translation import gettext as _

from classifier.words import fold
from legalindex.formats.cells import listed
from legalindex.formats.parsed import Unmatched
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree

_STEP = re.compile(r"›|»|->|>|::| / | -- |\\")


class TopicNames:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        # A topic's own label counts before any other name, and a live topic before one that was merged.
        self.ranks: list[defaultdict[str, list[Topic]]] = [defaultdict(list) for _rank in range(3)]
        for topic in tree.by_id.values():
            successor = tree.successor(topic)
            # The name of a topic that was merged into a branch must not pass for a wish to file under branches.
            if successor and (topic.is_live or successor.divided_at or tree.is_fileable(successor)):
                self.ranks[0 if topic.is_live else 2][_plain(topic.label)].append(successor)
                for name in filter(None, (topic.key, topic.notation, *topic.synonyms, *topic.labels.values())):
                    self.ranks[1 if topic.is_live else 2][_plain(name)].append(successor)

    def named(self, cell: str) -> list[Topic]:
        """A separator may be part of a name, so the whole is tried before its pieces."""
        if topic := self._one(cell):
            return [topic]
        topics = []
        for piece in listed(cell):
            found = [topic] if (topic := self._one(piece)) else [self._one(each) for each in piece.split(",")]
            if not all(found):
                raise Unmatched(_('This index has no topic "%s".') % piece)
            topics += [topic for topic in found if topic]
        return topics

    def near(self, cell: str) -> list[Topic]:
        """What may be meant by the names in a cell that match no topic, or several."""
        found = []
        for name in listed(cell)[:5]:
            with suppress(Unmatched):
                if self._one(name):
                    continue
            last = _plain(_STEP.split(name)[-1])[:100]
            close = [topic for label in get_close_matches(last, self.ranks[0]) for topic in self.ranks[0][label]]
            found += [*close, *self.tree.search(last)][:5]
        return list(dict.fromkeys(found))

    def _one(self, name: str) -> Topic | None:
        if topic := self.tree.by_key.get(name.strip()):
            return topic
        found = self._called(name)
        for steps in (_STEP.split(name), name.split("/")):
            if not found and len(steps) > 1:
                above = [_plain(step) for step in steps[:-1]]
                found = [topic for topic in self._called(steps[-1]) if self._is_under(topic, above)]
        if len(found) > 1:
            paths = "; ".join(self.tree.path(topic) for topic in found[:4])
            raise Unmatched(_('Several topics are called "%(name)s": %(paths)s.') % {"name": name, "paths": paths})
        return found[0] if found else None

    def _called(self, name: str) -> list[Topic]:
        return list(dict.fromkeys(next((found for rank in self.ranks if (found := rank.get(_plain(name)))), [])))

    def _is_under(self, topic: Topic, steps: list[str]) -> bool:
        ancestors = iter(self.tree.ancestors(topic))
        return all(any(step in (_plain(each.label), _plain(each.key)) for each in ancestors) for step in steps)


def _plain(name: str) -> str:
    return " ".join(fold(name).split())
