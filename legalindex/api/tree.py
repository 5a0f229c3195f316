"""A tree's log, its health, and the topics that experts proposed."""

from functools import partial

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.accounts.models import Role
from legalindex.api.access import Valid
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.responses import Accepted, NoContent, Ok, Page
from legalindex.api.topics import PREVIEW, EditedTopic, NewTopic, TreeCall, topic_id
from legalindex.indexing.filing.tree_edits import undo_edit
from legalindex.indexing.filing.units import addresses_of
from legalindex.indexing.queue.inbox import settle_proposal, waiting_proposals
from legalindex.indexing.queue.proposals import accept_proposal, point_proposal, proposed_parent
from legalindex.learning.tree_health import confusion, request_check, sparse_topics, unit_ids_in
from legalindex.topics import log
from legalindex.topics.changes import DEEPEST
from legalindex.topics.models import TopicEdit
from legalindex.topics.queries import health_report_of
from legalindex.topics.tree import tree_of


class TreeEdit(serializers.ModelSerializer):
    action = serializers.CharField()
    summary = serializers.CharField(source="__str__")
    made_by = serializers.StringRelatedField()  # type: ignore[var-annotated]

    class Meta:
        model = TopicEdit
        fields = ["id", "action", "summary", "changes", "made_by", "made_at", "undoes", "undone_by"]


class TreeHealth(serializers.Serializer):
    made_at = serializers.DateTimeField()
    current = serializers.BooleanField(help_text="False if the tree has been edited since.")
    findings = serializers.DictField(help_text="By kind, strongest first.")
    units = serializers.DictField(help_text="The code and article of each unit number in the findings.")


class ConfusionDepth(serializers.Serializer):
    depth = serializers.IntegerField(min_value=1, max_value=DEEPEST, default=1)


class ConfusionCell(serializers.Serializer):
    filed = topic_id()
    suggested = topic_id()
    units = serializers.ListField(child=serializers.DictField(), help_text="Each with its code and article.")


class ProposedTopic(serializers.Serializer):
    id = serializers.IntegerField()
    label = serializers.CharField()  # type: ignore[assignment]
    parent = topic_id(source="parent.key", allow_null=True)  # type: ignore[assignment]
    comment = serializers.CharField(source="referral.comment")
    made_by = serializers.CharField(source="referral.made_by")
    unit = serializers.DictField(source="referral.unit.address")


class ProposalAnswer(serializers.Serializer):
    answer = serializers.CharField(max_length=2000, allow_blank=True, default="")


class ExistingTopic(ProposalAnswer):
    topic = topic_id(source="key")


class AdminCall(TreeCall):
    role = Role.ADMIN


class Log(AdminCall):
    def get(self, request: Request, slug: str) -> Page[TreeEdit]:
        """Newest first."""
        return self.paged(log.edits_of(self.index), TreeEdit)


class Undo(AdminCall):
    @extend_schema(parameters=[PREVIEW], responses=TreeEdit)
    def post(self, request: Request, slug: str, edit_id: int) -> Response:
        """Answers the undo's own log entry, which can be undone in turn. Undoing twice is undoing once."""
        edit = get_object_or_404(self.index.topic_edits, pk=edit_id)
        if preview := self.previewed(partial(log.undo, edit_id=edit.pk)):
            return preview
        undo_edit(edit=edit, by=self.user)
        return Response(TreeEdit(self.index.topic_edits.get(undoes=edit)).data)


class Health(AdminCall):
    def get(self, request: Request, slug: str) -> Ok[TreeHealth]:
        """The findings of the last check."""
        if (report := health_report_of(self.index)) is None:
            raise Http404("This tree has not been checked yet. POST to this address to check it.")
        sparse = sparse_topics(tree_of(self.index))
        lacking = {kind: [topic.key for topic in getattr(sparse, kind)] for kind in ("empty", "thin", "undescribed")}
        answer = {
            "made_at": report.made_at,
            "current": report.tree_stamp == self.index.tree_stamp,
            "findings": report.findings | lacking,
            "units": addresses_of(self.index, unit_ids_in(report.findings)),
        }
        return Ok(TreeHealth(answer))

    def post(self, request: Request, slug: str) -> Accepted[JobState]:
        """Check the tree again."""
        return job_answer(request_check(index=self.index, by=self.user))


class Confusion(AdminCall):
    def get(self, request: Request, slug: str, query: Valid[ConfusionDepth]) -> Page[ConfusionCell]:
        """The cells of the heat map that are not empty, fullest first."""
        tree = tree_of(self.index)
        cells = sorted(confusion(tree, **query).items(), key=lambda cell: -len(cell[1]))
        addresses = addresses_of(self.index, [pk for _, ids in cells for pk in ids])
        rows = [
            {
                "filed": tree.by_id[filed].key,
                "suggested": tree.by_id[suggested].key,
                "units": [addresses[pk] for pk in ids if pk in addresses],
            }
            for (filed, suggested), ids in cells
        ]
        return self.paged(rows, ConfusionCell)


class Proposals(AdminCall):
    def get(self, request: Request, slug: str) -> Page[ProposedTopic]:
        """Those that wait for an answer."""
        return self.paged(waiting_proposals(self.index), ProposedTopic)


class Accept(AdminCall):
    @extend_schema(request=NewTopic(partial=True), responses={201: EditedTopic})
    def post(self, request: Request, slug: str, proposal_id: int) -> Response:
        """Add the topic as it was proposed, with the comment as its scope note, or with the fields given."""
        proposal = get_object_or_404(self.index.topic_proposals, pk=proposal_id)
        fields = {"label": proposal.label, "parent": proposed_parent(proposal)} | self.valid(NewTopic, partial=True)
        edit = accept_proposal(proposal=proposal, by=self.user, **fields)
        return Response(self.described(edit.topic_key) | {"edit": edit.pk}, status=201)


class Point(AdminCall):
    @extend_schema(request=ExistingTopic)
    def post(self, request: Request, slug: str, proposal_id: int) -> NoContent:
        """Answer a proposal with a topic that the tree already has."""
        proposal = get_object_or_404(self.index.topic_proposals, pk=proposal_id)
        point_proposal(proposal=proposal, by=self.user, **self.valid(ExistingTopic))
        return NoContent()


class Decline(AdminCall):
    @extend_schema(request=ProposalAnswer)
    def post(self, request: Request, slug: str, proposal_id: int) -> NoContent:
        """Decline a topic that an expert proposed."""
        proposal = get_object_or_404(self.index.topic_proposals, pk=proposal_id)
        settle_proposal(proposal=proposal, topic=None, by=self.user, **self.valid(ProposalAnswer))
        return NoContent()


TREE = "api/indexes/<slug:slug>/tree/"
urlpatterns = [
    path(f"{TREE}edits/", Log.as_view()),
    path(f"{TREE}edits/<int:edit_id>/undo/", Undo.as_view()),
    path(f"{TREE}health/", Health.as_view()),
    path(f"{TREE}confusion/", Confusion.as_view()),
    path(f"{TREE}proposals/", Proposals.as_view()),
    path(f"{TREE}proposals/<int:proposal_id>/accept/", Accept.as_view()),
    path(f"{TREE}proposals/<int:proposal_id>/point/", Point.as_view()),
    path(f"{TREE}proposals/<int:proposal_id>/decline/", Decline.as_view()),
]
