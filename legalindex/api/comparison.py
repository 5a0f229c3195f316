from typing import Any

from django.urls import path
from rest_framework import exceptions, serializers
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import IndexView, Valid
from legalindex.api.responses import Ok, Page
from legalindex.api.review_types import UnitAddress
from legalindex.indexing.reading.comparison import Choice, Comparison
from legalindex.indexing.reading.comparison_tables import TABLES
from legalindex.indexing.reading.counts import units_by_id
from legalindex.topics.models import Topic
from legalindex.topics.tree import tree_of


class Compared(serializers.Serializer):
    branch = serializers.CharField(default="", help_text="Compare this topic's subtopics instead of the top topics.")
    jurisdiction = serializers.CharField(default="", help_text="For trends, and the one that likeness is measured to.")
    since = serializers.IntegerField(default=None, min_value=1, max_value=9999)
    until = serializers.IntegerField(default=None, min_value=1, max_value=9999)
    estimate = serializers.BooleanField(default=False, help_text="Add undecided units by their best suggestion.")


class ComparisonChoice(Compared):
    table = serializers.ChoiceField(list(TABLES), default="subjects")


class FigureChoice(Compared):
    subject = serializers.CharField(default="", help_text="A topic's id. Without it, all the subjects.")


class ComparedFigure(serializers.Serializer):
    count = serializers.IntegerField()
    share = serializers.FloatField()
    subject = serializers.CharField(source="subject.key", allow_null=True)


class ComparedRow(serializers.Serializer):
    name = serializers.CharField()
    figures = ComparedFigure(many=True)
    measure = serializers.FloatField(allow_null=True, help_text="The share elsewhere, or the likeness.")


class ComparedTable(serializers.Serializer):
    heads = serializers.ListField(child=serializers.CharField())
    rows = ComparedRow(many=True)


class ComparisonCall(IndexView):
    role = Role.VISITOR

    def topic(self, query: dict[str, Any], name: str) -> Topic | None:
        topic = tree_of(self.index).by_key.get(query[name])
        if query[name] and not topic:
            raise exceptions.ValidationError({name: "This index has no such topic."})
        return topic

    def comparison(self, query: dict[str, Any]) -> Comparison:
        if query["estimate"] and self.index_role < Role.EXPERT:
            self.permission_denied(self.request, "An estimate needs the role expert.")
        choice = Choice(self.topic(query, "branch"), query["since"], query["until"], query["estimate"])
        return Comparison(self.request.user, tree_of(self.index), choice)


class Compare(ComparisonCall):
    def get(self, request: Request, slug: str, query: Valid[ComparisonChoice]) -> Ok[ComparedTable]:
        """Subjects by jurisdiction and year. Estimates need the role expert."""
        make_table = TABLES[query["table"]]
        return Ok(ComparedTable(make_table(self.comparison(query), query["jurisdiction"])))


class ComparedUnits(ComparisonCall):
    def get(self, request: Request, slug: str, query: Valid[FigureChoice]) -> Page[UnitAddress]:
        """The units behind one figure."""
        found = self.comparison(query).units(self.topic(query, "subject"), query["jurisdiction"])
        return self.paged(sorted(found), UnitAddress, _addresses)


def _addresses(unit_ids: list[int]) -> list[dict[str, str | None]]:
    units = units_by_id(unit_ids)
    return [units[pk].address for pk in sorted(units)]


urlpatterns = [
    path("api/indexes/<slug:slug>/comparison/", Compare.as_view()),
    path("api/indexes/<slug:slug>/comparison/units/", ComparedUnits.as_view()),
]
