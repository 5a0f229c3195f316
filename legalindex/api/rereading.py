"""Choosing an upload's encoding, its sheet, and what each column holds."""

from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import Valid
from legalindex.api.imports import AdminCall, UploadState, encoding_choice
from legalindex.api.responses import Accepted, Ok
from legalindex.formats.layouts import MEANINGS
from legalindex.formats.limits import MAX_COLUMNS
from legalindex.importing.rereading import read_again


class TableLayout(serializers.Serializer):
    sheet = serializers.IntegerField(default=0, min_value=0, help_text="Its place in `sheets`, counted from 0.")
    first_line = serializers.IntegerField(default=2, min_value=1, help_text="The first row below titles and headers.")
    columns = serializers.ListField(
        child=serializers.CharField(allow_blank=True, max_length=50),
        max_length=MAX_COLUMNS,
        help_text='For each column from the left, one of `meanings`, or "" for one that is not read.',
    )


class ReadingChoices(serializers.Serializer):
    encoding = encoding_choice()
    table = TableLayout(required=False, allow_null=True, help_text="Without it, the headers decide.")


class UploadReading(ReadingChoices):
    sheets = serializers.ListField(child=serializers.DictField(), help_text="Each one's `name` and first `rows`.")
    meanings = serializers.ListField(child=serializers.CharField())


class Reading(AdminCall):
    def get(self, request: Request, upload_id: int) -> Ok[UploadReading]:
        """How an upload was read. For a spreadsheet, also its first rows and what a column can hold."""
        upload = self.upload(upload_id)
        chosen = {"encoding": upload.encoding, "table": upload.table}
        return Ok(UploadReading(chosen | {"sheets": upload.sheets, "meanings": list(MEANINGS.get(upload.content, ()))}))

    def post(self, request: Request, upload_id: int, body: Valid[ReadingChoices]) -> Accepted[UploadState]:
        """Read an upload again, in this encoding or with these columns. Corrections to its preview are not kept."""
        upload = self.upload(upload_id)
        read_again(upload=upload, by=self.user, **body)
        return Accepted(UploadState(upload))


urlpatterns = [path("api/uploads/<int:upload_id>/reading/", Reading.as_view())]
