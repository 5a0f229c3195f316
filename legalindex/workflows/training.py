"""The worker's part in learning."""

from contextlib import suppress

# Only workers import this module. They load the classifier as they start, so that no refresh waits for that.
import classifier.model  # noqa: F401
from legalindex.indexing.retraining import REFRESH, TRAIN, request_training
from legalindex.indexing.shortlists import sink_settled
from legalindex.jobs.kinds import Progress
from legalindex.jobs.services import request_job
from legalindex.learning.embeddings import embed
from legalindex.learning.material import Material
from legalindex.learning.recipes import learning_of, recipe_of
from legalindex.learning.scheduling import EMBED, SHORTLIST, plan_training
from legalindex.learning.shortlisting import catch_up, shortlist_codes
from legalindex.learning.training import train_index
from legalindex.learning.versions import ModelLost
from legalindex.topics.models import Index

# Embedding a large library takes many minutes, so it makes way for training and imports this often.
EMBEDDING_SECONDS = 30


@TRAIN.handler
def train(progress: Progress, *, index_id: int) -> None:
    index = Index.objects.get(pk=index_id)
    if learning_of(index).paused:
        catch_up(index, progress)
    else:
        train_index(index=index, progress=progress)


@REFRESH.handler
def refresh(progress: Progress, *, index_id: int, code_id: int) -> None:
    index = Index.objects.get(pk=index_id)
    sink_settled(index_id)
    # The loss is noted where admins see it, and a new model is on its way.
    with suppress(ModelLost):
        shortlist_codes(index, [code_id])
    plan_training(index)


@SHORTLIST.handler
def shortlist(progress: Progress, *, index_id: int, code_ids: list[int]) -> None:
    shortlist_codes(Index.objects.get(pk=index_id), code_ids)


@EMBED.handler
def embed_index(progress: Progress, *, index_id: int) -> None:
    index = Index.objects.get(pk=index_id)
    material = Material.of(index, recipe_of(index).embedder_used)
    if missing := material.unembedded:
        if embed(material.embedder, missing, progress, EMBEDDING_SECONDS):
            request_training(index)
        else:
            request_job(EMBED, index_id=index_id)
