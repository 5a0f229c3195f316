from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.indexing.entries import current_topics, derive_entries
from legalindex.indexing.models import Decision, Origin, Shortlist, Unit
from legalindex.indexing.retraining import request_training
from legalindex.legislation.models import Import
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import Index
from legalindex.topics.tree import Tree


@transaction.atomic
def record_decision(*, unit: Unit, expert: User, topics: Collection[str], token: UUID) -> tuple[Decision, bool]:
    """File a unit under the topics with these keys. False if this token's decision was already there."""
    tree = hold_tree(unit.index)
    Unit.objects.select_for_update().only("pk").get(pk=unit.pk)
    if unknown := [key for key in topics if key not in tree.by_key]:
        raise ValidationError(_('This index has no topic "%s". Nothing was saved.') % unknown[0])
    chosen = sorted({tree.by_key[key].pk for key in topics})
    if repeated := Decision.objects.filter(token=token).first():
        if (repeated.unit_id, repeated.expert_id, repeated.topics) != (unit.pk, expert.pk, chosen):
            raise ValidationError(
                _("This form was already saved with other topics. Reload the article to change them.")
            )
        return repeated, False
    _check_fileable(tree, chosen)
    shown = Shortlist.objects.filter(unit=unit).first()
    decision = Decision.objects.create(
        unit=unit,
        expert=expert,
        wording_id=unit.placement.wording_id if unit.placement else None,
        topics=chosen,
        shortlist=shown.suggestions if shown else [],
        model_number=shown.model_number if shown else None,
        token=token,
    )
    if unit.recheck:
        Unit.objects.filter(pk=unit.pk).update(recheck="")
    derive_entries(tree, [unit.pk])
    request_training(unit.index)
    return decision, True


@transaction.atomic
def undo_decision(*, decision: Decision, expert: User) -> None:
    """Take a decision back, so that the one before it stands again. Undoing twice is undoing once."""
    index = decision.unit.index
    tree = hold_tree(index)
    Unit.objects.select_for_update().only("pk").get(pk=decision.unit_id)
    Decision.objects.get_or_create(undoes=decision, defaults={"unit_id": decision.unit_id, "expert": expert})
    derive_entries(tree, [decision.unit_id])
    request_training(index)


@dataclass
class ImportedFilings:
    added: int = 0
    # Units that an expert has decided otherwise. They keep the expert's topics.
    conflicts: list[Unit] = field(default_factory=list)


def import_filings(*, index: Index, filings: Mapping[Unit, Collection[int]], source: Import) -> ImportedFilings:
    """Record a file's topic ids as imported decisions, where they are news. Call it in the import's transaction."""
    tree = hold_tree(index)
    outcome, decisions = ImportedFilings(), []
    for unit, topics in filings.items():
        if standing := unit.decision:
            if set(current_topics(tree, standing.topics)) == set(current_topics(tree, topics)):
                continue
            if standing.origin == Origin.EXPERT:
                outcome.conflicts.append(unit)
                continue
        wording = unit.placement.wording_id if unit.placement else None
        decisions.append(
            Decision(unit_id=unit.pk, origin=Origin.IMPORTED, source=source, wording_id=wording, topics=sorted(topics))
        )
    Decision.objects.bulk_create(decisions)
    derive_entries(tree, [decision.unit_id for decision in decisions])
    outcome.added = len(decisions)
    return outcome


def _check_fileable(tree: Tree, topic_ids: list[int]) -> None:
    for topic in (tree.by_id[pk] for pk in topic_ids):
        successor = tree.successor(topic)
        if successor is None:
            raise ValidationError(_('"%s" has been retired. Choose another topic. Nothing was saved.') % topic)
        if not tree.is_fileable(successor):
            raise ValidationError(_('"%s" has subtopics. Choose one of them. Nothing was saved.') % successor)
