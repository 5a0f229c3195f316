from django.urls import path
from rest_framework import serializers
from rest_framework.exceptions import APIException
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import IndexView, Valid
from legalindex.api.responses import Ok
from legalindex.indexing.queue.shortlists import scored
from legalindex.learning.suggesting import suggest
from legalindex.learning.versions import ModelLost


class ScoredTopic(serializers.Serializer):
    id = serializers.CharField()
    score = serializers.FloatField(help_text="The probability that an expert would accept the topic.")


class Text(serializers.Serializer):
    text = serializers.CharField(allow_blank=True)
    heading = serializers.CharField(allow_blank=True, allow_null=True, default="")


class Suggestions(serializers.Serializer):
    topics = ScoredTopic(many=True)


class ModelUnavailable(APIException):
    status_code = 503


class Suggest(IndexView):
    role = Role.READER

    def post(self, request: Request, slug: str, body: Valid[Text]) -> Ok[Suggestions]:
        """Suggest topics for any text, best first."""
        try:
            found = suggest(index=self.index, text=body["text"], heading=body["heading"] or "")
        except ModelLost as loss:
            raise ModelUnavailable(loss.message) from loss
        return Ok(Suggestions({"topics": scored(found)}))


urlpatterns = [path("api/indexes/<slug:slug>/suggest/", Suggest.as_view())]
