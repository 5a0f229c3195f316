"""What an admin does about an index's learning."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from classifier.choices import MODEL_FORMAT
from legalindex.accounts.models import User
from legalindex.audit.log import log_action
from legalindex.indexing.filing.retraining import TRAIN, request_training
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.learning.models import Learning, ModelVersion
from legalindex.learning.recipes import hold_learning, recipe_of
from legalindex.learning.scheduling import request_batches, start_embedding
from legalindex.learning.versions import load_model, versions_of
from legalindex.topics.models import Index
from legalindex.topics.services import update_index


@transaction.atomic
def change_learning(*, index: Index, by: User | None, method: str | None = None, **settings: Any) -> None:
    """`settings` are fields of `Learning`. If they call for another model, it is asked for."""
    before = recipe_of(index)
    if method and method != index.method:
        update_index(index=index, method=method)
    Learning.objects.update_or_create(index=index, defaults=settings)
    if recipe_of(index) != before:
        log_action(by=by, action=gettext_noop("changed how the index learns"), subject=index.method, index_id=index.pk)
        request_training(index)
        if not before.embedder_used:
            start_embedding(index)


def kept_version(index: Index, number: int) -> ModelVersion:
    """A page may still offer a model that a later training has cleared away."""
    if version := versions_of(index).filter(number=number).first():
        return version
    raise _cleared_away(number)


def go_back_to(*, version: ModelVersion, by: User | None) -> None:
    """Put an earlier model in use. It stays so, and learns nothing, until learning is resumed."""
    if not version.finished_at:
        raise ValidationError(_("Training did not finish for model %d, so it cannot be used.") % version.number)
    if version.file_format != MODEL_FORMAT:
        raise ValidationError(_("The model was saved by another version of the program. Train the index again."))
    load_model(version)
    with transaction.atomic():
        learning = hold_learning(version.index_id)
        versions = ModelVersion.objects.filter(index=version.index_id)
        versions.filter(active=True).update(active=False)
        if not versions.filter(pk=version.pk).update(active=True):
            raise _cleared_away(version.number)
        learning.paused = version.active = True
        learning.save(update_fields=["paused"])
        log_action(by=by, action=gettext_noop("went back to model"), subject=version.number, index_id=version.index_id)
        request_batches(version)


def _cleared_away(number: int) -> ValidationError:
    return ValidationError(_("Model %d has just been cleared away. Choose another.") % number)


@transaction.atomic
def resume_learning(*, index: Index, by: User | None, method: str | None = None) -> Job:
    """Train now, and go on learning from then on. Without `method`, it is the one in the index's settings."""
    if method:
        change_learning(index=index, by=by, method=method)
    if Learning.objects.filter(index=index, paused=True).update(paused=False):
        log_action(by=by, action=gettext_noop("resumed learning"), index_id=index.pk)
    return request_job(TRAIN, by=by, index_id=index.pk)


def replace_outdated_models() -> None:
    """After an upgrade, retrain where the model in use can no longer be read. Its shortlists serve until then."""
    outdated = ModelVersion.objects.filter(active=True).exclude(file_format=MODEL_FORMAT)
    for index in Index.objects.filter(pk__in=outdated.values("index")):
        with transaction.atomic():
            hold_learning(index.pk)
            if outdated.filter(index=index).update(active=False):
                resume_learning(index=index, by=None)
