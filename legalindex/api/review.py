from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.api.access import IndexView
from legalindex.api.suggestions import ScoredTopic
from legalindex.indexing.decisions import record_decision
from legalindex.indexing.queue import next_unit
from legalindex.indexing.shortlists import scored
from legalindex.indexing.texts import text_of
from legalindex.indexing.units import find_unit
from legalindex.learning.suggesting import shortlist_for


class UnitAddress(serializers.Serializer):
    code = serializers.CharField(trim_whitespace=False)
    article = serializers.CharField(trim_whitespace=False, allow_null=True, default=None)
    part = serializers.CharField(allow_blank=True, default="")


class NextUnit(UnitAddress):
    text = serializers.CharField()
    shortlist = ScoredTopic(many=True)


class NewDecision(UnitAddress):
    token = serializers.UUIDField(help_text="Yours to choose. A repeated token makes no second decision.")
    topics = serializers.ListField(child=serializers.CharField(), max_length=200, help_text='Empty means "no topic".')


class Next(IndexView):
    @extend_schema(request=None, responses={200: NextUnit, 204: None})
    def post(self, request: Request, slug: str) -> Response:
        """The unit that the desk would show this user."""
        if (unit := next_unit(self.index, self.user, audits=False)) is None:
            return Response(status=204)
        return Response(unit.address | {"text": text_of(unit), "shortlist": scored(shortlist_for(unit))})


class Decisions(IndexView):
    @extend_schema(request=NewDecision, responses={201: NewDecision, 200: NewDecision})
    def post(self, request: Request, slug: str) -> Response:
        """File a unit under its topics."""
        body = NewDecision(data=request.data)
        body.is_valid(raise_exception=True)
        address = dict(body.validated_data)
        token, topics = address.pop("token"), address.pop("topics")
        if (unit := find_unit(self.index, **address)) is None:
            raise exceptions.ValidationError({"article": "This index has no such code and article."})
        _, created = record_decision(unit=unit, expert=self.user, topics=topics, token=token, mode="api")
        return Response(body.data, status=201 if created else 200)


urlpatterns = [
    path("api/indexes/<slug:slug>/next/", Next.as_view()),
    path("api/indexes/<slug:slug>/decisions/", Decisions.as_view()),
]
