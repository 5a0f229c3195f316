"""An admin's answers to the topics that experts propose."""

from functools import partial
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.indexing.filing.tree_edits import edit_tree
from legalindex.indexing.models import TopicProposal
from legalindex.indexing.queue.inbox import settle_proposal
from legalindex.topics import edits
from legalindex.topics.locks import hold_tree
from legalindex.topics.models import TopicEdit
from legalindex.topics.tree import tree_of


@transaction.atomic
def accept_proposal(*, proposal: TopicProposal, by: User | None, **fields: Any) -> TopicEdit:
    """Add the topic that an expert missed, and give them their article back with it on offer."""
    fields.setdefault("description", proposal.referral.comment)
    edit = edit_tree(index=proposal.index, plan=partial(edits.add, **fields), by=by)
    assert edit is not None
    settle_proposal(proposal=proposal, topic=tree_of(proposal.index).by_key[edit.topic_key], by=by)
    return edit


@transaction.atomic
def point_proposal(*, proposal: TopicProposal, key: str, by: User | None, answer: str = "") -> None:
    """Answer a proposal with a topic that the tree already has."""
    tree = hold_tree(proposal.index)
    if not tree.is_fileable(topic := edits.live_topic(tree, key)):
        raise ValidationError(_('"%s" has subtopics. Choose one of them. Nothing was saved.') % topic)
    settle_proposal(proposal=proposal, topic=topic, by=by, answer=answer)


def proposed_parent(proposal: TopicProposal) -> str | None:
    """The key of the branch that the expert chose, or of the topic that has taken its place."""
    tree = tree_of(proposal.index)
    parent = tree.successor(tree.by_id[proposal.parent_id]) if proposal.parent_id else None
    return parent.key if parent else None


def reread_proposal(proposal: TopicProposal) -> TopicProposal | None:
    """The proposal as it is stored now, or None if it has been deleted."""
    return TopicProposal.objects.filter(pk=proposal.pk).first()
