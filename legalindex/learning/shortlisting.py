"""New shortlists for whole codes from the model in use, in the light of the decisions made since its training."""

from collections.abc import Collection

from django.db.models import Q

from classifier import corpus
from legalindex.indexing.models import Shortlist
from legalindex.indexing.quality.provisional import file_provisionally
from legalindex.indexing.queue.shortlists import save_shortlists
from legalindex.jobs.kinds import Progress, ignore_progress
from legalindex.learning.embeddings import with_embeddings
from legalindex.learning.examples import classifier_units, partial_examples, units_to_file
from legalindex.learning.models import ModelVersion
from legalindex.learning.recipes import learning_of
from legalindex.learning.rows import adjust_to_tree, as_row
from legalindex.learning.scheduling import batches_behind, decisions_since, usable_model
from legalindex.learning.versions import version_in_use
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree, tree_of

# More than this wait only while a full training is on its way, and they would slow the refresh.
MOST_RECENT = 400


def shortlist_codes(index: Index, code_ids: Collection[int]) -> None:
    if (version := version_in_use(index)) is None:
        return
    model, tree, paused = usable_model(version), tree_of(index), learning_of(index).paused
    units = _read(tree, version, Q(code__in=code_ids))
    if all(unit.topics is not None for unit in units):
        return
    newest = list(decisions_since(version).order_by("-pk").values_list("unit", flat=True)[:MOST_RECENT])
    ticked = with_embeddings(version.embedder, partial_examples(tree, index.units.filter(pk__in=newest)))
    shortlists = model.refresh(units, [] if paused else [*_read(tree, version, Q(pk__in=newest)), *ticked])
    rows = [as_row(index.pk, int(units[at].key), found, version.number) for at, found in shortlists.items()]
    adjust_to_tree(tree, rows, [units[at] for at in shortlists])
    if version_in_use(index) != version:
        return
    if paused:
        # A shortlist gives way only to a newer model's, and here an older one is to prevail.
        later = Shortlist.objects.filter(index=index, unit__code__in=code_ids, model_number__gt=version.number)
        later.update(model_number=0)
    save_shortlists(index, rows)
    file_provisionally(index, [row.unit_id for row in rows])


def catch_up(index: Index, progress: Progress = ignore_progress) -> None:
    """Here and now, give every open unit a shortlist from the model in use."""
    index.refresh_from_db()
    batches = batches_behind(version) if (version := version_in_use(index)) else []
    for done, code_ids in enumerate(batches, 1):
        shortlist_codes(index, code_ids)
        progress(done / len(batches))


def _read(tree: Tree, version: ModelVersion, which: Q) -> list[corpus.Unit]:
    units = classifier_units(tree, units_to_file(tree.index).filter(which))
    return with_embeddings(version.embedder, list(units.values()))
