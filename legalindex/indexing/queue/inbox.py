"""Units that an expert skipped or flagged, or for which a topic is missing. They leave the queue until resolved."""

from collections.abc import Iterable
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from legalindex.accounts.models import User
from legalindex.indexing.filing.writer import changing_units, end_leases
from legalindex.indexing.models import Referral, TopicProposal, Unit
from legalindex.topics.models import Index, Topic

LONGEST_COMMENT = 2000


def open_referrals(index: Index) -> QuerySet[Referral]:
    referrals = Referral.objects.filter(unit__index=index, unit__stage=Unit.Stage.INBOX, is_open=True)
    return _to_show(referrals).order_by("pk")


def answers_to(asker: User) -> QuerySet[Referral]:
    """This person's referrals that somebody else has answered, newest first. A skip counts if the answer has words."""
    answered = Referral.objects.filter(made_by=asker, resolved_at__isnull=False, withdrawn_at=None)
    answered = answered.exclude(resolved_by=asker).exclude(Q(kind=Referral.Kind.SKIPPED) & Q(answer=""))
    return _to_show(answered).order_by("-resolved_at", "-pk")


def mark_seen(referrals: Iterable[Referral]) -> None:
    """Record that these answers were shown to the person who asked. One that has changed since stays new."""
    for referral in referrals:
        if referral.answer_seen_at is None:
            Referral.objects.filter(pk=referral.pk, resolved_at=referral.resolved_at).update(
                answer_seen_at=timezone.now()
            )


def inbox_of(index: Index, kind: str | None = None) -> QuerySet[Referral]:
    """The open referrals, each with `has_others`: whether another one about the same unit is open too."""
    others = Referral.objects.filter(unit=OuterRef("unit"), is_open=True).exclude(pk=OuterRef("pk"))
    referrals = open_referrals(index).annotate(has_others=Exists(others))
    return referrals.filter(kind=kind) if kind else referrals


def referrals_of(unit: Unit) -> QuerySet[Referral]:
    """Newest first, without those that were withdrawn."""
    return unit.referrals.filter(withdrawn_at=None).select_related("made_by", "resolved_by", "proposal").order_by("-pk")


def _to_show(referrals: QuerySet[Referral]) -> QuerySet[Referral]:
    shown = ("made_by", "resolved_by", "proposal__topic", "unit__code", "unit__placement")
    return referrals.select_related(*shown).prefetch_related("unit__placement__wording")


def waiting_proposals(index: Index) -> QuerySet[TopicProposal]:
    return (
        index.topic_proposals.filter(state=TopicProposal.State.WAITING)
        .select_related(
            "referral__made_by",
            "referral__unit__code",
            "referral__unit__placement__code",
            "parent",
        )
        .prefetch_related("referral__unit__placement__wording")
        .order_by("pk")
    )


def refer(
    *, unit: Unit, expert: User, kind: str, token: UUID, comment: str = "", label: str = "", parent: Topic | None = None
) -> Referral:
    """Put a unit in the inbox. `label` and `parent` describe a proposed topic. A repeated token changes nothing."""
    if kind == Referral.Kind.FLAGGED and not comment.strip():
        raise ValidationError(_("Say why you flag this, so that a colleague can help."))
    if kind == Referral.Kind.PROPOSED and not label.strip():
        raise ValidationError(_("Give the missing topic a name."))
    given = {"unit": unit, "kind": kind, "comment": comment.strip(), "made_by": expert}
    with changing_units(unit.index, [unit.pk]) as (_tree, units):
        if earlier := Referral.objects.filter(token=token).first():
            if any(getattr(earlier, field) != value for field, value in given.items()):
                raise ValidationError(_("This form was already sent to the inbox. Reload the page to send it again."))
            return earlier
        if units[unit.pk].stage == Unit.Stage.OUT:
            raise ValidationError(_("%s has been repealed or split since you opened it. Nothing was saved.") % unit)
        referral = Referral.objects.create(token=token, asked_after_id=units[unit.pk].latest_decision_id, **given)
        if kind == Referral.Kind.PROPOSED:
            TopicProposal.objects.create(index_id=unit.index_id, referral=referral, label=label.strip(), parent=parent)
        end_leases(units.values())
    return referral


def take_back(*, referral: Referral) -> bool:
    """Withdraw a referral that is still in the inbox. False if it was withdrawn already."""
    with changing_units(referral.unit.index, [referral.unit_id]):
        referral.refresh_from_db()
        if referral.withdrawn_at:
            return False
        if not referral.is_open:
            raise ValidationError(_("Someone has already dealt with this, so it cannot be undone."))
        Referral.objects.filter(pk=referral.pk).update(withdrawn_at=timezone.now())
        TopicProposal.objects.filter(referral=referral).update(state=TopicProposal.State.WITHDRAWN)
    return True


def resolve(*, referral: Referral, by: User | None, answer: str = "") -> None:
    """Answer one referral. Once a unit has no open one, it goes to the front of the queue, unless it is decided."""
    with changing_units(referral.unit.index, [referral.unit_id]) as (_tree, units):
        referral.refresh_from_db()
        if referral.withdrawn_at:
            raise ValidationError(_("%s has withdrawn this, so your answer was not saved.") % referral.made_by)
        if referral.resolved_at is None:
            _record_answer(referral, units[referral.unit_id], by, answer)
        elif answer not in ("", referral.answer):
            refusal = _("%s has just answered this, so your answer was not saved.")
            raise ValidationError(refusal % (referral.resolved_by or _("A colleague")))


def settle_proposal(*, proposal: TopicProposal, topic: Topic | None, by: User | None, answer: str = "") -> None:
    """Accept a proposal with the topic that was made or chosen for it, or decline it with none."""
    state = TopicProposal.State.ACCEPTED if topic else TopicProposal.State.DECLINED
    waiting = TopicProposal.objects.filter(pk=proposal.pk, state=TopicProposal.State.WAITING)
    referral = proposal.referral
    with changing_units(proposal.index, [referral.unit_id]) as (_tree, units):
        if not waiting.update(state=state, topic=topic):
            raise ValidationError(_("This proposal has already been answered or withdrawn. Nothing was saved."))
        referral.refresh_from_db()
        # A colleague may have answered it in the inbox, before an admin settled it. Neither answer is lost.
        if referral.answer and referral.resolved_by != by:
            referral.answer = f"{referral.resolved_by}: {referral.answer}"
        _record_answer(referral, units[referral.unit_id], by, "\n".join(filter(None, [referral.answer, answer])))


def _record_answer(referral: Referral, unit: Unit, by: User | None, answer: str) -> None:
    Referral.objects.filter(pk=referral.pk).update(
        answer=answer,
        resolved_by=by,
        resolved_at=timezone.now(),
        answered_after=unit.latest_decision_id,
        answer_seen_at=None,
    )
