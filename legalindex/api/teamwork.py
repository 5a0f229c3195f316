"""The inbox, assignments, double review and doubted decisions."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import IndexAdminView, IndexView, Valid
from legalindex.api.responses import Created, NoContent, Ok, Page
from legalindex.api.review_types import (
    AtUnit,
    PastDecision,
    StoredSuggestions,
    TopicKeys,
    UnitAddress,
    code_named,
    key_field,
    topic_named,
    unit_at,
)
from legalindex.indexing.models import Referral, TopicProposal
from legalindex.indexing.quality.agreement import agreement, disputes, waive_second_answers
from legalindex.indexing.quality.doubts import most_doubted
from legalindex.indexing.queue.assignments import assign, experts_of
from legalindex.indexing.queue.inbox import (
    LONGEST_COMMENT,
    answers_to,
    mark_seen,
    open_referrals,
    refer,
    resolve,
    take_back,
)


class NewReferral(UnitAddress):
    token = serializers.UUIDField(help_text="Yours to choose. A repeated token makes no second referral.")
    reason = serializers.ChoiceField(Referral.Kind.values, source="kind")
    comment = serializers.CharField(allow_blank=True, default="", max_length=LONGEST_COMMENT)
    proposed_label = serializers.CharField(allow_blank=True, default="", max_length=200)
    proposed_parent = key_field(allow_null=True, default=None)


class InboxReferral(AtUnit):
    id = serializers.IntegerField()
    reason = serializers.ChoiceField(Referral.Kind.values, source="kind")
    comment = serializers.CharField()
    proposed_label = serializers.CharField(source="proposal.label", allow_null=True)
    made_by = serializers.CharField(source="made_by.username")
    made_at = serializers.DateTimeField()


class AnsweredReferral(InboxReferral):
    answer = serializers.CharField()
    answered_by = serializers.CharField(source="resolved_by.username", allow_null=True)
    answered_at = serializers.DateTimeField(source="resolved_at")
    seen_at = serializers.DateTimeField(source="answer_seen_at", allow_null=True, help_text="Null while it is new.")
    proposal_state = serializers.ChoiceField(TopicProposal.State.values, source="proposal.state", allow_null=True)
    topic = serializers.CharField(source="proposal.topic.key", allow_null=True, help_text="For an accepted proposal.")


class InboxFilter(serializers.Serializer):
    reason = serializers.ChoiceField(Referral.Kind.values, source="kind", required=False)


class Resolution(serializers.Serializer):
    answer = serializers.CharField(allow_blank=True, default="", max_length=LONGEST_COMMENT)


class CodeAssignment(serializers.Serializer):
    code = key_field(source="code.key")
    expert = serializers.CharField(source="expert.username")


class NewAssignment(serializers.Serializer):
    code = key_field()
    experts = serializers.ListField(child=serializers.CharField(), max_length=200, help_text="User names, or none.")


class DisputedAnswer(serializers.Serializer):
    expert = serializers.CharField(source="expert.username")
    topics = TopicKeys()


class Dispute(serializers.Serializer):
    code = serializers.CharField(source="code.key")
    article = serializers.CharField(source="placement.key", allow_null=True)
    part = serializers.CharField()
    revision = serializers.CharField()
    first = DisputedAnswer(source="pending.first_answer")
    second = DisputedAnswer(source="pending")


class AgreementOnTopic(serializers.Serializer):
    id = serializers.CharField(source="topic.key")
    both = serializers.IntegerField()
    only_one = serializers.IntegerField()
    alpha = serializers.FloatField(allow_null=True)


class ExpertAgreement(serializers.Serializer):
    pairs = serializers.IntegerField()
    identical = serializers.IntegerField()
    alpha = serializers.FloatField(allow_null=True, help_text="Krippendorff's, with the MASI distance between sets.")
    topics = AgreementOnTopic(many=True)


class DoubtedDecision(serializers.Serializer):
    decision = PastDecision()
    strength = serializers.FloatField()
    suggestions = StoredSuggestions()


class Waived(serializers.Serializer):
    count = serializers.IntegerField()


class Inbox(IndexView):
    def get(self, request: Request, slug: str, query: Valid[InboxFilter]) -> Page[InboxReferral]:
        """What was skipped, flagged or lacks a topic, oldest first. Deciding a unit resolves its referrals."""
        return self.paged(open_referrals(self.index).filter(**query), InboxReferral)

    def post(self, request: Request, slug: str, body: Valid[NewReferral]) -> Created[InboxReferral]:
        """Skip a unit, flag it, or propose a topic for it."""
        referral = refer(
            unit=unit_at(self.index, body),
            expert=self.user,
            kind=body["kind"],
            token=body["token"],
            comment=body["comment"],
            label=body["proposed_label"],
            parent=topic_named(self.index, body["proposed_parent"]) if body["proposed_parent"] else None,
        )
        return Created(InboxReferral(referral))


class Answers(IndexView):
    def get(self, request: Request, slug: str) -> Page[AnsweredReferral]:
        """The answers to your own flags and proposals, newest first. Listing them does not mark them as seen."""
        return self.paged(answers_to(self.user).filter(unit__index=self.index), AnsweredReferral)


class AnswerSeen(IndexView):
    def post(self, request: Request, slug: str, id: int) -> NoContent:
        """Mark the answer to a referral of your own as seen, which takes it off your home page."""
        mark_seen([get_object_or_404(answers_to(self.user), pk=id, unit__index=self.index)])
        return NoContent()


class Resolve(IndexView):
    @extend_schema(request=Resolution)
    def post(self, request: Request, slug: str, id: int) -> NoContent:
        """Answer one referral. An undecided unit that has no other goes to the front of the queue."""
        referral = get_object_or_404(Referral, pk=id, unit__index=self.index)
        resolve(referral=referral, by=self.user, **self.valid(Resolution))
        return NoContent()


class UndoReferral(IndexView):
    def post(self, request: Request, slug: str, id: int) -> NoContent:
        """Take back a referral of your own that nobody has answered."""
        take_back(referral=get_object_or_404(Referral, pk=id, unit__index=self.index, made_by=self.user))
        return NoContent()


class Assignments(IndexView):
    writing_role = Role.ADMIN

    def get(self, request: Request, slug: str) -> Page[CodeAssignment]:
        """Who has which code."""
        return self.paged(self.index.assignments.select_related("code", "expert").order_by("pk"), CodeAssignment)

    def put(self, request: Request, slug: str, body: Valid[NewAssignment]) -> NoContent:
        """Set a code's experts."""
        experts = list(experts_of(self.index).filter(username__in=body["experts"]))
        if unknown := set(body["experts"]) - {expert.username for expert in experts}:
            raise exceptions.ValidationError({"experts": f"{min(unknown)} is not an expert in this index."})
        assign(index=self.index, code=code_named(self.index, body["code"]), experts=experts)
        return NoContent()


class Disputes(IndexView):
    def get(self, request: Request, slug: str) -> Page[Dispute]:
        """Units on which two experts differ. A decision by a third, or by an admin, is the ruling."""
        return self.paged(disputes(self.index), Dispute)


class Agreement(IndexView):
    def get(self, request: Request, slug: str) -> Ok[ExpertAgreement]:
        """How far experts agree in double review."""
        return Ok(ExpertAgreement(agreement(self.index)))


class Waive(IndexAdminView):
    def post(self, request: Request, slug: str) -> Ok[Waived]:
        """Let the first answers that wait for a second one enter the index."""
        return Ok(Waived({"count": waive_second_answers(index=self.index, by=self.user)}))


class Doubts(IndexView):
    def get(self, request: Request, slug: str) -> Page[DoubtedDecision]:
        """The standing decisions that the model most doubts."""
        return self.paged(most_doubted(self.index), DoubtedDecision)


urlpatterns = [
    path("api/indexes/<slug:slug>/inbox/", Inbox.as_view()),
    path("api/indexes/<slug:slug>/inbox/answers/", Answers.as_view()),
    path("api/indexes/<slug:slug>/inbox/<int:id>/seen/", AnswerSeen.as_view()),
    path("api/indexes/<slug:slug>/inbox/<int:id>/resolve/", Resolve.as_view()),
    path("api/indexes/<slug:slug>/inbox/<int:id>/undo/", UndoReferral.as_view()),
    path("api/indexes/<slug:slug>/assignments/", Assignments.as_view()),
    path("api/indexes/<slug:slug>/disputes/", Disputes.as_view()),
    path("api/indexes/<slug:slug>/agreement/", Agreement.as_view()),
    path("api/indexes/<slug:slug>/waive-second-answers/", Waive.as_view()),
    path("api/indexes/<slug:slug>/doubts/", Doubts.as_view()),
]
