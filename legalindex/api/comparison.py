from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from legalindex.accounts.models import Role
from legalindex.api.access import IndexView
from legalindex.indexing.comparison import Choice, Comparison
from legalindex.topics.tree import tree_of
from legalindex.workflows.comparison import TABLES


class ComparisonChoice(serializers.Serializer):
    table = serializers.ChoiceField(list(TABLES), default="subjects")
    branch = serializers.CharField(default="", help_text="Compare this topic's subtopics instead of the top topics.")
    jurisdiction = serializers.CharField(default="", help_text="For trends, and the one that likeness is measured to.")
    since = serializers.IntegerField(default=None, min_value=1, max_value=9999)
    until = serializers.IntegerField(default=None, min_value=1, max_value=9999)
    estimate = serializers.BooleanField(default=False, help_text="Add undecided units by their best suggestion.")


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


class Compare(IndexView):
    role = Role.VISITOR

    @extend_schema(parameters=[ComparisonChoice], responses=ComparedTable)
    def get(self, request: Request, slug: str) -> Response:
        """Subjects by jurisdiction and year. Estimates need the role expert."""
        asked, tree = self.valid(ComparisonChoice), tree_of(self.index)
        table, branch, jurisdiction = TABLES[asked.pop("table")], asked.pop("branch"), asked.pop("jurisdiction")
        if asked["estimate"] and self.index_role < Role.EXPERT:
            self.permission_denied(request, "An estimate needs the role expert.")
        if branch and branch not in tree.by_key:
            raise exceptions.ValidationError({"branch": "This index has no such topic."})
        comparison = Comparison(request.user, tree, Choice(tree.by_key.get(branch), **asked))
        return Response(ComparedTable(table(comparison, jurisdiction)).data)


urlpatterns = [path("api/indexes/<slug:slug>/comparison/", Compare.as_view())]
