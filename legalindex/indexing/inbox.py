"""Units that an expert skipped or flagged, or for which a topic is missing. They leave the queue until resolved."""

from collections.abc import Collection
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.indexing.models import Referral, TopicProposal, Unit
from legalindex.topics.models import Index, Topic

LONGEST_COMMENT = 2000


def open_referrals(index: Index) -> QuerySet[Referral]:
    referrals = Referral.objects.filter(unit__index=index, unit__stage=Unit.Stage.INBOX, resolved_at=None)
    return referrals.select_related("made_by", "proposal", "unit__code", "unit__placement__wording").order_by("pk")


def waiting_proposals(index: Index) -> QuerySet[TopicProposal]:
    return (
        index.topic_proposals.filter(state=TopicProposal.State.WAITING)
        .select_related(
            "referral__made_by",
            "referral__unit__code",
            "referral__unit__placement__wording",
            "referral__unit__placement__code",
            "parent",
        )
        .order_by("pk")
    )


@transaction.atomic
def refer(
    *, unit: Unit, expert: User, kind: str, token: UUID, comment: str = "", label: str = "", parent: Topic | None = None
) -> Referral:
    """Put a unit in the inbox. `label` and `parent` describe a proposed topic. A repeated token changes nothing."""
    if kind == Referral.Kind.FLAGGED and not comment.strip():
        raise ValidationError(_("Say why you flag this, so that a colleague can help."))
    if kind == Referral.Kind.PROPOSED and not label.strip():
        raise ValidationError(_("Give the missing topic a name."))
    _lock(unit.pk)
    fields = {"unit": unit, "kind": kind, "comment": comment.strip(), "made_by": expert}
    referral, created = Referral.objects.get_or_create(token=token, defaults=fields)
    if created:
        Unit.objects.filter(pk=unit.pk).update(in_inbox=True, leased_to=None, leased_for_audit=False)
        if kind == Referral.Kind.PROPOSED:
            TopicProposal.objects.create(index_id=unit.index_id, referral=referral, label=label.strip(), parent=parent)
    elif any(getattr(referral, field) != value for field, value in fields.items()):
        raise ValidationError(_("This form was already sent to the inbox. Reload the page to send it again."))
    return referral


@transaction.atomic
def take_back(*, referral: Referral) -> None:
    """Undo a referral that nobody has answered."""
    _lock(referral.unit_id)
    if not Referral.objects.filter(pk=referral.pk, resolved_at=None).delete()[0]:
        raise ValidationError(_("Someone has already dealt with this, so it cannot be undone."))
    others = Referral.objects.filter(unit=referral.unit_id, resolved_at=None)
    Unit.objects.filter(pk=referral.unit_id).update(in_inbox=others.exists())


@transaction.atomic
def resolve(*, referral: Referral, by: User | None, answer: str = "") -> None:
    """Take the unit out of the inbox. It goes to the front of the queue, unless it is decided and stays so."""
    unit = _lock(referral.unit_id)
    if not Referral.objects.filter(pk=referral.pk, resolved_at=None).exists():
        return
    close_referrals([unit.pk], by=by, answer=answer)
    if unit.decision_id is None:
        Unit.objects.filter(pk=unit.pk, recheck="").update(recheck=Unit.Recheck.RETURNED)


@transaction.atomic
def settle_proposal(*, proposal: TopicProposal, topic: Topic | None, by: User | None, answer: str = "") -> None:
    """Accept a proposal with the topic that was made or chosen for it, or decline it with none."""
    state = TopicProposal.State.ACCEPTED if topic else TopicProposal.State.DECLINED
    waiting = TopicProposal.objects.filter(pk=proposal.pk, state=TopicProposal.State.WAITING)
    _lock(proposal.referral.unit_id)
    if not waiting.update(state=state, topic=topic):
        raise ValidationError(_("This proposal has already been answered."))
    resolve(referral=proposal.referral, by=by, answer=answer)
    if topic:
        # Also if it has been decided meanwhile, since that was for want of this topic.
        Unit.objects.filter(pk=proposal.referral.unit_id, recheck="").update(recheck=Unit.Recheck.RETURNED)


def close_referrals(unit_ids: Collection[int], *, by: User | None, answer: str = "") -> None:
    Referral.objects.filter(unit__in=unit_ids, resolved_at=None).update(
        resolved_at=timezone.now(), resolved_by=by, answer=answer
    )
    Unit.objects.filter(pk__in=unit_ids).update(in_inbox=False)


def _lock(unit_id: int) -> Unit:
    return Unit.objects.select_for_update(no_key=True).get(pk=unit_id)
