"""Shortlists on the spot, for pasted text and for units that the worker has not reached yet."""

from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from classifier import corpus
from legalindex.indexing.models import Shortlist, Unit
from legalindex.indexing.queue.shortlists import SHOWN, Offer, offers, save_shortlists
from legalindex.learning.embeddings import embedded_now, with_embeddings
from legalindex.learning.examples import classifier_units
from legalindex.learning.rows import adjust_to_tree, as_row, needs_adjusting
from legalindex.learning.scheduling import usable_model
from legalindex.learning.versions import ModelLost, version_in_use
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

NO_MODEL = 0
# In the place of a unit's id.
PASTED = 0
UNRANKED = corpus.Shortlist(())


def shortlist_for(unit: Unit) -> list[Offer]:
    """Always five suggestions, if the tree has five topics to file under. What is shown is what is stored."""
    index, tree = unit.index, tree_of(unit.index)
    row: Shortlist | None = getattr(unit, "shortlist", None)
    if row is None or needs_adjusting(tree, row):
        stored = row.suggestions if row else None
        (example,) = classifier_units(tree, Unit.objects.filter(pk=unit.pk)).values()
        try:
            row = row or _ranked(index, unit.pk, [example])[0]
        except ModelLost:
            row = as_row(index.pk, unit.pk, UNRANKED, NO_MODEL)
        adjust_to_tree(tree, [row], [example])
        if row.suggestions != stored:
            save_shortlists(unit.index, [row])
    return offers(tree, row.suggestions)[:SHOWN]


def suggest(*, index: Index, text: str, heading: str = "") -> list[Offer]:
    return suggest_for_each(index=index, texts=[text], heading=heading)[0]


def suggest_for_each(*, index: Index, texts: Sequence[str], heading: str = "") -> list[list[Offer]]:
    """Raises `ModelLost` rather than give a program poorer answers that it cannot tell from good ones."""
    tree = tree_of(index)
    whole = index.unit == Index.UnitKind.CODE
    heading, title = ("", heading) if whole else (heading, "")
    examples = [corpus.Unit(code="", text=text, heading=heading, code_title=title, whole_code=whole) for text in texts]
    rows = _ranked(index, PASTED, examples) if examples else []
    adjust_to_tree(tree, rows, examples)
    if not all(found := [offers(tree, row.suggestions) for row in rows]):
        raise ValidationError(_("This index has no topics to suggest. Add or import topics first."))
    return found


def _ranked(index: Index, unit_id: int, examples: list[corpus.Unit]) -> list[Shortlist]:
    """Empty before the first training, when `adjust_to_tree` fills them from the descriptions."""
    if (version := version_in_use(index)) is None:
        return [as_row(index.pk, unit_id, UNRANKED, NO_MODEL) for _example in examples]
    read = embedded_now if unit_id == PASTED else with_embeddings
    shortlists = usable_model(version).shortlist(read(version.embedder, examples))
    return [as_row(index.pk, unit_id, shortlist, version.number) for shortlist in shortlists]
