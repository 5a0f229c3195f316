from django.http import FileResponse, Http404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import SiteView
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.responses import Accepted, Ok
from legalindex.backups.services import open_backup, request_backup, stored_backups


class BackupNames(serializers.Serializer):
    names = serializers.ListField(child=serializers.CharField(), help_text="The last three, newest first.")


class Backups(SiteView):
    def get(self, request: Request) -> Ok[BackupNames]:
        """The names of the backups that the site keeps."""
        return Ok(BackupNames({"names": stored_backups()}))

    def post(self, request: Request) -> Accepted[JobState]:
        """Make a backup. The job's result has its name."""
        return job_answer(request_backup(by=self.user))


class OneBackup(SiteView):
    @extend_schema(responses={(200, "application/zip"): bytes})
    def get(self, request: Request, name: str) -> FileResponse:
        """Download a backup."""
        if (file := open_backup(name=name, by=self.user)) is None:
            raise Http404("There is no such backup.")
        return FileResponse(file, as_attachment=True, filename=name)


urlpatterns = [path("api/backups/", Backups.as_view()), path("api/backups/<str:name>", OneBackup.as_view())]
