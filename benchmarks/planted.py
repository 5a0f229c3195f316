"""Faults planted in a real tree. Each function gives the changed tree and filings, and what should be found."""

import random
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace

from classifier.corpus import Topic, Unit

# A fault in a topic with a handful of articles leaves no trace to find.
FEWEST_ARTICLES = 20


@dataclass
class Planted:
    topics: list[Topic]
    units: list[Unit]
    draw: random.Random
    # Topics that an earlier fault has used.
    spent: set[str]

    def leaves(self, count: int, fewest: int = FEWEST_ARTICLES) -> list[Topic]:
        filed = Counter(key for unit in self.units for key in unit.topics or ())
        free = [t for t in self.topics if t.fileable and filed[t.key] >= fewest and t.key not in self.spent]
        chosen = self.draw.sample(free, count)
        self.spent |= {topic.key for topic in chosen}
        return chosen

    def move(self, topic: Topic, parent: str) -> None:
        self.topics.remove(topic)
        self.topics.append(replace(topic, parent=parent))

    def refile(self, old: str, new: Callable[[], str]) -> None:
        self.units = [
            replace(unit, topics=unit.topics - {old} | {new()}) if unit.topics and old in unit.topics else unit
            for unit in self.units
        ]

    def branch(self) -> str:
        """Any branch of the original tree that holds leaves."""
        return self.draw.choice(sorted({t.parent for t in self.topics if t.fileable and t.parent} - self.spent))


def catch_all(tree: Planted, size: int = 20) -> str:
    """A new top branch takes leaves from all over the tree."""
    tree.topics.append(Topic("planted", None, "Instruments", fileable=False))
    tree.spent.add("planted")
    for leaf in tree.leaves(size, fewest=1):
        tree.move(leaf, "planted")
    return "planted"


def dump(tree: Planted, share: float = 0.05) -> str:
    """A new top branch, whose three leaves take articles at random in the place of their own topics."""
    leaves = [Topic(f"dump-{number}", "planted", f"Instruments {number}") for number in range(3)]
    tree.topics += [Topic("planted", None, "Instruments", fileable=False), *leaves]
    tree.spent |= {"planted", *(leaf.key for leaf in leaves)}
    for at, unit in enumerate(tree.units):
        if unit.topics and tree.draw.random() < share:
            tree.units[at] = replace(unit, topics=frozenset([tree.draw.choice(leaves).key]))
    return "planted"


def duplicate(tree: Planted) -> set[str]:
    """Half of a topic's articles go to a topic elsewhere, whose name and lack of description give nothing away."""
    (leaf,) = tree.leaves(1)
    tree.topics.append(Topic("twin", tree.branch(), "Further matters"))
    tree.spent.add("twin")
    tree.refile(leaf.key, lambda: tree.draw.choice([leaf.key, "twin"]))
    return {leaf.key, "twin"}


def misplace(tree: Planted) -> str:
    """A leaf goes to a branch under another top topic."""
    (leaf,) = tree.leaves(1)
    parents = {topic.key: topic.parent for topic in tree.topics}

    def top(key: str) -> str:
        return top(parent) if (parent := parents[key]) else key

    while top(branch := tree.branch()) == top(leaf.key):
        pass
    tree.move(leaf, branch)
    return leaf.key


def fuse(tree: Planted, *, siblings: bool = False) -> str:
    """One topic takes all the articles of another, and keeps its own name."""
    spent = set(tree.spent)
    while True:
        kept, lost = tree.leaves(2)
        if kept.parent == lost.parent or not siblings:
            break
        tree.spent = set(spent)
    tree.topics.remove(lost)
    tree.refile(lost.key, lambda: kept.key)
    return kept.key
