from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import IndexAdminView, SiteView, Valid
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.responses import Accepted, NoContent, Page
from legalindex.importing.fetching.models import Retrieval, Watch
from legalindex.importing.fetching.queries import all_retrievals, all_watches
from legalindex.importing.fetching.services import request_check, request_fetch, set_watched
from legalindex.legislation.models import Code


class FetchOrder(serializers.Serializer):
    acts = serializers.ListField(
        child=serializers.CharField(), source="asked", help_text="Identifiers, addresses or citations."
    )
    on = serializers.DateField(
        default=None, help_text="The version in force then; else that of the day in an address, or today's."
    )
    language = serializers.CharField(default="", max_length=2, help_text="For EU acts.")


class RetrievalLine(serializers.ModelSerializer):
    code = serializers.CharField(source="code.key")

    class Meta:
        model = Retrieval
        fields = ["code", "source", "identifier", "address", "as_of", "fetched_at"]


class WatchOrder(serializers.Serializer):
    code = serializers.CharField(trim_whitespace=False)
    watched = serializers.BooleanField()


class WatchLine(serializers.ModelSerializer):
    code = serializers.CharField(source="code.key")

    class Meta:
        model = Watch
        fields = ["code", "checked_at", "error", "upload"]


class Fetches(SiteView):
    def get(self, request: Request) -> Page[RetrievalLine]:
        """Where and when codes were fetched, newest first."""
        return self.paged(all_retrievals(), RetrievalLine)

    def post(self, request: Request, body: Valid[FetchOrder]) -> Accepted[JobState]:
        """Import acts from official sources."""
        return job_answer(request_fetch(index=None, by=self.user, **body))


class FetchToIndex(IndexAdminView):
    @extend_schema(tags=["sources"])
    def post(self, request: Request, slug: str, body: Valid[FetchOrder]) -> Accepted[JobState]:
        """Import acts from official sources into this index."""
        return job_answer(request_fetch(index=self.index, by=self.user, **body))


class Watching(SiteView):
    def get(self, request: Request) -> Page[WatchLine]:
        """The watched codes, each with the upload that holds its last amendment."""
        return self.paged(all_watches(), WatchLine)

    def put(self, request: Request, body: Valid[WatchOrder]) -> NoContent:
        """Begin or stop watching a fetched code. An amendment becomes an upload that waits for confirmation."""
        set_watched(code=get_object_or_404(Code, key=body["code"]), watched=body["watched"], by=self.user)
        return NoContent()

    def post(self, request: Request) -> Accepted[JobState]:
        """Look for amendments to every watched code now."""
        return job_answer(request_check(by=self.user))


urlpatterns = [
    path("api/sources/fetch/", Fetches.as_view()),
    path("api/sources/watch/", Watching.as_view()),
    path("api/indexes/<slug:slug>/fetch/", FetchToIndex.as_view()),
]
