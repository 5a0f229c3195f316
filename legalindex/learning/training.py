from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.utils.translation import gettext as _

from classifier import corpus
from legalindex.bulk import analyse_if_grown
from legalindex.indexing.filing.retraining import request_refresh
from legalindex.indexing.models import Shortlist
from legalindex.indexing.quality.doubts import save_doubts
from legalindex.indexing.quality.provisional import file_provisionally
from legalindex.indexing.queue.next_unit import open_units
from legalindex.indexing.queue.shortlists import save_shortlists
from legalindex.jobs.kinds import Progress, ignore_progress
from legalindex.learning.material import Material
from legalindex.learning.models import ModelVersion
from legalindex.learning.recipes import Recipe, learning_of, recipe_of
from legalindex.learning.rows import as_row
from legalindex.learning.scheduling import decisions_since, request_embeddings
from legalindex.learning.shortlisting import catch_up
from legalindex.learning.versions import finish_version, prune_versions, start_version, store_model
from legalindex.topics.models import Index

if TYPE_CHECKING:
    from classifier.model import Training


def train_index(*, index: Index, recipe: Recipe | None = None, progress: Progress = ignore_progress) -> ModelVersion:
    """Learn from all decisions so far, and give every open unit its shortlist. A failure leaves the last model."""
    from classifier.model import train

    recipe = recipe or recipe_of(index)
    version = start_version(index, recipe)
    with _failure_noted(version):
        material = Material.of(index, version.embedder)
        training = train(
            material.units,
            material.topics,
            method=recipe.method,
            compression=recipe.compression,
            seed=recipe.seed,
            progress=lambda share: progress(0.9 * share),
        )
        store_model(version, training.model)
        _take_figures(version, material, training)
        if not training.model.compares_meaning:
            version.embedder = ""
    finish_version(version)
    if not learning_of(index).paused:
        units, shortlists = material.units, training.shortlists.items()
        save_shortlists(
            index, [as_row(index.pk, int(units[at].key), found, version.number) for at, found in shortlists]
        )
    analyse_if_grown(Shortlist)
    # For units that arrived or were reopened meanwhile, and for all of them if another model is the one in use.
    catch_up(index)
    if version.active:
        _clear_up_after(version)
        save_doubts(index, {int(material.units[at].key): found for at, found in training.held_out.items()})
    if material.unembedded:
        request_embeddings(index)
    prune_versions(index)
    return version


@contextmanager
def _failure_noted(version: ModelVersion) -> Iterator[None]:
    try:
        yield
    except BaseException as fault:
        with suppress(OSError):
            default_storage.delete(version.file.name)
        if not isinstance(fault, Exception):
            version.delete()
            raise
        refusal = ValidationError(str(fault)) if isinstance(fault, corpus.CannotTrain) else fault
        if isinstance(refusal, ValidationError):
            version.error = " ".join(refusal.messages)
        else:
            version.error = _("Something went wrong on the server: %s") % repr(fault)
        version.save(update_fields=["error"])
        prune_versions(version.index)
        if refusal is fault:
            raise
        raise refusal from fault


def _take_figures(version: ModelVersion, material: Material, training: "Training") -> None:
    from classifier.evaluation.figures import cases_of, hit_rate

    version.topics = list(training.model.topics)
    version.decided_units = sum(unit.topics is not None and not unit.support for unit in material.units)
    if cases := [case for case in cases_of(material.units, training.held_out, material.topics) if case.right]:
        version.tested_units, version.hit1, version.hit3 = (
            len(cases),
            hit_rate(cases, 1).value,
            hit_rate(cases, 3).value,
        )


def _clear_up_after(version: ModelVersion) -> None:
    older = Shortlist.objects.filter(index=version.index_id, model_number__lt=version.number)
    older.exclude(unit__in=open_units(version.index).values("pk")).delete()
    file_provisionally(version.index)
    # The new shortlists know nothing of what was decided during the training.
    meanwhile = decisions_since(version).select_related("unit")
    for unit in {decision.unit.code_id: decision.unit for decision in meanwhile}.values():
        request_refresh(unit)
