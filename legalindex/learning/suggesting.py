"""Shortlists on the spot, for pasted text and for units that the worker has not reached yet."""

import io
from functools import lru_cache
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage

from classifier import corpus
from legalindex.indexing.models import Shortlist, Unit
from legalindex.indexing.shortlists import SHOWN, Offer, offers, save_shortlists
from legalindex.learning.examples import classifier_topics, classifier_units
from legalindex.learning.training import as_row
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree, tree_of

if TYPE_CHECKING:
    from classifier.model import Model


def shortlist_for(unit: Unit) -> list[Offer]:
    """Always five suggestions, if the tree has five topics to file under."""
    index, tree = unit.index, tree_of(unit.index)
    stored = Shortlist.objects.filter(unit=unit).first()
    found = offers(tree, stored.suggestions) if stored else []
    if len(found) < SHOWN:
        (example,) = classifier_units(tree, Unit.objects.filter(pk=unit.pk)).values()
        fresh = _shortlist(index, unit.pk, example)
        if stored is None:
            save_shortlists([fresh])
        found = offers(tree, fresh.suggestions)
    return found[:SHOWN]


def suggest(*, index: Index, text: str, heading: str = "") -> list[Offer]:
    whole = index.unit == Index.UnitKind.CODE
    example = corpus.Unit(
        code="", text=text, heading="" if whole else heading, code_title=heading if whole else "", whole_code=whole
    )
    return offers(tree_of(index), _shortlist(index, 0, example).suggestions)


def _shortlist(index: Index, unit_id: int, example: corpus.Unit) -> Shortlist:
    version = index.model_versions.filter(active=True).first()
    model = _stored_model(version.file.name) if version else _label_model(tree_of(index))
    return as_row(index, unit_id, model.shortlist([example])[0], version.number if version else 0)


@lru_cache(maxsize=3)
def _stored_model(name: str) -> "Model":
    from classifier.model import Model

    with default_storage.open(name) as file:
        return Model.load(io.BytesIO(file.read()))


@lru_cache(maxsize=3)
def _label_model(tree: Tree) -> "Model":
    """Stands in until the first training is done."""
    from classifier.model import train

    try:
        return train([], classifier_topics(tree)).model
    except corpus.CannotTrain as lack:
        raise ValidationError(str(lack)) from lack
