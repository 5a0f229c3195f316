"""Sentence embeddings, cached by wording. Reading the cache never computes, so shortlists never wait.

`embedder` is a model's name or folder, as in `Recipe.embedder`. An embedding is a vector of length one, as the bytes of
float16.
"""

import hashlib
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, TypeVar

from django.conf import settings
from django.core.exceptions import ValidationError

from classifier import corpus
from classifier.semantic import files
from classifier.semantic.texts import EMBEDDING_FORMAT, topic_text, unit_text
from legalindex.jobs.kinds import Progress
from legalindex.learning.models import Embedding

if TYPE_CHECKING:
    from classifier.semantic.embedder import Embedder

Item = TypeVar("Item", corpus.Unit, corpus.Topic)
LOOKED_UP_AT_ONCE = 900
COMPUTED_AT_ONCE = 64


def with_embeddings(embedder: str, items: Sequence[Item]) -> list[Item]:
    """The units or topics, each with its embedding if that has been computed."""
    if not embedder:
        return list(items)
    digests = [_digest(embedder, _text(item)) for item in items]
    vectors: dict[str, bytes] = {}
    for start in range(0, len(digests), LOOKED_UP_AT_ONCE):
        rows = Embedding.objects.filter(pk__in=digests[start : start + LOOKED_UP_AT_ONCE])
        vectors |= {digest: bytes(vector) for digest, vector in rows.values_list("pk", "vector")}
    return [replace(item, embedding=vectors.get(digest)) for item, digest in zip(items, digests, strict=True)]


def embed(
    embedder: str, items: Sequence[corpus.Unit | corpus.Topic], progress: Progress, seconds: float = float("inf")
) -> bool:
    """Compute and cache the embeddings of these items. False if the time ran out first."""
    texts = list(dict.fromkeys(map(_text, items)))
    deadline = time.monotonic() + seconds
    for start in range(0, len(texts), COMPUTED_AT_ONCE):
        if start and time.monotonic() > deadline:
            return False
        some = texts[start : start + COMPUTED_AT_ONCE]
        pairs = zip(some, load_embedder(embedder).embed(some), strict=True)
        rows = [Embedding(_digest(embedder, text), vector) for text, vector in pairs]
        Embedding.objects.bulk_create(rows, ignore_conflicts=True)
        progress((start + len(some)) / len(texts))
    return True


def embed_query(embedder: str, query: str) -> bytes | None:
    """For a search. None if the model is not here or cannot be used: a request never starts a download."""
    model = _at_hand(embedder)
    return model.embed_query(query) if model else None


def embedded_now(embedder: str, units: Sequence[corpus.Unit]) -> list[corpus.Unit]:
    """For pasted texts, which are not cached. They stay as they are if the model is not here or cannot be used."""
    if (model := _at_hand(embedder)) is None:
        return list(units)
    vectors = model.embed([unit_text(unit) for unit in units])
    return [replace(unit, embedding=vector) for unit, vector in zip(units, vectors, strict=True)]


def needs_download(embedder: str) -> bool:
    return files.local_folder(embedder) is None


@lru_cache(maxsize=1)
def load_embedder(name: str) -> "Embedder":
    """Downloads the model if need be. Raises `ValidationError` if it cannot be had or used."""
    from classifier.semantic.embedder import Embedder

    try:
        return Embedder.load(name, settings.SEMANTIC_GRAPHS)
    except corpus.CannotEmbed as lack:
        raise ValidationError(str(lack)) from lack


def _at_hand(embedder: str) -> "Embedder | None":
    if not embedder or needs_download(embedder):
        return None
    try:
        return load_embedder(embedder)
    except ValidationError:
        return None


def _text(item: corpus.Unit | corpus.Topic) -> str:
    return unit_text(item) if isinstance(item, corpus.Unit) else topic_text(item)


def _digest(embedder: str, text: str) -> str:
    key = f"{EMBEDDING_FORMAT}\0{embedder}\0{text}"
    return hashlib.blake2b(key.encode(errors="replace"), digest_size=16).hexdigest()
