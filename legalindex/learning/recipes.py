"""An index's settings for learning."""

from dataclasses import asdict, dataclass, replace
from typing import Any

from django.conf import settings

from classifier.choices import Compression
from classifier.semantic.files import DEFAULT_MODEL
from legalindex.learning.models import Learning
from legalindex.topics.models import Index


@dataclass(frozen=True)
class Recipe:
    """The settings of one training. With the index's content they determine the model."""

    method: str
    compression: Compression
    seed: int
    # The semantic model's hub name or folder; empty where that stage is off.
    embedder: str

    @property
    def embedder_used(self) -> str:
        """Only the blend reads embeddings."""
        return self.embedder if self.method == "blend" else ""

    def but(self, **changes: Any) -> "Recipe":
        """With other values for one run, by the name of a field or of a compression setting. None changes nothing."""
        given = {name: value for name, value in changes.items() if value is not None}
        compression = {name: given.pop(name) for name in asdict(self.compression) if name in given}
        return replace(self, compression=replace(self.compression, **compression), **given)


def learning_of(index: Index) -> Learning:
    return Learning.objects.filter(index=index).first() or Learning(index=index)


def hold_learning(index_id: int) -> Learning:
    """Inside a transaction: keeps others from changing which of the index's models is in use."""
    return Learning.objects.select_for_update().get_or_create(index_id=index_id)[0]


def recipe_of(index: Index) -> Recipe:
    learning = learning_of(index)
    semantic = bool(settings.SEMANTIC_MODEL) if learning.semantic is None else learning.semantic
    compression = Compression(learning.compressor, learning.exact, learning.balance)
    return Recipe(index.method, compression, learning.seed, site_embedder() if semantic else "")


def site_embedder() -> str:
    return DEFAULT_MODEL if settings.SEMANTIC_MODEL in ("", "default") else settings.SEMANTIC_MODEL
