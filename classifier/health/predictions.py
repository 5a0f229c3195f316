"""Each filed unit's topics and its out-of-fold first suggestion. They are stored, to score changes to the tree."""

import io
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.intp]
NOWHERE = -1


@dataclass(frozen=True)
class Predictions:
    """Topics are places in `keys`. A grouping gives each of them a class, or `NOWHERE` to leave it out."""

    keys: tuple[str, ...]
    ids: Numbers
    first: Numbers
    # One entry a filing: the unit's place in `ids`, and the topic.
    rows: Numbers
    filed: Numbers

    def dumps(self) -> bytes:
        file = io.BytesIO()
        keys = np.frombuffer(json.dumps(self.keys).encode(), np.uint8)
        np.savez_compressed(file, keys=keys, ids=self.ids, first=self.first, rows=self.rows, filed=self.filed)
        return file.getvalue()

    @classmethod
    def loads(cls, data: bytes) -> "Predictions":
        arrays = dict(np.load(io.BytesIO(data)))
        return cls(tuple(json.loads(arrays.pop("keys").tobytes())), **arrays)

    def grouping(self, class_of: Callable[[str], int]) -> Numbers:
        return np.array([class_of(key) for key in self.keys], np.intp)

    def sizes(self, grouping: Numbers) -> Counter[int]:
        """Filings by class."""
        classes, counts = np.unique(grouping[self.filed], return_counts=True)
        return Counter({c: n for c, n in zip(classes.tolist(), counts.tolist(), strict=True) if c != NOWHERE})

    def right(self, grouping: Numbers) -> NDArray[np.bool_]:
        """For each unit, whether its first suggestion is in a class that it is filed in."""
        filed = grouping[self.filed]
        agreed = (filed == grouping[self.first][self.rows]) & (filed != NOWHERE)
        return np.bincount(self.rows[agreed], minlength=len(self.ids)) > 0

    def accuracy(self, grouping: Numbers) -> float:
        counted = np.bincount(self.rows[grouping[self.filed] != NOWHERE], minlength=len(self.ids)) > 0
        return float(self.right(grouping).sum() / max(counted.sum(), 1))

    def confusion(self, grouping: Numbers) -> dict[tuple[int, int], list[int]]:
        """Unit ids by the class that they are filed in and the class suggested.

        A unit whose suggestion is right counts once, there. Another counts in each class that it is filed in.
        """
        filed, suggested = grouping[self.filed], grouping[self.first][self.rows]
        shown = (filed != NOWHERE) & (suggested != NOWHERE) & ((filed == suggested) | ~self.right(grouping)[self.rows])
        entries = zip(
            filed[shown].tolist(), suggested[shown].tolist(), self.ids[self.rows][shown].tolist(), strict=True
        )
        cells: dict[tuple[int, int], list[int]] = {}
        for row, column, unit in dict.fromkeys(entries):
            cells.setdefault((row, column), []).append(unit)
        return cells
