from django.http import StreamingHttpResponse
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import Call, IndexView, SiteView
from legalindex.workflows.exports import Scope, download


class ExportChoice(serializers.Serializer):
    # Not "format", which the framework keeps for choosing a renderer.
    to = serializers.CharField(default="", help_text="The format: jsonl, csv, xlsx, skos, annif, akn or html.")


_described = extend_schema(
    parameters=[ExportChoice], responses={(200, "application/octet-stream"): OpenApiTypes.BINARY}
)


class IndexExport(IndexView):
    role = Role.ADMIN

    @_described
    def get(self, request: Request, slug: str, name: str) -> StreamingHttpResponse:
        """One of index, decisions, topics, codes, subject-index, suggestions and corpus."""
        return _file(self, name, Scope(self.index))


class LibraryExport(SiteView):
    @_described
    def get(self, request: Request, name: str) -> StreamingHttpResponse:
        """An export of the whole library, such as codes or references."""
        return _file(self, name, Scope())


def _file(call: Call, name: str, scope: Scope) -> StreamingHttpResponse:
    file = download(name, call.valid(ExportChoice)["to"], scope)
    headers = {"Content-Disposition": content_disposition_header(True, file.file_name)}
    return StreamingHttpResponse(file.pieces, content_type=file.format.content_type, headers=headers)


urlpatterns = [
    path("api/indexes/<slug:slug>/exports/<slug:name>/", IndexExport.as_view()),
    path("api/exports/<slug:name>/", LibraryExport.as_view()),
]
