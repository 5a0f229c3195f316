from typing import Any

from django.urls import path
from rest_framework import exceptions, serializers
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import IndexView, Valid
from legalindex.api.responses import Ok, Page
from legalindex.api.review_types import UnitAddress
from legalindex.indexing.reading.comparison import Choice, Comparison
from legalindex.indexing.reading.comparison_columns import Column, SideBySide
from legalindex.indexing.reading.comparison_tables import TABLES
from legalindex.indexing.reading.counts import units_by_id
from legalindex.indexing.reading.order import in_reading_order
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


class ColumnChoice(serializers.Serializer):
    topic = serializers.CharField(help_text="A topic's id; its subtopics count too.")
    jurisdiction = serializers.ListField(child=serializers.CharField(trim_whitespace=False), default=list)
    code = serializers.ListField(child=serializers.CharField(trim_whitespace=False), default=list)
    since = serializers.IntegerField(default=None, min_value=1, max_value=9999)
    until = serializers.IntegerField(default=None, min_value=1, max_value=9999)


class ComparedColumn(serializers.Serializer):
    name = serializers.CharField()
    review = serializers.CharField(help_text='How far its acts have been reviewed: "all", "part" or "none".')
    count = serializers.IntegerField(source="tally.total")
    provisional = serializers.IntegerField(source="tally.provisional")
    units = UnitAddress(many=True, help_text="In reading order; the first 200.")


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
        found = self.comparison(query).listing(self.topic(query, "subject"), query["jurisdiction"])
        return self.paged(found, UnitAddress, lambda units: [unit.address for unit in units])


class Columns(ComparisonCall):
    def get(self, request: Request, slug: str, query: Valid[ColumnChoice]) -> Page[ComparedColumn]:
        """A topic's provisions in each jurisdiction and code that is named, or else in every jurisdiction."""
        topic = self.topic(query, "topic")
        assert topic is not None
        sides = SideBySide(request.user, tree_of(self.index), topic, since=query["since"], until=query["until"])
        return self.paged(sides.columns(query["jurisdiction"], query["code"]), ComparedColumn, _with_units)


def _with_units(columns: list[Column]) -> list[dict[str, Any]]:
    return [vars(each) | {"units": _addresses(in_reading_order(each.unit_ids)[:200])} for each in columns]


def _addresses(unit_ids: list[int]) -> list[dict[str, str | None]]:
    units = units_by_id(unit_ids)
    return [units[pk].address for pk in unit_ids if pk in units]


urlpatterns = [
    path("api/indexes/<slug:slug>/comparison/", Compare.as_view()),
    path("api/indexes/<slug:slug>/comparison/units/", ComparedUnits.as_view()),
    path("api/indexes/<slug:slug>/comparison/columns/", Columns.as_view()),
]
