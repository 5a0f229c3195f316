"""An index's models: their numbers, their files, and which one is in use."""

import tempfile
import uuid
from dataclasses import asdict
from datetime import timedelta
from functools import lru_cache, partial
from typing import TYPE_CHECKING, BinaryIO, cast

from django.core.exceptions import ValidationError
from django.core.files import File
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Max, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from classifier.choices import MODEL_FORMAT
from classifier.corpus import UnreadableModel
from legalindex.indexing.models import Decision
from legalindex.learning.models import ModelVersion
from legalindex.learning.recipes import Recipe, hold_learning
from legalindex.topics.models import Index

if TYPE_CHECKING:
    from classifier.model import Model

# A busy index trains many times an hour, so the newest alone would leave no way back to yesterday.
NEWEST_KEPT = 5
DAYS_KEPT = 5
MODELS_IN_MEMORY = 2
# No training takes this long, so one that has not ended by then was killed.
ABANDONED_AFTER = timedelta(hours=12)


class ModelLost(ValidationError):
    """The model's file is missing or cannot be read."""


def versions_of(index: Index) -> QuerySet[ModelVersion]:
    """Newest first, without those that are still training or were killed."""
    return index.model_versions.exclude(finished_at=None, error="").defer("topics").order_by("-number")


def version_in_use(index: Index) -> ModelVersion | None:
    return index.model_versions.filter(active=True).defer("topics").first()


@transaction.atomic
def start_version(index: Index, recipe: Recipe) -> ModelVersion:
    hold_learning(index.pk)
    number = (index.model_versions.aggregate(last=Max("number"))["last"] or 0) + 1
    return ModelVersion.objects.create(
        index=index,
        number=number,
        last_decision=Decision.objects.aggregate(last=Max("pk"))["last"] or 0,
        # Named now, so that the half-written file of a killed training is pruned with its row.
        file=f"models/{index.pk}-{number}-{uuid.uuid4().hex[:8]}.npz",
        file_format=MODEL_FORMAT,
        **asdict(recipe.but(embedder=recipe.embedder_used)),
    )


def store_model(version: ModelVersion, model: "Model") -> None:
    try:
        with tempfile.TemporaryFile() as file:
            model.save(file)
            default_storage.save(version.file.name, File(file))
    except OSError as fault:
        message = _("The model could not be saved (%(reason)s). Make room on the disk or let the server write there.")
        raise ValidationError(message % {"reason": fault}) from fault


def load_model(version: ModelVersion) -> "Model":
    """A file that cannot be read is noted on the version, where admins see it."""
    try:
        model = _read(version.file.name)
    except (OSError, UnreadableModel) as fault:
        _note(version, _lost(version, str(fault) if isinstance(fault, UnreadableModel) else ""))
        raise ModelLost(version.error) from fault
    _note(version, "")
    return model


def check_file(version: ModelVersion) -> None:
    """Notes a missing file without the cost of reading one."""
    if not default_storage.exists(version.file.name):
        _note(version, _lost(version))


@transaction.atomic
def finish_version(version: ModelVersion) -> None:
    """Put it in use, unless learning is paused or a training that started later, and saw more, got there first."""
    paused = hold_learning(version.index_id).paused
    in_use = ModelVersion.objects.filter(index=version.index_id, active=True)
    version.active = not paused and not in_use.filter(number__gt=version.number).exists()
    if version.active:
        in_use.update(active=False)
    version.finished_at = timezone.now()
    version.save()


@transaction.atomic
def prune_versions(index: Index) -> None:
    """Keeps the one in use, the newest few, the last of each recent day and method, and the latest failure."""
    hold_learning(index.pk)
    versions = list(index.model_versions.defer("topics").order_by("number"))
    whole = [version for version in versions if version.finished_at]
    last_of_day = {timezone.localdate(version.created_at): version for version in whole}
    last_of_method = {version.method: version for version in whole}
    kept = [*versions[-1:], *whole[-NEWEST_KEPT:], *list(last_of_day.values())[-DAYS_KEPT:], *last_of_method.values()]
    for version in versions:
        training = not version.finished_at and not version.error
        if version.active or version in kept or (training and timezone.now() - version.created_at < ABANDONED_AFTER):
            continue
        transaction.on_commit(partial(default_storage.delete, version.file.name), robust=True)
        version.delete()


@lru_cache(maxsize=MODELS_IN_MEMORY)
def _read(name: str) -> "Model":
    # Imported here, like everywhere in the app, because NumPy and SciPy take a while to load.
    from classifier.model import Model

    with default_storage.open(name) as file:
        return Model.load(cast(BinaryIO, file))


def _lost(version: ModelVersion, reason: str = "") -> str:
    reason = reason or _("Its file is missing or cannot be opened. Train the index again.")
    return _("Model %(number)d cannot be used. %(reason)s") % {"number": version.number, "reason": reason}


def _note(version: ModelVersion, error: str) -> None:
    if version.error != error:
        version.error = error
        ModelVersion.objects.filter(pk=version.pk).update(error=error)
