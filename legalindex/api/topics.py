"""Reading and editing topics. Every edit can be previewed with `?preview=true`, which changes nothing."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponseBase
from django.urls import path
from drf_spectacular.utils import OpenApiParameter, PolymorphicProxySerializer, extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.accounts.models import Role
from legalindex.api.access import IndexView, Valid
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.responses import Accepted, Page
from legalindex.indexing.filing.tree_edits import affected_units, edit_tree, preview_edit
from legalindex.learning.tree_health import request_candidates, what_if
from legalindex.topics import edits
from legalindex.topics.changes import Change, value_of
from legalindex.topics.models import Topic
from legalindex.topics.tree import tree_of

_UNITS_LISTED = 1000
PREVIEW = OpenApiParameter("preview", bool, description="Answer what the edit would do, and change nothing.")


def topic_id(**options: Any) -> serializers.CharField:
    return serializers.CharField(trim_whitespace=False, max_length=2000, **options)


class TopicPart(serializers.Serializer):
    label = serializers.CharField(max_length=edits.LONGEST_LABEL)  # type: ignore[assignment]
    description = serializers.CharField(max_length=edits.LONGEST_DESCRIPTION, allow_blank=True, required=False)


class TopicFields(TopicPart):
    parent = topic_id(allow_null=True, allow_blank=True, required=False, help_text="Null for the top.")  # type: ignore[assignment]
    notation = serializers.CharField(max_length=edits.LONGEST_LABEL, allow_blank=True, required=False)
    synonyms = serializers.ListField(
        child=serializers.CharField(max_length=edits.LONGEST_LABEL), max_length=edits.MOST_NAMES, required=False
    )
    labels = serializers.DictField(
        child=serializers.CharField(max_length=edits.LONGEST_LABEL),
        required=False,
        help_text="Names in other languages, by language code. They replace all that the topic had.",
    )
    see_also = serializers.ListField(child=topic_id(), max_length=edits.MOST_NAMES, required=False)

    def validate_parent(self, key: str | None) -> str | None:
        return key or None


class NewTopic(TopicFields):
    id = topic_id(source="key", required=False, help_text="Made from the label unless given.")


class TopicUpdate(TopicFields):
    position = serializers.IntegerField(min_value=0, max_value=10**6, required=False, help_text="Among its siblings.")


class TreeTopic(TopicFields):
    id = topic_id()
    path = serializers.ListField(child=serializers.CharField(), help_text="Labels, outermost first.")
    state = serializers.CharField(help_text="live, merged or retired")
    merged_into = topic_id(allow_null=True)
    subtopics = serializers.IntegerField()

    def to_representation(self, topic: Topic) -> dict[str, Any]:
        tree = tree_of(self.context["view"].index)
        names = ("parent", "label", "description", "notation", "synonyms", "labels", "state", "merged_into")
        return {
            "id": topic.key,
            **{name: value_of(tree, topic, name) for name in names},
            "see_also": [other.key for other in tree.linked(topic, topic.see_also)],
            "path": [each.label for each in [*tree.ancestors(topic), topic]],
            "subtopics": len(tree.children(topic)),
        }


class EditedTopic(TreeTopic):
    edit = serializers.IntegerField(allow_null=True, help_text="The log entry to undo; null if nothing changed.")


class AccuracyEstimate(serializers.Serializer):
    depth = serializers.IntegerField(allow_null=True, help_text="Null for the topics themselves.")
    before = serializers.FloatField()
    after = serializers.FloatField()
    by_chance = serializers.FloatField(help_text="After a random change of the same size.")


class EditPreview(serializers.Serializer):
    changes = serializers.DictField(help_text='By topic id: {"before", "after"}.')
    carried = serializers.IntegerField(help_text="Units whose topics follow by themselves.")
    to_refile = serializers.IntegerField(help_text="Units that go to the refiling queue.")
    relieved = serializers.IntegerField(help_text="Units that leave it.")
    affected = serializers.ListField(
        child=serializers.DictField(), help_text=f"The `code` and `article` of the first {_UNITS_LISTED} of all those."
    )
    warnings = serializers.ListField(child=serializers.CharField(), help_text="Such as subtopics that do not return.")
    accuracy = AccuracyEstimate(many=True, allow_null=True, help_text="Null until the tree's health was checked.")


class TopicFilter(serializers.Serializer):
    q = serializers.CharField(required=False, max_length=200, help_text="Words in the topic's path.")
    parent = topic_id(required=False, allow_blank=True, help_text="Empty for the top.")  # type: ignore[assignment]
    dead = serializers.BooleanField(default=False, help_text="Merged and retired topics, instead of live ones.")


class MergeTarget(serializers.Serializer):
    into = topic_id()


class SplitParts(serializers.Serializer):
    parts = serializers.ListField(child=TopicPart(), max_length=edits.MOST_NAMES)


class SubtopicHomes(serializers.Serializer):
    homes = serializers.DictField(child=topic_id(), required=False, help_text="New parents, by subtopic id.")


OUTCOME = PolymorphicProxySerializer("EditOutcome", [EditedTopic, EditPreview], resource_type_field_name=None)


class TreeCall(IndexView):
    role = Role.VISITOR
    writing_role = Role.ADMIN

    def topic(self, key: str) -> Topic:
        if (topic := tree_of(self.index).by_key.get(key)) is None:
            raise Http404("This index has no such topic.")
        return topic

    def described(self, key: str) -> dict[str, Any]:
        return TreeTopic(self.topic(key), context={"view": self}).data

    def previewed(self, plan: Callable[..., Change]) -> Response | None:
        """What the edit would do, or None unless the request asks for a preview."""
        if not serializers.BooleanField().run_validation(self.request.query_params.get("preview", False)):
            return None
        preview = preview_edit(index=self.index, plan=plan)
        estimates = what_if(preview.before, preview.after)
        accuracy = None
        if estimates is not None:
            accuracy = [{"depth": depth, **asdict(estimate)} for depth, estimate in estimates.items()]
        counts = {name: getattr(preview, name) for name in ("changes", "carried", "to_refile", "relieved")}
        affected = [unit.address for unit in affected_units(preview, _UNITS_LISTED)]
        return Response(counts | {"affected": affected, "warnings": preview.change.warnings, "accuracy": accuracy})

    def edit(self, plan: Callable[..., Change], key: str, **arguments: Any) -> Response:
        plan = partial(plan, key=self.topic(key).key, **arguments)
        if preview := self.previewed(plan):
            return preview
        edit = edit_tree(index=self.index, plan=plan, by=self.user)
        return Response(self.described(key) | {"edit": edit and edit.pk})


class Topics(TreeCall):
    @extend_schema(operation_id="topics_list")
    def get(self, request: Request, slug: str, query: Valid[TopicFilter]) -> Page[TreeTopic]:
        """Each topic before its subtopics; with `q`, the best match first."""
        tree = tree_of(self.index)
        if query["dead"]:
            topics = [topic for topic in tree.by_id.values() if not topic.is_live]
        else:
            topics = tree.search(query["q"]) if "q" in query else list(tree.below())
        if "parent" in query:
            parent = self.topic(query["parent"]).id if query["parent"] else None
            topics = [topic for topic in topics if topic.parent_id == parent]
        return self.paged(topics, TreeTopic)

    @extend_schema(parameters=[PREVIEW], responses={201: EditedTopic, 200: EditPreview})
    def post(self, request: Request, slug: str, body: Valid[NewTopic]) -> Response:
        """Add a topic."""
        plan = partial(edits.add, **body)
        if preview := self.previewed(plan):
            return preview
        edit = edit_tree(index=self.index, plan=plan, by=self.user)
        assert edit is not None
        return Response(self.described(edit.topic_key) | {"edit": edit.pk}, status=201)


class OneTopic(TreeCall):
    @extend_schema(responses=TreeTopic)
    def get(self, request: Request, slug: str, key: str) -> Response:
        """A merged or retired topic can still be read."""
        return Response(self.described(key))

    @extend_schema(parameters=[PREVIEW], responses=OUTCOME)
    def patch(self, request: Request, slug: str, key: str, body: Valid[TopicUpdate]) -> Response:
        """Rename, describe, link, move or reorder. No filing changes, unless a filed leaf gets a subtopic."""
        return self.edit(edits.change, key, **body)


class Operation(TreeCall):
    name: str

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        # Ids may hold slashes, so ".../a/merge/" is also the address of a topic "a/merge". The method tells which.
        if request.method in ("GET", "HEAD", "PATCH"):
            return OneTopic.as_view()(request, slug=kwargs["slug"], key=f"{kwargs['key']}/{self.name}")
        return super().dispatch(request, *args, **kwargs)


class Merge(Operation):
    name = "merge"

    @extend_schema(parameters=[PREVIEW], responses=OUTCOME)
    def post(self, request: Request, slug: str, key: str, body: Valid[MergeTarget]) -> Response:
        """Its filings, subtopics and names pass to the other topic."""
        return self.edit(edits.merge, key, **body)


class Split(Operation):
    name = "split"

    @extend_schema(parameters=[PREVIEW], responses=OUTCOME)
    def post(self, request: Request, slug: str, key: str, body: Valid[SplitParts]) -> Response:
        """The parts become its subtopics, and its units go to the refiling queue."""
        return self.edit(edits.split, key, **body)


class Dissolve(Operation):
    name = "dissolve"

    @extend_schema(parameters=[PREVIEW], responses=OUTCOME)
    def post(self, request: Request, slug: str, key: str, body: Valid[SubtopicHomes]) -> Response:
        """Retire a branch. Its subtopics go to the homes given, or else one level up."""
        return self.edit(edits.dissolve, key, **body)


class Retire(Operation):
    name = "retire"

    @extend_schema(parameters=[PREVIEW], responses=OUTCOME)
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Retire it with its subtopics. Their units go to the refiling queue."""
        return self.edit(edits.retire, key)


class Restore(Operation):
    name = "restore"

    @extend_schema(parameters=[PREVIEW], responses=OUTCOME)
    def post(self, request: Request, slug: str, key: str) -> Response:
        """Bring back a merged or retired topic, with its filings and the subtopics that it lost."""
        return self.edit(edits.restore, key)


class FindArticles(Operation):
    name = "candidates"

    def post(self, request: Request, slug: str, key: str) -> Accepted[JobState]:
        """Look among the filed units for more that belong here. The job's result lists them, best first."""
        return job_answer(request_candidates(index=self.index, key=self.topic(key).key, by=self.user))


TOPICS = "api/indexes/<slug:slug>/topics/"
urlpatterns = [
    path(TOPICS, Topics.as_view()),
    *(path(f"{TOPICS}<path:key>/{view.name}/", view.as_view()) for view in Operation.__subclasses__()),
    path(f"{TOPICS}<path:key>/", OneTopic.as_view()),
]
