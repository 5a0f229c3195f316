"""What the model would have suggested for units that are already decided."""

from classifier import corpus
from legalindex.jobs.kinds import Progress, ignore_progress
from legalindex.learning.material import Material
from legalindex.learning.recipes import recipe_of
from legalindex.topics.models import Index


def held_out_shortlists(
    index: Index, *, by_code: bool = True, progress: Progress = ignore_progress
) -> dict[int, tuple[corpus.Unit, corpus.Shortlist]]:
    """By unit id, from models that never saw the unit's decision. It trains five times, so call it in a long job."""
    from classifier.evaluation.folds import out_of_fold

    recipe = recipe_of(index)
    material = Material.of(index, recipe.embedder_used)
    if not any(topic.fileable for topic in material.topics):
        return {}
    found = out_of_fold(
        material.units,
        material.topics,
        method=recipe.method,
        compression=recipe.compression,
        by_code=by_code,
        seed=recipe.seed,
        progress=progress,
    )
    return {int(material.units[at].key): (material.units[at], shortlist) for at, shortlist in found.items()}
