"""A topic tree as arrays. A topic is known by its place in `topics`."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from classifier.corpus import Topic
from classifier.matrices import Rows

TOP = -1


class Outline:
    def __init__(self, topics: Sequence[Topic]) -> None:
        """Each topic comes after its parent."""
        self.topics = topics
        self.keys = [topic.key for topic in topics]
        place = {key: at for at, key in enumerate(self.keys)}
        self.parents = np.array([TOP if topic.parent is None else place[topic.parent] for topic in topics], np.intp)
        self.paths: list[list[int]] = []
        for at, parent in enumerate(self.parents):
            self.paths.append([*(self.paths[parent] if parent != TOP else ()), at])
        self.depths = np.array([len(path) for path in self.paths], np.intp)
        self.is_branch = np.isin(np.arange(len(topics)), self.parents)

    def at_depth(self, depth: int) -> Rows:
        """For each topic, the branch that holds it at this depth, or itself where it lies higher."""
        return np.array([path[:depth][-1] for path in self.paths], np.intp)

    @cached_property
    def within(self) -> csr_array:
        """A row a topic, with 1 for itself and for each branch above it."""
        columns = np.array([above for path in self.paths for above in path], np.int32)
        starts = np.r_[0, np.cumsum(self.depths)].astype(np.int32)
        return csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(self.keys),) * 2)
