from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.administration.indexes import start_residual_index
from legalindex.api import wanted_acts
from legalindex.api.access import Call, IndexAdminView, OpenView, SignedInView, SiteView, Valid
from legalindex.api.index_settings import NewIndex
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.responses import Accepted, Created, NoContent, Ok, Page
from legalindex.importing.judgments import (
    correct_judgment,
    delete_judgment,
    publish_judgments,
    request_import,
    request_queueing,
)
from legalindex.judgments.models import CourtDecision, Judgment
from legalindex.judgments.queries import decision_line, filtered, judgments_open_to, may_correct
from legalindex.judgments.services import Correction
from legalindex.topics.queries import all_indexes


def _index_field(**options: Any) -> serializers.Field:
    return serializers.SlugRelatedField(slug_field="slug", queryset=all_indexes(), **options)


class JudgmentFilter(serializers.Serializer):
    id = serializers.CharField(source="key", required=False, help_text="Only this judgment.")
    year = serializers.IntegerField(required=False, min_value=1000, max_value=2999)
    outcome = serializers.ChoiceField(CourtDecision.Type.values, required=False)
    region = serializers.CharField(required=False)
    parameter = serializers.CharField(required=False, help_text="An article of the Constitution, such as 117.")
    flagged = serializers.BooleanField(default=False)


class JudgmentLine(serializers.Serializer):
    id = serializers.CharField(source="key")
    year = serializers.IntegerField()
    number = serializers.IntegerField()
    decided = serializers.DateField(allow_null=True)
    ruling = serializers.CharField()
    problem = serializers.CharField(help_text="Empty, or why an expert should check it.")
    published = serializers.BooleanField()
    revision = serializers.IntegerField()
    decisions = serializers.SerializerMethodField()

    @extend_schema_field(serializers.ListField(child=serializers.DictField(), help_text="As in the export, with ids."))
    def get_decisions(self, judgment: Judgment) -> list[dict[str, Any]]:
        return [{"id": decision.pk, **decision_line(decision)} for decision in judgment.decisions.all()]


class WholeJudgment(JudgmentLine):
    text = serializers.CharField(help_text="Empty where only the ruling was imported.")


class CorrectedDecision(serializers.Serializer):
    id = serializers.IntegerField(source="decision_id", default=None, help_text="Left out for a new decision.")
    outcome = serializers.ChoiceField(
        CourtDecision.Type.values, source="type", allow_blank=True, help_text="Empty removes it."
    )
    objects = serializers.ListField(
        child=serializers.CharField(max_length=1000), max_length=1000, help_text="Citations."
    )
    parameters = serializers.ListField(child=serializers.CharField(max_length=1000), max_length=1000)


class JudgmentCorrection(serializers.Serializer):
    revision = serializers.IntegerField(help_text="The one that you read.")
    decisions = CorrectedDecision(many=True, default=list)
    ruling = serializers.CharField(
        default="", max_length=200_000, help_text="Given, the decisions are read afresh from it."
    )


class JudgmentFilesOnly(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), source="uploaded", min_length=1)


class JudgmentFiles(JudgmentFilesOnly):
    index = _index_field(default=None)


class JudgmentPublishing(JudgmentFilter):
    published = serializers.BooleanField()


class JudgmentQueueing(JudgmentFilter):
    index = _index_field()


class ChangedJudgments(serializers.Serializer):
    changed = serializers.IntegerField()


def _matching(call: Call, filters: dict[str, Any]) -> QuerySet[Judgment]:
    judgments = judgments_open_to(call.request.user)
    if key := filters.pop("key", None):
        judgments = judgments.filter(key=key)
    return filtered(judgments, **filters).prefetch_related("decisions__provisions")


class Judgments(OpenView):
    writing_role = Role.ADMIN
    parser_classes = [MultiPartParser]

    def get(self, request: Request, query: Valid[JudgmentFilter]) -> Page[JudgmentLine]:
        """The judgments that you may read, with their decisions."""
        return self.paged(_matching(self, query), JudgmentLine)

    def post(self, request: Request, body: Valid[JudgmentFiles]) -> Accepted[JobState]:
        """Import judgments. With an index, the provisions that they rule on are queued in it."""
        return job_answer(request_import(by=self.user, **body))


class IndexJudgments(IndexAdminView):
    parser_classes = [MultiPartParser]

    def post(self, request: Request, slug: str, body: Valid[JudgmentFilesOnly]) -> Accepted[JobState]:
        """Import judgments, and queue the provisions that they rule on in this index."""
        return job_answer(request_import(index=self.index, by=self.user, **body))


class OneJudgment(OpenView):
    writing_role = Role.ADMIN

    def get(self, request: Request, key: str) -> Ok[JudgmentLine]:
        """A judgment with its decisions."""
        return Ok(JudgmentLine(get_object_or_404(_matching(self, {}), key=key)))

    def delete(self, request: Request, key: str) -> NoContent:
        """Remove a judgment, as an admin of the site. What experts filed from it stays."""
        delete_judgment(judgment=get_object_or_404(Judgment, key=key), by=self.user)
        return NoContent()


class CorrectJudgment(SignedInView):
    def judgment(self, key: str) -> Judgment:
        judgment = get_object_or_404(judgments_open_to(self.user), key=key)
        if not may_correct(self.user, judgment):
            self.permission_denied(self.request, "This call needs the role expert.")
        return judgment

    def get(self, request: Request, key: str) -> Ok[WholeJudgment]:
        """For experts: the judgment with its whole text."""
        return Ok(WholeJudgment(self.judgment(key)))

    @extend_schema(request=JudgmentCorrection)
    def post(self, request: Request, key: str) -> Ok[JudgmentLine]:
        """For experts: correct what was extracted, and mark the judgment as checked."""
        judgment, given = self.judgment(key), self.valid(JudgmentCorrection)
        corrections = [Correction(**decision) for decision in given.pop("decisions")]
        correct_judgment(judgment=judgment, corrections=corrections, by=self.user, **given)
        return Ok(JudgmentLine(_matching(self, {}).get(pk=judgment.pk)))


class PublishJudgments(SiteView):
    def post(self, request: Request, body: Valid[JudgmentPublishing]) -> Ok[ChangedJudgments]:
        """Publish or withdraw the rulings of all the judgments that the filters give."""
        published = body.pop("published")
        changed = publish_judgments(judgments=_matching(self, body), published=published, by=self.user)
        return Ok(ChangedJudgments({"changed": changed}))


class QueueObjects(SiteView):
    def post(self, request: Request, body: Valid[JudgmentQueueing]) -> Accepted[JobState]:
        """Have an index file the objects of all the judgments that the filters give."""
        index = body.pop("index")
        return job_answer(request_queueing(judgments=_matching(self, body), index=index, by=self.user))


class ResidualSubjects(SiteView):
    def post(self, request: Request) -> Created[NewIndex]:
        """Make an index with the 24 residual subjects of Italy's Regions."""
        return Created(NewIndex(start_residual_index(by=self.user)))


urlpatterns = [
    path("api/judgments/", Judgments.as_view()),
    path("api/judgments/publish/", PublishJudgments.as_view()),
    path("api/judgments/queue/", QueueObjects.as_view()),
    path("api/judgments/residual-subjects/", ResidualSubjects.as_view()),
    path("api/indexes/<slug:slug>/judgments/", IndexJudgments.as_view()),
    # Before the addresses of single judgments, whose ids may hold slashes.
    *wanted_acts.calls,
    path("api/judgments/<path:key>/correct/", CorrectJudgment.as_view()),
    path("api/judgments/<path:key>/", OneJudgment.as_view()),
]
