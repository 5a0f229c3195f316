"""Texts as the bytes that a compressor reads."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from classifier.corpus import Unit
from classifier.features import heading
from classifier.storage import Stored

# The fast modes read this many bytes of a text. A quarter of it is too little to tell the author of a book.
LONGEST = 64_000


def bytes_of(unit: Unit, longest: int | None = None) -> bytes:
    return f"{heading(unit)}\n{unit.text[:longest]}".strip().encode(errors="replace")[:longest]


@dataclass(frozen=True)
class Texts(Stored):
    """Several texts end to end, which is how they are saved."""

    content: NDArray[np.uint8]
    bounds: NDArray[np.int64]

    @classmethod
    def of(cls, texts: Sequence[bytes]) -> "Texts":
        return cls(np.frombuffer(b"".join(texts), np.uint8), np.cumsum([0, *map(len, texts)]))

    def __getitem__(self, at: int) -> bytes:
        return self.content[self.bounds[at] : self.bounds[at + 1]].tobytes()
