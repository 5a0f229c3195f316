from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.accounts.models import Role
from legalindex.api.access import IndexView
from legalindex.indexing.shortlists import scored
from legalindex.learning.suggesting import suggest


class ScoredTopic(serializers.Serializer):
    id = serializers.CharField()
    score = serializers.FloatField(help_text="The probability that an expert would accept the topic.")


class Text(serializers.Serializer):
    text = serializers.CharField(allow_blank=True)
    heading = serializers.CharField(allow_blank=True, allow_null=True, default="")


class Suggestions(serializers.Serializer):
    topics = ScoredTopic(many=True)


class Suggest(IndexView):
    role = Role.READER

    @extend_schema(request=Text, responses=Suggestions)
    def post(self, request: Request, slug: str) -> Response:
        """Suggest topics for any text, best first."""
        body = Text(data=request.data)
        body.is_valid(raise_exception=True)
        text, heading = body.validated_data["text"], body.validated_data["heading"] or ""
        return Response({"topics": scored(suggest(index=self.index, text=text, heading=heading))})


urlpatterns = [path("api/indexes/<slug:slug>/suggest/", Suggest.as_view())]
