"""Annif's read and suggest calls, with an index for each of its projects, so that its clients work unchanged."""

from http import HTTPStatus
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.accounts.models import Role
from legalindex.api.access import OpenView
from legalindex.api.responses import Ok
from legalindex.learning.suggesting import suggest_for_each
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index
from legalindex.topics.tree import tree_of

# The release of Annif whose API this follows.
ANNIF_VERSION = "1.5"
MOST_DOCUMENTS = 32


class AnnifProject(serializers.Serializer):
    project_id = serializers.CharField()
    name = serializers.CharField()
    language = serializers.CharField()
    backend = serializers.DictField()
    vocab = serializers.DictField()
    vocab_language = serializers.CharField()
    is_trained = serializers.BooleanField()
    modification_time = serializers.DateTimeField(allow_null=True)


class AnnifProjects(serializers.Serializer):
    projects = AnnifProject(many=True)


class AnnifInformation(serializers.Serializer):
    title = serializers.CharField()
    version = serializers.CharField()


class AnnifOptions(serializers.Serializer):
    limit = serializers.IntegerField(min_value=0, default=10)
    threshold = serializers.FloatField(min_value=0, max_value=1, default=0)
    language = serializers.CharField(default="", help_text="Of the labels.")


class AnnifText(AnnifOptions):
    text = serializers.CharField(allow_blank=True)


class AnnifDocument(serializers.Serializer):
    text = serializers.CharField(allow_blank=True)
    document_id = serializers.CharField(allow_blank=True, allow_null=True, default=None, trim_whitespace=False)


class AnnifBatch(serializers.Serializer):
    documents = AnnifDocument(many=True)

    def to_internal_value(self, data: Any) -> Any:
        documents = data.get("documents") if isinstance(data, dict) else None
        if isinstance(documents, list) and len(documents) > MOST_DOCUMENTS:
            raise exceptions.ParseError("too many items - 'documents'")
        return super().to_internal_value(data)


class AnnifSubject(serializers.Serializer):
    uri = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    notation = serializers.CharField(allow_null=True)
    score = serializers.FloatField()


class AnnifResults(serializers.Serializer):
    results = AnnifSubject(many=True)


class AnnifDocumentResults(AnnifResults):
    document_id = serializers.CharField(allow_null=True)


class CannotRun(exceptions.APIException):
    status_code = 503


@extend_schema(tags=["annif"])
class AnnifCall(OpenView):
    def projects(self) -> QuerySet[Index]:
        """Annif's client sends no credentials, so without a token only indexes with open suggestions are projects."""
        readable = indexes_open_to(self.request.user, Role.READER)
        return Index.objects.filter(Q(open_suggestions=True) | Q(pk__in=readable)).order_by("slug")

    def project(self, slug: str) -> Index:
        if index := self.projects().filter(slug=slug).first():
            return index
        raise exceptions.NotFound(f"Project '{slug}' not found")

    def describe(self, index: Index) -> dict[str, Any]:
        model, language = index.model_versions.filter(active=True).first(), _language(index)
        size = sum(1 for _ in tree_of(index).below())
        return {
            "project_id": index.slug,
            "name": index.title,
            "language": language,
            "backend": {"backend_id": model.method if model else index.method},
            "vocab": {"vocab_id": index.slug, "languages": sorted(_languages(index)), "size": size, "loaded": size > 0},
            "vocab_language": language,
            "is_trained": model is not None,
            "modification_time": model.created_at if model else None,
        }

    def results(
        self, index: Index, texts: list[str], *, limit: int, threshold: float, language: str
    ) -> list[list[dict[str, Any]]]:
        if language and language not in _languages(index):
            raise exceptions.ParseError(f'language "{language}" not supported by vocabulary')
        try:
            shortlists = iter(suggest_for_each(index=index, texts=list(filter(None, texts))))
        except ValidationError as lack:
            raise CannotRun(" ".join(lack.messages)) from lack
        return [
            [
                {
                    "uri": offer.topic.key,
                    "label": offer.topic.labels.get(language, offer.topic.label),
                    "notation": offer.topic.notation or None,
                    "score": offer.score,
                }
                for offer in (next(shortlists) if text else [])
                if offer.score > 0 and offer.score >= threshold
            ][:limit]
            for text in texts
        ]

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        status = response.status_code
        title = {404: "Project not found", 503: "Service unavailable"}.get(status, HTTPStatus(status).phrase)
        response.data = {"type": "about:blank", "title": title, "status": status, "detail": response.data["detail"]}
        response.content_type = "application/problem+json"
        return response

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        # Cookies open nothing here, so a page of any origin gets no more than its own token gives.
        response["Access-Control-Allow-Origin"] = "*"
        response["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
        return super().finalize_response(request, response, *args, **kwargs)


def _language(index: Index) -> str:
    return index.codes.exclude(language="").order_by("pk").values_list("language", flat=True).first() or "en"


def _languages(index: Index) -> set[str]:
    return {_language(index)}.union(*(topic.labels for topic in tree_of(index).by_id.values()))


class Information(AnnifCall):
    def get(self, request: Request) -> Ok[AnnifInformation]:
        """The version of Annif's API that is served."""
        return Ok(AnnifInformation({"title": "Annif REST API", "version": f"{ANNIF_VERSION}+legalindex"}))


class Projects(AnnifCall):
    @extend_schema(responses=AnnifProjects)
    def get(self, request: Request) -> Response:
        """The indexes that you may ask for suggestions, as Annif's projects."""
        return Response({"projects": [self.describe(index) for index in self.projects()]})


class Project(AnnifCall):
    @extend_schema(responses=AnnifProject)
    def get(self, request: Request, slug: str) -> Response:
        """One index as an Annif project."""
        return Response(self.describe(self.project(slug)))


class Suggest(AnnifCall):
    parser_classes = [FormParser, MultiPartParser]

    @extend_schema(request=AnnifText, responses=AnnifResults)
    def post(self, request: Request, slug: str) -> Response:
        """Suggest topics for a text, as Annif does."""
        index, asked = self.project(slug), self.valid(AnnifText)
        return Response({"results": self.results(index, [asked.pop("text")], **asked)[0]})


class SuggestBatch(AnnifCall):
    @extend_schema(parameters=[AnnifOptions], request=AnnifBatch, responses=AnnifDocumentResults(many=True))
    def post(self, request: Request, slug: str) -> Response:
        """Suggest topics for several texts, as Annif does."""
        index, options = self.project(slug), AnnifOptions(data=request.query_params)
        options.is_valid(raise_exception=True)
        documents = self.valid(AnnifBatch)["documents"]
        results = self.results(index, [each["text"] for each in documents], **options.validated_data)
        return Response(
            [
                {"results": found, "document_id": each["document_id"]}
                for each, found in zip(documents, results, strict=True)
            ]
        )


class Learn(AnnifCall):
    @extend_schema(responses={403: None})
    def post(self, request: Request, slug: str) -> Response:
        """Always refused: the model learns from experts' decisions alone."""
        self.project(slug)
        raise exceptions.PermissionDenied("Learning is not enabled for this project")


urlpatterns = [
    path("v1/", Information.as_view()),
    path("v1/projects", Projects.as_view()),
    path("v1/projects/<str:slug>", Project.as_view()),
    path("v1/projects/<str:slug>/suggest", Suggest.as_view()),
    path("v1/projects/<str:slug>/suggest-batch", SuggestBatch.as_view()),
    path("v1/projects/<str:slug>/learn", Learn.as_view()),
]
