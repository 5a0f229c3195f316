import tempfile
import uuid

from django.core.exceptions import ValidationError
from django.core.files import File
from django.db import transaction
from django.db.models import Max

from classifier import corpus
from legalindex.indexing.models import Shortlist
from legalindex.indexing.shortlists import save_shortlists
from legalindex.jobs.kinds import Progress, ignore_progress
from legalindex.learning.examples import classifier_topics, classifier_units
from legalindex.learning.models import ModelVersion
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of


def train_index(*, index: Index, method: str = "", progress: Progress = ignore_progress) -> ModelVersion:
    """Learn from all decisions so far, and give every open unit its shortlist. A failure leaves the last model."""
    # Imported here, like everywhere in the app, because scikit-learn takes a second to load.
    from classifier.model import train

    version = _start_version(index, method or index.method)
    try:
        tree = tree_of(index)
        units = classifier_units(tree, index.units.filter(live=True))
        training = train(
            list(units.values()),
            classifier_topics(tree),
            method=version.method,
            progress=lambda share: progress(0.9 * share),
        )
        with tempfile.TemporaryFile() as file:
            training.model.save(file)
            version.decided_units = sum(unit.topics is not None for unit in units.values())
            version.file.save(f"{index.pk}-{version.number}-{uuid.uuid4().hex[:8]}.npz", File(file))
    except BaseException as fault:
        version.delete()
        if isinstance(fault, corpus.CannotTrain):
            raise ValidationError(str(fault)) from fault
        raise
    ids = list(units)
    save_shortlists([as_row(index, ids[at], found, version.number) for at, found in training.shortlists.items()])
    _activate(version)
    return version


def as_row(index: Index, unit_id: int, shortlist: corpus.Shortlist, model_number: int) -> Shortlist:
    suggestions = [{"id": s.topic, "score": round(s.score, 4), "ticked": s.ticked} for s in shortlist.suggestions]
    return Shortlist(
        unit_id=unit_id,
        index_id=index.pk,
        suggestions=suggestions,
        model_number=model_number,
        priority=shortlist.priority,
        confidence=shortlist.suggestions[0].score if suggestions else 0,
    )


@transaction.atomic
def _start_version(index: Index, method: str) -> ModelVersion:
    index.refresh_from_db(from_queryset=Index.objects.select_for_update(no_key=True))
    last = index.model_versions.aggregate(last=Max("number"))["last"] or 0
    return ModelVersion.objects.create(index=index, number=last + 1, method=method)


@transaction.atomic
def _activate(version: ModelVersion) -> None:
    """When two trainings overlap, the one that started later saw more decisions, and wins."""
    Index.objects.select_for_update(no_key=True).get(pk=version.index_id)
    active = ModelVersion.objects.filter(index=version.index_id, active=True)
    if not active.filter(number__gt=version.number).exists():
        active.update(active=False)
        version.active = True
        version.save(update_fields=["active"])
        Shortlist.objects.filter(index=version.index_id, model_number__lt=version.number).exclude(
            unit__decision=None
        ).filter(unit__recheck="").delete()
