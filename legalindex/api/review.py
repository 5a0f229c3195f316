"""The calls for reviewing: the next unit, decisions, undo, and a code's units."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.api.access import IndexAdminView, IndexView, Valid
from legalindex.api.responses import NoContent, Page
from legalindex.api.review_types import (
    STAGES,
    PastDecision,
    ReviewUnit,
    UnitAddress,
    code_named,
    key_field,
    topic_named,
    unit_at,
    units_at,
)
from legalindex.api.suggestions import ScoredTopic
from legalindex.indexing.filing.decisions import Answer, record_batch, record_decision
from legalindex.indexing.filing.parts import join_article, split_article
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.filing.undoing import undo_batch, undo_decision
from legalindex.indexing.models import Decision, Unit
from legalindex.indexing.queue.next_unit import MOST_UNITS, Order, Scope, next_unit, release, units_in_order
from legalindex.indexing.queue.predecessors import possible_predecessor, topics_of
from legalindex.indexing.queue.second_looks import send_back
from legalindex.indexing.queue.shortlists import scored
from legalindex.indexing.reading.history import decisions_matching, decisions_open_to
from legalindex.learning.suggesting import shortlist_for
from legalindex.topics.tree import tree_of

REVISION_HELP = "As `next` gave it. With it, a unit that was decided or amended since is refused."


class QueueScope(serializers.Serializer):
    order = serializers.ChoiceField([o.value for o in Order if o != Order.AUDIT], default=Order.INFORMATIVE.value)
    code = key_field(required=False)
    topic = key_field(required=False, help_text="Only units whose best suggestion is this topic or lies under it.")
    recheck = serializers.ChoiceField(Unit.Recheck.values, allow_blank=True, default="")
    units = serializers.ListField(child=UnitAddress(), required=False, max_length=MOST_UNITS)


class PossiblePredecessor(UnitAddress):
    topics = serializers.ListField(child=key_field(), help_text="Those that it last had.")


class NextUnit(UnitAddress):
    text = serializers.CharField()
    shortlist = ScoredTopic(many=True)
    revision = serializers.CharField()
    recheck = serializers.ChoiceField(Unit.Recheck.values, allow_blank=True, help_text="Why it was sent back.")
    may_continue = PossiblePredecessor(allow_null=True, help_text="A repealed article, where the match was doubtful.")


class UnitAnswer(UnitAddress):
    topics = serializers.ListField(child=key_field(), max_length=200, help_text='Empty means "no topic".')
    revision = serializers.CharField(required=False, help_text=REVISION_HELP)
    note = serializers.CharField(required=False, allow_blank=True, max_length=2000)


class NewDecision(UnitAnswer):
    token = serializers.UUIDField(help_text="Yours to choose. A repeated token makes no second decision.")


class SavedDecision(UnitAddress):
    id = serializers.IntegerField()
    token = serializers.UUIDField()
    topics = serializers.ListField(child=key_field())
    binding = serializers.BooleanField(help_text="False while double review keeps it out of the index.")


class NewBatch(serializers.Serializer):
    token = serializers.UUIDField(help_text="Yours to choose. It also names the batch for an undo.")
    decisions = serializers.ListField(child=UnitAnswer(), min_length=1, max_length=MOST_UNITS)


class DecisionFilter(serializers.Serializer):
    code = key_field(required=False)
    article = key_field(required=False)
    part = serializers.CharField(required=False, allow_blank=True)
    expert = serializers.CharField(required=False, help_text="A user name.")


class UnitFilter(serializers.Serializer):
    code = key_field()
    stage = serializers.ChoiceField(STAGES, required=False)


class Next(IndexView):
    @extend_schema(request=QueueScope, responses={200: NextUnit, 204: None})
    def post(self, request: Request, slug: str) -> Response:
        """The unit that the desk would show this user, leased to them for 15 minutes.

        It is never a spot check, because the answer carries the suggestions.
        """
        scope = self._scope() if request.data else Scope()
        if (unit := next_unit(self.index, self.user, scope, audits=False)) is None:
            return Response(status=204)
        about = {"text": text_of(unit), "revision": unit.revision, "recheck": unit.recheck}
        earlier = possible_predecessor(unit)
        may_continue = earlier and earlier.address | {
            "topics": [topic.key for topic in topics_of(tree_of(self.index), earlier)]
        }
        return Response(unit.address | about | {"shortlist": scored(shortlist_for(unit)), "may_continue": may_continue})

    def delete(self, request: Request, slug: str) -> NoContent:
        """Give the leased unit back to the queue."""
        release(self.index, self.user)
        return NoContent()

    def _scope(self) -> Scope:
        asked = self.valid(QueueScope)
        return Scope(
            order=asked["order"],
            code_id=code_named(self.index, asked["code"]).pk if "code" in asked else None,
            topic=topic_named(self.index, asked["topic"]) if "topic" in asked else None,
            recheck=asked["recheck"],
            unit_ids=[unit.pk for unit in units_at(self.index, asked["units"])] if "units" in asked else None,
        )


class Decisions(IndexView):
    def get(self, request: Request, slug: str, query: Valid[DecisionFilter]) -> Page[PastDecision]:
        """Decisions and undos, newest first; with `code` and `article`, one unit's history."""
        return self.paged(decisions_matching(decisions_open_to(self.user, self.index), **query), PastDecision)

    @extend_schema(responses={201: SavedDecision, 200: SavedDecision})
    def post(self, request: Request, slug: str, body: Valid[NewDecision]) -> Response:
        """File a unit under its topics, revise its filing, or rule on a disagreement."""
        unit = unit_at(self.index, body)
        decision, created = record_decision(
            unit=unit,
            expert=self.user,
            topics=body["topics"],
            token=body["token"],
            mode=Decision.Mode.API,
            seen=body.get("revision"),
            note=body.get("note", ""),
        )
        topics = list(dict.fromkeys(body["topics"]))
        saved = {"id": decision.pk, "token": decision.token, "topics": topics, "binding": decision.binding}
        return Response(unit.address | saved, status=201 if created else 200)


class Undo(IndexView):
    def post(self, request: Request, slug: str, id: int) -> NoContent:
        """Take back one of your own decisions, unless a later one stands on it or it was a second answer."""
        decision = get_object_or_404(self.user.decisions, pk=id, unit__index=self.index, undoes=None)
        undo_decision(decision=decision, expert=self.user)
        return NoContent()


class Batches(IndexView):
    @extend_schema(responses={201: PastDecision(many=True), 200: PastDecision(many=True)})
    def post(self, request: Request, slug: str, body: Valid[NewBatch]) -> Response:
        """File several units, all or none."""
        answers = [
            Answer(unit, row["topics"], row.get("revision"), note=row.get("note", ""))
            for unit, row in zip(units_at(self.index, body["decisions"]), body["decisions"], strict=True)
        ]
        _, created = record_batch(index=self.index, expert=self.user, answers=answers, token=body["token"])
        saved = decisions_open_to(self.user, self.index).filter(batch=body["token"]).order_by("pk")
        return Response(PastDecision(saved, many=True, context={"view": self}).data, status=201 if created else 200)


class UndoBatch(IndexView):
    def post(self, request: Request, slug: str, token: UUID) -> NoContent:
        """Take back one of your own batches, all or none."""
        get_object_or_404(self.user.decisions.filter(batch=token, unit__index=self.index)[:1])
        undo_batch(index=self.index, batch=token, expert=self.user)
        return NoContent()


class Units(IndexView):
    def get(self, request: Request, slug: str, query: Valid[UnitFilter]) -> Page[ReviewUnit]:
        """A code's units in reading order, with their topics and suggestions."""
        units = units_in_order(self.index, code_named(self.index, query["code"]))
        if "stage" in query:
            units = units.filter(stage=STAGES.index(query["stage"]))
        return self.paged(units, ReviewUnit)


class Split(IndexView):
    @extend_schema(responses=ReviewUnit(many=True))
    def post(self, request: Request, slug: str, body: Valid[UnitAddress]) -> Response:
        """Have an article's paragraphs filed separately."""
        parts = split_article(unit_at(self.index, body))
        return Response(ReviewUnit(parts, many=True, context={"view": self}).data)


class Join(IndexView):
    def post(self, request: Request, slug: str, body: Valid[UnitAddress]) -> NoContent:
        """Take a split back, while none of the paragraphs is filed."""
        join_article(unit_at(self.index, body | {"part": ""}))
        return NoContent()


class SecondLook(IndexAdminView):
    def post(self, request: Request, slug: str, body: Valid[UnitAddress]) -> NoContent:
        """Send a decided unit to the front of the queue, for another expert."""
        unit = unit_at(self.index, body)
        send_back(index=self.index, units=self.index.units.filter(pk=unit.pk), by=self.user)
        return NoContent()


urlpatterns = [
    path("api/indexes/<slug:slug>/next/", Next.as_view()),
    path("api/indexes/<slug:slug>/decisions/", Decisions.as_view()),
    path("api/indexes/<slug:slug>/decisions/<int:id>/undo/", Undo.as_view()),
    path("api/indexes/<slug:slug>/batches/", Batches.as_view()),
    path("api/indexes/<slug:slug>/batches/<uuid:token>/undo/", UndoBatch.as_view()),
    path("api/indexes/<slug:slug>/units/", Units.as_view()),
    path("api/indexes/<slug:slug>/units/split/", Split.as_view()),
    path("api/indexes/<slug:slug>/units/join/", Join.as_view()),
    path("api/indexes/<slug:slug>/units/second-look/", SecondLook.as_view()),
]
