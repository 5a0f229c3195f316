from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request

from legalindex.api.access import IndexAdminView, Valid
from legalindex.api.responses import Created, NoContent, Ok, Page
from legalindex.learning.support import add_document, documents_of, remove_document, text_in


class SupportSummary(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    topic = serializers.CharField(source="topic.key")
    title = serializers.CharField(allow_blank=True, default="", max_length=200)
    created_at = serializers.DateTimeField(read_only=True)


class SupportText(SupportSummary):
    text = serializers.CharField()


class NewSupportDocument(SupportSummary):
    text = serializers.CharField(required=False)
    file = serializers.FileField(required=False, help_text="Instead of a text, in a multipart body.")

    def validate(self, given: dict[str, Any]) -> dict[str, Any]:
        if ("text" in given) == ("file" in given):
            raise serializers.ValidationError("Give a text or a file, but not both.")
        if file := given.pop("file", None):
            given |= {"text": text_in(file.read(), file.name), "title": given["title"] or file.name[:200]}
        return given


class SupportFilter(serializers.Serializer):
    topic = serializers.CharField(source="topic__key", required=False)


class SupportDocuments(IndexAdminView):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(operation_id="support_list")
    def get(self, request: Request, slug: str, query: Valid[SupportFilter]) -> Page[SupportSummary]:
        """The support documents, without their texts."""
        return self.paged(documents_of(self.index).filter(**query), SupportSummary)

    def post(self, request: Request, slug: str, body: Valid[NewSupportDocument]) -> Created[SupportSummary]:
        """Attach a text to a topic, only for the model to learn from."""
        document = add_document(index=self.index, topic_key=body.pop("topic")["key"], by=self.user, **body)
        return Created(SupportSummary(document))


class OneSupportDocument(IndexAdminView):
    def get(self, request: Request, slug: str, document_id: int) -> Ok[SupportText]:
        """A support document with its text."""
        return Ok(SupportText(get_object_or_404(documents_of(self.index), pk=document_id)))

    def delete(self, request: Request, slug: str, document_id: int) -> NoContent:
        """Remove a support document."""
        remove_document(document=get_object_or_404(documents_of(self.index), pk=document_id), by=self.user)
        return NoContent()


urlpatterns = [
    path("api/indexes/<slug:slug>/support-documents/", SupportDocuments.as_view()),
    path("api/indexes/<slug:slug>/support-documents/<int:document_id>/", OneSupportDocument.as_view()),
]
