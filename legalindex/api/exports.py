from django.http import StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.urls import path
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import IndexAdminView, OpenView, SiteView, Valid
from legalindex.exporting.codes import download_code
from legalindex.exporting.registry import Download, Scope, download
from legalindex.legislation.access import codes_open_to


class ExportChoice(serializers.Serializer):
    # Not "format", which the framework keeps for choosing a renderer.
    to = serializers.CharField(default="", help_text="The format: jsonl, csv, xlsx, skos, annif, akn or html.")
    since = serializers.DateField(default=None, help_text="For changes: the first day.")


class CodeChoice(serializers.Serializer):
    code = serializers.CharField(trim_whitespace=False)
    to = serializers.CharField(default="jsonl", help_text="The format: jsonl or akn.")


_FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


class IndexExport(IndexAdminView):
    @extend_schema(responses=_FILE)
    def get(self, request: Request, slug: str, name: str, query: Valid[ExportChoice]) -> StreamingHttpResponse:
        """One of index, decisions, topics, codes, changes, subject-index, suggestions and corpus."""
        return attachment(download(name, query["to"], Scope(self.index, since=query["since"])))


class LibraryExport(SiteView):
    @extend_schema(responses=_FILE)
    def get(self, request: Request, name: str, query: Valid[ExportChoice]) -> StreamingHttpResponse:
        """An export of the whole library, such as codes or references."""
        return attachment(download(name, query["to"], Scope()))


class CodeExport(OpenView):
    @extend_schema(responses=_FILE)
    def get(self, request: Request, query: Valid[CodeChoice]) -> StreamingHttpResponse:
        """The edition in force of a code that you may read."""
        code = get_object_or_404(codes_open_to(request.user), key=query["code"])
        return attachment(download_code(code, query["to"]))


def attachment(file: Download) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, file.file_name)}
    return StreamingHttpResponse(file.pieces, content_type=file.format.content_type, headers=headers)


urlpatterns = [
    path("api/indexes/<slug:slug>/exports/<slug:name>/", IndexExport.as_view()),
    path("api/code-file/", CodeExport.as_view()),
    path("api/exports/<slug:name>/", LibraryExport.as_view()),
]
