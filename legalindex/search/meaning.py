"""How near each article is to a query in meaning, whatever their languages."""

from threading import Lock

import numpy as np
from numpy.typing import NDArray

from legalindex.hints import listed
from legalindex.learning.embeddings import embed_query
from legalindex.search.embedding import embedding_kind, search_embedder
from legalindex.search.matrix import Library, Mask, Scores, best_rows
from legalindex.search.models import SearchedCode

# An article scores by how much nearer it is than the one at this rank.
SCORED = 300
# So many at most are found by their meaning alone.
FOUND = 100
# With the default model, unrelated legal texts have a cosine of about 0.2, and three in four right answers over 0.36.
UNRELATED_COSINE, RELATED_COSINE = 0.2, 0.36


def cosines_with(library: Library, typed: str) -> Scores:
    """For each row. 0 where embeddings are off or not yet computed."""
    cosines = np.zeros(library.size)
    embedder = search_embedder()
    vectors = _loaded.of(library, embedding_kind(embedder)) if embedder else {}
    if vectors and (embedded := embed_query(embedder, typed)):
        query = np.frombuffer(embedded, np.float16).astype(np.float32)
        for stamp, flat in vectors.items():
            of_code, start = flat.reshape(-1, len(query)) @ query, library.first_rows[stamp]
            cosines[start : start + len(of_code)] = of_code
    return cosines


def score_meaning(cosines: Scores) -> tuple[Scores, Mask]:
    """A score from 0 to 1 for each row, and whether its meaning alone makes it a match."""
    best = best_rows(cosines, SCORED)
    floor = max(UNRELATED_COSINE, cosines[best[-1]] if len(best) == SCORED else 0)
    nearest = max(cosines.max(initial=0), RELATED_COSINE)
    scores = (cosines - floor).clip(0) / (nearest - floor or 1)
    found = np.zeros(len(cosines), bool)
    found[best[:FOUND]] = True
    return scores, found & (cosines >= RELATED_COSINE)


class _Loaded:
    """Each process's copy of the vectors, by their code's stamp."""

    def __init__(self) -> None:
        self._kind = ""
        self._vectors: dict[int, NDArray[np.float32]] = {}
        self._lock = Lock()

    def of(self, library: Library, kind: str) -> dict[int, NDArray[np.float32]]:
        with self._lock:
            if kind != self._kind:
                self._kind, self._vectors = kind, {}
            if library.first_rows.keys() - self._vectors.keys():
                self._refresh()
            return {stamp: self._vectors[stamp] for stamp in library.first_rows.keys() & self._vectors.keys()}

    def _refresh(self) -> None:
        embedded = SearchedCode.objects.filter(embedding_kind=self._kind)
        current = dict(embedded.values_list("stamp", "code"))
        self._vectors = {stamp: vectors for stamp, vectors in self._vectors.items() if stamp in current}
        missing = embedded.filter(pk__in=listed([current[stamp] for stamp in current.keys() - self._vectors.keys()]))
        for stamp, vectors in missing.values_list("stamp", "vectors").iterator(chunk_size=20):
            self._vectors[stamp] = np.frombuffer(vectors, np.float16).astype(np.float32)


_loaded = _Loaded()
