from dataclasses import asdict

from django.shortcuts import get_object_or_404
from django.urls import include, path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from classifier import choices
from legalindex.accounts.models import Role
from legalindex.api.access import IndexView
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.paging import paged_schema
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


class LearningCall(IndexView):
    role = Role.ADMIN


class Settings(LearningCall):
    @extend_schema(responses=LearningSettings)
    def get(self, request: Request, slug: str) -> Response:
        """The method and its settings, and whether learning is paused."""
        recipe = recipe_of(self.index)
        state = {"semantic": bool(recipe.embedder), "paused": learning_of(self.index).paused}
        return Response(LearningSettings(asdict(recipe) | asdict(recipe.compression) | state).data)

    @extend_schema(request=LearningSettings, responses=LearningSettings)
    def patch(self, request: Request, slug: str) -> Response:
        """Change how the index learns. It is then trained again."""
        change_learning(index=self.index, by=self.user, **self.valid(LearningSettings, partial=True))
        return self.get(request, slug)


class Train(LearningCall):
    @extend_schema(request=None, responses={202: JobState})
    def post(self, request: Request, slug: str) -> Response:
        """Train now. If learning was paused by going back to an earlier model, it is resumed."""
        return job_answer(resume_learning(index=self.index, by=self.user))


class Models(LearningCall):
    @extend_schema(responses=paged_schema(TrainedModel))
    def get(self, request: Request, slug: str) -> Response:
        """The models that are kept, newest first."""
        return self.paged(versions_of(self.index), TrainedModel)


class UseModel(LearningCall):
    @extend_schema(request=None, responses=TrainedModel)
    def post(self, request: Request, slug: str, number: int) -> Response:
        """Go back to this model. It stays in use until training is asked for."""
        version = get_object_or_404(versions_of(self.index), number=number)
        go_back_to(version=version, by=self.user)
        return Response(TrainedModel(version).data)


class Reports(LearningCall):
    kind: str

    def listed(self) -> Response:
        found = self.index.learning_reports.filter(kind=self.kind).select_related("job").defer("result")
        return self.paged(found.order_by("-pk"), ReportSummary)

    def start(self, options: dict) -> Response:
        report = reports.request_report(index=self.index, kind=self.kind, options=options, by=self.user)
        return Response(
            ReportSummary(report).data, status=202, headers={"Location": f"{self.request.path}{report.pk}/"}
        )


class Evaluations(Reports):
    kind = Report.Kind.EVALUATION

    @extend_schema(operation_id="evaluations_list", responses=paged_schema(ReportSummary))
    def get(self, request: Request, slug: str) -> Response:
        """The latest evaluations."""
        return self.listed()

    @extend_schema(request=EvaluationOrder, responses={202: ReportSummary})
    def post(self, request: Request, slug: str) -> Response:
        """Start a cross-validation."""
        return self.start(reports.evaluation_options(recipe_of(self.index), **self.valid(EvaluationOrder)))


class Simulations(Reports):
    kind = Report.Kind.SIMULATION

    @extend_schema(operation_id="simulations_list", responses=paged_schema(ReportSummary))
    def get(self, request: Request, slug: str) -> Response:
        """The latest learning curves."""
        return self.listed()

    @extend_schema(request=SimulationOrder, responses={202: ReportSummary})
    def post(self, request: Request, slug: str) -> Response:
        """Start replaying past decisions, for learning curves."""
        return self.start(reports.simulation_options(recipe_of(self.index), **self.valid(SimulationOrder)))


class OneReport(LearningCall):
    kind = ""

    @extend_schema(responses=WholeReport)
    def get(self, request: Request, slug: str, report_id: int) -> Response:
        """`result` is null until the job is done, and then what the command prints with `--json`."""
        return Response(WholeReport(get_object_or_404(self.index.learning_reports, kind=self.kind, pk=report_id)).data)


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
