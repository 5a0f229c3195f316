"""Annif's read and suggest calls, with an index for each of its projects, so that its clients work unchanged."""

from http import HTTPStatus
from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.api.access import OpenView
from legalindex.api.responses import Ok
from legalindex.formats.topics.skos import address_of
from legalindex.learning.suggesting import suggest_for_each
from legalindex.legislation.memberships import label_language
from legalindex.topics.access import indexes_suggesting_to
from legalindex.topics.models import Index, Topic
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


class AnnifVocabularies(serializers.Serializer):
    vocabs = serializers.ListField(child=serializers.DictField())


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
        return indexes_suggesting_to(self.request.user).order_by("slug")

    def project(self, slug: str) -> Index:
        if index := self.projects().filter(slug=slug).first():
            return index
        raise exceptions.NotFound(f"Project '{slug}' not found")

    def describe(self, index: Index) -> dict[str, Any]:
        model, language = index.model_versions.filter(active=True).first(), label_language(index)
        return {
            "project_id": index.slug,
            "name": index.title,
            "language": language,
            "backend": {"backend_id": model.method if model else index.method},
            "vocab": _vocabulary(index),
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
        except ValidationError as refusal:
            raise CannotRun(" ".join(refusal.messages)) from refusal
        results = []
        for text in texts:
            offers = next(shortlists) if text else []
            likely = [offer for offer in offers if offer.score > 0 and offer.score >= threshold]
            results.append([_subject(offer.topic, offer.score, language) for offer in likely[:limit]])
        return results

    def handle_exception(self, exc: Exception) -> Response:
        response = super().handle_exception(exc)
        status = response.status_code
        title = {404: "Project not found", 503: "Service unavailable"}.get(status, HTTPStatus(status).phrase)
        response.data = {"type": "about:blank", "title": title, "status": status, "detail": response.data["detail"]}
        response.content_type = "application/problem+json"
        return response

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        # Any origin may call: these views ignore cookies, so a page gets only what its own token allows.
        response["Access-Control-Allow-Origin"] = "*"
        response["Access-Control-Allow-Headers"] = "Authorization, Content-Type"
        return super().finalize_response(request, response, *args, **kwargs)


def _vocabulary(index: Index) -> dict[str, Any]:
    size = sum(1 for _topic in tree_of(index).below())
    return {"vocab_id": index.slug, "languages": sorted(_languages(index)), "size": size, "loaded": size > 0}


def _subject(topic: Topic, score: float, language: str) -> dict[str, Any]:
    label = topic.labels.get(language, topic.label)
    return {"uri": address_of(topic.key), "label": label, "notation": topic.notation or None, "score": score}


def _languages(index: Index) -> set[str]:
    return {label_language(index)}.union(*(topic.labels for topic in tree_of(index).by_id.values()))


class Information(AnnifCall):
    def get(self, request: Request) -> Ok[AnnifInformation]:
        """The version of Annif's API that is served."""
        return Ok(AnnifInformation({"title": "Annif REST API", "version": f"{ANNIF_VERSION}+legalindex"}))


class Vocabularies(AnnifCall):
    def get(self, request: Request) -> Ok[AnnifVocabularies]:
        """The topic trees that you may ask suggestions from, as Annif's vocabularies."""
        return Ok(AnnifVocabularies({"vocabs": [_vocabulary(index) for index in self.projects()]}))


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
        pairs = zip(documents, results, strict=True)
        return Response([{"results": found, "document_id": each["document_id"]} for each, found in pairs])


class Learn(AnnifCall):
    @extend_schema(responses={403: None})
    def post(self, request: Request, slug: str) -> Response:
        """Always refused: the model learns from experts' decisions alone."""
        self.project(slug)
        raise exceptions.PermissionDenied("Learning is not enabled for this project")


urlpatterns = [
    path("v1/", Information.as_view()),
    path("v1/vocabs", Vocabularies.as_view()),
    path("v1/projects", Projects.as_view()),
    path("v1/projects/<str:slug>", Project.as_view()),
    path("v1/projects/<str:slug>/suggest", Suggest.as_view()),
    path("v1/projects/<str:slug>/suggest-batch", SuggestBatch.as_view()),
    path("v1/projects/<str:slug>/learn", Learn.as_view()),
]
