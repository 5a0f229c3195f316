"""Drafting a topic tree from the acts of an index, or of the whole library. No topic is stored here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db.models.functions import Left
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from classifier import corpus
from classifier.semantic.texts import LONGEST
from legalindex.accounts.models import User
from legalindex.formats.structure.subjects import subject_of
from legalindex.indexing.filing.units import FILED_KINDS
from legalindex.jobs.kinds import JobKind, Progress, Result
from legalindex.jobs.models import Job
from legalindex.jobs.services import request_job
from legalindex.learning.embeddings import embed, with_embeddings
from legalindex.learning.examples import classifier_units, units_to_file
from legalindex.learning.recipes import recipe_of, site_embedder
from legalindex.legislation.models import Placement
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

if TYPE_CHECKING:
    from classifier.drafting.tree import Branch

DRAFT_TREE = JobKind("draft-tree", gettext_lazy("Drafting topics from the acts"))
# As many as an admin can go through on one page.
MOST_REVIEWED = 300
SAMPLES = 3
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True)
class DraftedTree:
    # As `export topics` writes them. A leaf adds its "articles", the most typical first.
    lines: list[dict[str, Any]]
    messages: list[str]


def request_draft(*, index: Index, leaves: int | None, by: User) -> Job:
    if not units_to_file(index).exists():
        raise ValidationError(_("There is nothing to draft topics from. Add the legislation first."))
    return request_job(DRAFT_TREE, by=by, index_id=index.pk, leaves=leaves)


def draft_topics(*, index: Index | None, leaves: int | None, progress: Progress) -> DraftedTree:
    return _draft(index, _read(index), leaves, progress)


@DRAFT_TREE.handler
def draft_for_review(progress: Progress, *, index_id: int, leaves: int | None) -> Result:
    """An admin sees only a few articles of each topic, so those outside the sample are neither embedded nor placed."""
    from classifier.drafting.tree import sample_of

    index = Index.objects.get(pk=index_id)
    units = _read(index)
    sample = [units[at] for at in sample_of(len(units))]
    drafted = _draft(index, sample, leaves, progress)
    for line in drafted.lines:
        if articles := line.pop("articles", None):
            line |= {"size": round(len(articles) * len(units) / len(sample)), "samples": articles[:SAMPLES]}
    return {"topics": drafted.lines, "messages": drafted.messages}


def _draft(index: Index | None, units: list[corpus.Unit], leaves: int | None, progress: Progress) -> DraftedTree:
    from classifier.drafting.tree import draft_tree

    embedder = recipe_of(index).embedder if index else settings.SEMANTIC_MODEL and site_embedder()
    units, messages, share_done = with_embeddings(embedder, units), [], 0.0
    if embedder and (missing := [unit for unit in units if unit.embedding is None]):
        try:
            embed(embedder, missing, lambda share: progress(0.8 * share))
            units, share_done = with_embeddings(embedder, units), 0.8
        except ValidationError as lack:
            messages = [*lack.messages, _("The draft goes by words alone.")]
    # Only now, since embeddings are kept by the heading as it stands.
    units = [
        replace(unit, heading=subject_of(unit.heading), chapters=tuple(filter(None, map(subject_of, unit.chapters))))
        for unit in units
    ]
    tree = draft_tree(units, leaves, lambda share: progress(share_done + (1 - share_done) * share))
    if not tree:
        raise ValidationError(_("There is nothing to draft topics from. Add the legislation first."))
    return DraftedTree(list(_lines(tree, units)), messages)


def _read(index: Index | None) -> list[corpus.Unit]:
    """The articles in force that have a text, each with its id as its key; or whole acts, if the index files those."""
    if index and index.unit == Index.UnitKind.CODE:
        return list(classifier_units(tree_of(index), units_to_file(index)).values())
    placements = Placement.objects.filter(current=True, repealed=False, kind__in=FILED_KINDS)
    if index:
        placements = placements.filter(code__in=index.codes.all())
    rows = placements.order_by("code", "position").values_list(
        "code__key", "code__language", "key", "wording__heading", Left("wording__text", LONGEST), "chapter__path"
    )
    return [
        corpus.Unit(code, text, heading, tuple(path or ()), language=language, key=key)
        for code, language, key, heading, text, path in rows.iterator()
        if _LETTER.search(text)
    ]


def _lines(tree: "Sequence[Branch]", units: Sequence[corpus.Unit]) -> Iterator[dict[str, Any]]:
    addresses = [{"code": unit.code, "article": None if unit.whole_code else unit.key} for unit in units]
    for number, branch in enumerate(tree, 1):
        parent = f"{number:02}"
        yield {"id": parent, "parent": None, "label": branch.label, "description": ""}
        for place, leaf in enumerate(branch.leaves, 1):
            line = {"id": f"{parent}.{place:02}", "parent": parent, "label": leaf.label}
            yield line | {"description": ", ".join(leaf.key_words), "articles": [addresses[at] for at in leaf.units]}
