"""The acts that judgments rule on and the library lacks: all of them, or those of one index's judgments."""

from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import Call, IndexView, SiteView, Valid
from legalindex.api.jobs import JobState, job_answer
from legalindex.api.responses import Accepted, Page
from legalindex.importing.wanted_acts import request_supply, request_wanted
from legalindex.judgments.queries import missing_acts, missing_objects
from legalindex.topics.models import Index


class WantedAct(serializers.Serializer):
    id = serializers.IntegerField(source="example")
    name = serializers.CharField(source="act_name")
    region = serializers.CharField()
    judgments = serializers.IntegerField()
    provisions = serializers.IntegerField()


class SuppliedAct(serializers.Serializer):
    file = serializers.FileField()
    on = serializers.DateField(help_text="A day on which this text was in force.")


class FetchedAct(serializers.Serializer):
    id = serializers.IntegerField(required=False, min_value=1, max_value=2**62, help_text="Only this wanted act.")


class WantedCall(Call):
    role = Role.ADMIN

    @property
    def scope(self) -> Index | None:
        return self.index if isinstance(self, IndexView) else None


class Wanted(WantedCall):
    def get(self, request: Request, **address: str) -> Page[WantedAct]:
        """The acts that judgments rule on and the library lacks, the most wanted first."""
        return self.paged(missing_acts(self.scope), WantedAct)

    def post(self, request: Request, body: Valid[FetchedAct], **address: str) -> Accepted[JobState]:
        """Fetch one, or the hundred most wanted that an official source has, as they stood when they were judged."""
        provision = get_object_or_404(missing_objects(self.scope), pk=body["id"]) if body else None
        return job_answer(request_wanted(provision=provision, index=self.scope, by=self.user))


class Supply(WantedCall):
    parser_classes = [MultiPartParser]

    @extend_schema(request=SuppliedAct)
    def post(self, request: Request, provision_id: int, **address: str) -> Accepted[JobState]:
        """Give the text of a wanted act. It becomes an upload that waits for confirmation."""
        provision = get_object_or_404(missing_objects(self.scope), pk=provision_id)
        body = self.valid(SuppliedAct)
        files, on = [body["file"]], body["on"]
        return job_answer(request_supply(provision=provision, uploaded=files, on=on, index=self.scope, by=self.user))


class WantedOnSite(Wanted, SiteView):
    pass


class WantedInIndex(Wanted, IndexView):
    pass


class SupplyToSite(Supply, SiteView):
    pass


class SupplyToIndex(Supply, IndexView):
    pass


calls = [
    path("api/judgments/wanted-acts/", WantedOnSite.as_view()),
    path("api/judgments/wanted-acts/<int:provision_id>/", SupplyToSite.as_view()),
    path("api/indexes/<slug:slug>/judgments/wanted-acts/", WantedInIndex.as_view()),
    path("api/indexes/<slug:slug>/judgments/wanted-acts/<int:provision_id>/", SupplyToIndex.as_view()),
]
