"""The worker's part in learning."""

from contextlib import suppress

from django.urls import reverse

# Only workers import this module. They load the classifier as they start, so that no refresh waits for that.
import classifier.model  # noqa: F401
from legalindex.indexing.filing.retraining import REFRESH, TRAIN, request_training
from legalindex.indexing.filing.units import units_of
from legalindex.indexing.queue.shortlists import sink_settled
from legalindex.jobs.kinds import Progress, Result
from legalindex.jobs.services import request_job
from legalindex.learning.embeddings import embed, load_embedder
from legalindex.learning.examples import classifier_topics
from legalindex.learning.material import Material
from legalindex.learning.models import Report
from legalindex.learning.recipes import learning_of, recipe_of, site_embedder
from legalindex.learning.reports import EVALUATE, SIMULATE, work_out
from legalindex.learning.scheduling import (
    DOWNLOAD_MODEL,
    EMBED,
    EMBED_LIBRARY,
    SHORTLIST,
    plan_training,
    request_embeddings,
)
from legalindex.learning.shortlisting import catch_up, shortlist_codes
from legalindex.learning.training import train_index
from legalindex.learning.tree_health import CHECK_HEALTH, FIND_ARTICLES, check_health, find_candidates
from legalindex.learning.versions import ModelLost
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

# Embedding a large library takes many minutes, so it makes way for training and imports this often.
EMBEDDING_SECONDS = 30


@TRAIN.handler
def train(progress: Progress, *, index_id: int) -> None:
    index = Index.objects.get(pk=index_id)
    if learning_of(index).paused:
        catch_up(index, progress)
    elif any(topic.fileable for topic in classifier_topics(tree_of(index))):
        train_index(index=index, progress=progress)
    else:
        # Acts may come before topics. The first topic asks for a training again.
        request_embeddings(index)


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


@DOWNLOAD_MODEL.handler
def download_model(progress: Progress, *, index_id: int | None = None) -> None:
    """For an index, or else for the search alone."""
    load_embedder(site_embedder())
    if index_id:
        request_job(EMBED, index_id=index_id)
    else:
        request_job(EMBED_LIBRARY)


@EMBED.handler
def embed_index(progress: Progress, *, index_id: int) -> None:
    index = Index.objects.get(pk=index_id)
    material = Material.of(index, recipe_of(index).embedder_used)
    if not material.embedder:
        return
    # A new index has nothing to embed yet, but its admin should hear at once if the model cannot be used.
    load_embedder(material.embedder)
    # The index may just have been set to compare meaning, which search then does too.
    request_job(EMBED_LIBRARY)
    if not embed(material.embedder, material.unembedded, progress, EMBEDDING_SECONDS):
        request_job(EMBED, index_id=index_id)
    elif any(topic.fileable for topic in material.topics):
        # Also if nothing was missing: search or another index may have embedded the texts since the last training.
        request_training(index)


# Jobs that train many times over, and that nothing else waits for.
STUDIES = frozenset(kind.name for kind in (EVALUATE, SIMULATE, CHECK_HEALTH))


@EVALUATE.handler
@SIMULATE.handler
def report(progress: Progress, *, index_id: int, report_id: int) -> Result:
    if (found := Report.objects.filter(pk=report_id).first()) is None:
        return None
    work_out(found, progress)
    return {"next": reverse(found.kind, args=[found.index.slug, found.pk])}


@CHECK_HEALTH.handler
def check(progress: Progress, *, index_id: int) -> None:
    check_health(index=Index.objects.get(pk=index_id), progress=progress)


@FIND_ARTICLES.handler
def find_articles(progress: Progress, *, index_id: int, key: str) -> Result:
    index = Index.objects.get(pk=index_id)
    ids = find_candidates(index=index, key=key)
    units = units_of(index).in_bulk(ids)
    return {"units": [units[pk].address | {"unit": str(pk)} for pk in ids if pk in units]}
