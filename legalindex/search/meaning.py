"""How near each article and topic is to a query in meaning, whatever their languages."""

from collections.abc import Sequence
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from legalindex.hints import listed
from legalindex.learning.embeddings import embed_query, with_embeddings
from legalindex.learning.examples import classifier_topics
from legalindex.search.embedding import embedding_kind, search_embedder
from legalindex.search.matrix import Library, Mask, Scores, best_rows
from legalindex.search.models import SearchedCode
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree, tree_of

# An article scores by how much nearer it is than the one at this rank.
SCORED = 300
# So many at most are found by their meaning alone.
FOUND = 100
# With the default model, unrelated legal texts have a cosine of about 0.2, and three in four right answers over 0.36.
UNRELATED_COSINE, RELATED_COSINE = 0.2, 0.36
# The same for topics: how many are scored, and the least cosine that counts.
TOPICS_SCORED, TOPIC_COSINE = 10, 0.3


class Meaning:
    """Of one query. It is near to nothing where embeddings are off, or not yet computed."""

    def __init__(self, typed: str) -> None:
        self._embedder = search_embedder()
        embedded = embed_query(self._embedder, typed)
        self._query = _as_array(embedded) if embedded else None

    def cosines(self, library: Library) -> Scores:
        """For each row."""
        cosines = np.zeros(library.size)
        if self._query is not None:
            for stamp, flat in _loaded.of(library, embedding_kind(self._embedder)).items():
                of_code, start = flat.reshape(-1, len(self._query)) @ self._query, library.first_rows[stamp]
                cosines[start : start + len(of_code)] = of_code
        return cosines

    def near_topics(self, indexes: Sequence[Index]) -> dict[int, float]:
        """By topic id, how far each of the nearest topics stands out from the others."""
        found: dict[int, float] = {}
        if self._query is None:
            return found
        for index in indexes:
            ids, flat = _topic_vectors(self._embedder, tree_of(index))
            cosines = flat.reshape(-1, len(self._query)) @ self._query
            nearest = np.argsort(-cosines)[: TOPICS_SCORED + 1]
            floor = max([TOPIC_COSINE, *cosines[nearest[TOPICS_SCORED:]]])
            found |= {ids[at]: float(cosines[at] - floor) for at in nearest if cosines[at] > floor}
        return found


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
            self._vectors[stamp] = _as_array(vectors)


_loaded = _Loaded()
# By the semantic model's name. A tree is replaced at each edit, and its entry goes with it.
_embedded_trees: WeakKeyDictionary[Tree, dict[str, tuple[list[int], NDArray[np.float32]]]] = WeakKeyDictionary()


def _topic_vectors(embedder: str, tree: Tree) -> tuple[list[int], NDArray[np.float32]]:
    """The ids of the topics that have an embedding, and those end to end. They are kept once all have one."""
    kept = _embedded_trees.setdefault(tree, {})
    if embedder in kept:
        return kept[embedder]
    topics = with_embeddings(embedder, classifier_topics(tree))
    vectors = {tree.by_key[topic.key].pk: topic.embedding for topic in topics if topic.embedding}
    found = list(vectors), _as_array(b"".join(vectors.values()))
    if len(vectors) == len(topics):
        kept[embedder] = found
    return found


def _as_array(vectors: bytes | memoryview) -> NDArray[np.float32]:
    return np.frombuffer(vectors, np.float16).astype(np.float32)
