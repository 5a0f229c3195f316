from dataclasses import asdict

from django.shortcuts import get_object_or_404
from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from classifier import choices
from legalindex.api.access import IndexAdminView, Valid
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.responses import Accepted, Ok, Page
from legalindex.learning import reports
from legalindex.learning.models import ModelVersion, Report
from legalindex.learning.recipes import learning_of, recipe_of
from legalindex.learning.steering import change_learning, go_back_to, resume_learning
from legalindex.learning.versions import versions_of


class LearningSettings(serializers.Serializer):
    method = serializers.ChoiceField(choices.METHODS)
    semantic = serializers.BooleanField(help_text="Whether the blend reranks with sentence embeddings.")
    compressor = serializers.ChoiceField(choices.COMPRESSORS)
    exact = serializers.BooleanField()
    balance = serializers.ChoiceField(choices.BALANCES)
    seed = serializers.IntegerField(min_value=0, max_value=choices.LARGEST_SEED)
    paused = serializers.BooleanField(read_only=True, help_text="True after going back to an earlier model.")


class TrainedModel(serializers.ModelSerializer):
    method = serializers.CharField()

    class Meta:
        model = ModelVersion
        exclude = ["id", "index", "file", "topics", "last_decision"]


class EvaluationOrder(serializers.Serializer):
    methods = serializers.ListField(child=serializers.ChoiceField(choices.METHODS), required=False)
    split = serializers.ChoiceField(reports.SPLITS, default="code")
    folds = serializers.IntegerField(min_value=2, max_value=reports.MOST_FOLDS, default=choices.FOLDS)
    without_titles = serializers.BooleanField(default=False)
    references = serializers.ListField(child=serializers.ChoiceField(choices.REFERENCE_USES), required=False)


class SimulationOrder(serializers.Serializer):
    strategies = serializers.ListField(child=serializers.ChoiceField(choices.STRATEGIES), required=False)
    budget = serializers.IntegerField(min_value=1, max_value=reports.LARGEST_BUDGET, default=reports.DEFAULT_BUDGET)


class ReportSummary(serializers.ModelSerializer):
    job = JobState(allow_null=True)

    class Meta:
        model = Report
        fields = ["id", "options", "job", "created_at"]


class WholeReport(ReportSummary):
    class Meta:
        model = Report
        fields = [*ReportSummary.Meta.fields, "result"]


class Settings(IndexAdminView):
    def get(self, request: Request, slug: str) -> Ok[LearningSettings]:
        """The method and its settings, and whether learning is paused."""
        recipe = recipe_of(self.index)
        state = {"semantic": bool(recipe.embedder), "paused": learning_of(self.index).paused}
        return Ok(LearningSettings(asdict(recipe) | asdict(recipe.compression) | state))

    def patch(self, request: Request, slug: str, body: Valid[LearningSettings]) -> Ok[LearningSettings]:
        """Change how the index learns. It is then trained again."""
        change_learning(index=self.index, by=self.user, **body)
        return self.get(request, slug)


class Train(IndexAdminView):
    def post(self, request: Request, slug: str) -> Accepted[JobState]:
        """Train now. If going back to an earlier model paused learning, it resumes with the method in the settings."""
        return job_answer(resume_learning(index=self.index, by=self.user))


class Models(IndexAdminView):
    def get(self, request: Request, slug: str) -> Page[TrainedModel]:
        """The models that are kept, newest first."""
        return self.paged(versions_of(self.index), TrainedModel)


class UseModel(IndexAdminView):
    def post(self, request: Request, slug: str, number: int) -> Ok[TrainedModel]:
        """Go back to this model. It stays in use until training is asked for."""
        version = get_object_or_404(versions_of(self.index), number=number)
        go_back_to(version=version, by=self.user)
        return Ok(TrainedModel(version))


class Reports(IndexAdminView):
    kind: str

    def listed(self) -> Page[ReportSummary]:
        return self.paged(reports.reports_of(self.index, self.kind), ReportSummary)

    def start(self, options: dict) -> Accepted[ReportSummary]:
        report = reports.request_report(index=self.index, kind=self.kind, options=options, by=self.user)
        return Accepted(ReportSummary(report), headers={"Location": f"{self.request.path}{report.pk}/"})


class Evaluations(Reports):
    kind = Report.Kind.EVALUATION

    @extend_schema(operation_id="evaluations_list")
    def get(self, request: Request, slug: str) -> Page[ReportSummary]:
        """The latest evaluations."""
        return self.listed()

    def post(self, request: Request, slug: str, body: Valid[EvaluationOrder]) -> Accepted[ReportSummary]:
        """Start a cross-validation."""
        return self.start(reports.evaluation_options(recipe_of(self.index), **body))


class Simulations(Reports):
    kind = Report.Kind.SIMULATION

    @extend_schema(operation_id="simulations_list")
    def get(self, request: Request, slug: str) -> Page[ReportSummary]:
        """The latest learning curves."""
        return self.listed()

    def post(self, request: Request, slug: str, body: Valid[SimulationOrder]) -> Accepted[ReportSummary]:
        """Start replaying past decisions, for learning curves."""
        return self.start(reports.simulation_options(recipe_of(self.index), **body))


class OneReport(IndexAdminView):
    kind = ""

    def get(self, request: Request, slug: str, report_id: int) -> Ok[WholeReport]:
        """`result` is null until the job is done, and then what the command prints with `--json`."""
        return Ok(WholeReport(get_object_or_404(self.index.learning_reports, kind=self.kind, pk=report_id)))


calls = [
    path("learning/", Settings.as_view()),
    path("train/", Train.as_view()),
    path("models/", Models.as_view()),
    path("models/<int:number>/use/", UseModel.as_view()),
    path("evaluations/", Evaluations.as_view()),
    path("evaluations/<int:report_id>/", OneReport.as_view(kind=Report.Kind.EVALUATION)),
    path("simulations/", Simulations.as_view()),
    path("simulations/<int:report_id>/", OneReport.as_view(kind=Report.Kind.SIMULATION)),
]
urlpatterns = [path("api/indexes/<slug:slug>/", include(calls))]
