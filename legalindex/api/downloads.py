"""A topic, search, comparison or selection as a Word or Excel file."""

from typing import Any
from uuid import UUID

from django.conf import settings
from django.core.exceptions import ValidationError
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.urls import path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import OpenView, Valid
from legalindex.api.callers import network_of
from legalindex.api.exports import attachment
from legalindex.api.responses import NEVER_CACHED, Accepted, Ok
from legalindex.exporting import downloads
from legalindex.exporting.outlines import MOST_PROVISIONS, OUTLINES, Wanted, outline
from legalindex.publishing.models import PreparedDownload

_FILE = {(200, "application/octet-stream"): OpenApiTypes.BINARY}


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_blank=True, trim_whitespace=False, max_length=1000, **options)


class WantedProvisions(serializers.Serializer):
    what = serializers.ChoiceField(list(OUTLINES))
    index = _text(default="", help_text="An index's slug: for a topic or a comparison, or to narrow a search.")
    topic = _text(default="")
    q = _text(default="", help_text="For a search.")
    jurisdiction = serializers.ListField(child=_text(), default=list, max_length=500, help_text="A search takes one.")
    code = serializers.ListField(child=_text(), default=list, max_length=500, help_text="A search takes one.")
    since = serializers.IntegerField(default=None, allow_null=True, min_value=1, max_value=9999)
    until = serializers.IntegerField(default=None, allow_null=True, min_value=1, max_value=9999)
    edition = _text(default="", help_text="To search in one edition of `code`.")
    selection = serializers.UUIDField(default=None, help_text="A selection's token.")
    most = serializers.IntegerField(
        default=MOST_PROVISIONS, min_value=1, max_value=MOST_PROVISIONS, help_text="Of a search."
    )


class WantedFile(WantedProvisions):
    to = serializers.ChoiceField(list(downloads.FORMATS))


class Preparation(serializers.Serializer):
    token = serializers.UUIDField()
    state = serializers.CharField(source="job.state", help_text='Once it is "done", fetch `file/` under this address.')
    progress = serializers.FloatField(source="job.progress")


class Downloads(OpenView):
    @extend_schema(responses=_FILE)
    def get(self, request: Request, query: Valid[WantedFile]) -> StreamingHttpResponse:
        """Up to 300 provisions, at once."""
        extract = outline(request.user, wanted_in(query))
        if not downloads.is_small(extract):
            raise ValidationError("This is too large to make at once. Send the same parameters in a POST.")
        return attachment(downloads.download_extract(extract, downloads.FORMATS[query["to"]], origin_of(request)))

    def post(self, request: Request, body: Valid[WantedFile]) -> Accepted[Preparation]:
        """Up to 10,000 provisions, as a job. The file is kept for a day."""
        prepared = downloads.request_download(
            viewer=request.user,
            caller=network_of(self.request),
            wanted=wanted_in(body),
            form=downloads.FORMATS[body["to"]],
            origin=origin_of(request),
        )
        return Accepted(Preparation(prepared), {"Location": f"/api/downloads/{prepared.token}/"})


class OneDownload(OpenView):
    def get(self, request: Request, token: UUID) -> Ok[Preparation]:
        """How far a large download is."""
        return Ok(Preparation(_prepared(request, token)), NEVER_CACHED)


class DownloadFile(OpenView):
    @extend_schema(responses=_FILE)
    def get(self, request: Request, token: UUID) -> StreamingHttpResponse:
        """A large download, once it is done."""
        return attachment(downloads.fetch_prepared(_prepared(request, token)))


def wanted_in(valid: dict[str, Any]) -> Wanted:
    fields = {name: value for name, value in valid.items() if name != "to"}
    fields["selection"] = str(valid["selection"] or "")
    return Wanted(**fields)


def origin_of(request: HttpRequest) -> str:
    return settings.SITE_URL or request.build_absolute_uri("/").rstrip("/")


def _prepared(request: Request, token: UUID) -> PreparedDownload:
    if (prepared := downloads.prepared_for(request.user, token)) is None:
        raise Http404("There is no such download. One is kept for a day.")
    return prepared


urlpatterns = [
    path("api/downloads/", Downloads.as_view()),
    path("api/downloads/<uuid:token>/", OneDownload.as_view()),
    path("api/downloads/<uuid:token>/file/", DownloadFile.as_view()),
]
