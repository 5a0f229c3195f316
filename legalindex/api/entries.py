"""Reading indexes and what is filed in them."""

from django.http import Http404
from django.urls import path
from drf_spectacular.utils import extend_schema, extend_schema_field
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import IndexView, OpenView, Valid
from legalindex.api.responses import Ok, Page
from legalindex.collation import Alphabetical
from legalindex.indexing.filing.units import addresses_of
from legalindex.indexing.models import IndexEntry
from legalindex.indexing.reading.affected import Amendment, amendments_cited
from legalindex.indexing.reading.counts import Filings, newest_entries, subtree_ids
from legalindex.indexing.reading.visibility import entries_in
from legalindex.topics.access import indexes_open_to
from legalindex.topics.models import Index, Topic
from legalindex.topics.tree import tree_of


class OpenIndex(serializers.ModelSerializer):
    class Meta:
        model = Index
        fields = ["slug", "title", "description", "unit", "published"]


class FiledEntry(serializers.ModelSerializer):
    index = serializers.CharField(source="topic.index.slug")
    topic = serializers.CharField(source="topic.key")
    code = serializers.CharField(source="unit.code.key")
    article = serializers.CharField(source="unit.placement.key", allow_null=True)
    part = serializers.CharField(source="unit.part")
    recheck = serializers.BooleanField(source="unit.recheck", help_text="True while it waits to be checked again.")

    class Meta:
        model = IndexEntry
        fields = ["index", "topic", "code", "article", "part", "origin", "recheck", "filed_at"]


class TopicCount(serializers.Serializer):
    id = serializers.CharField(source="key")
    count = serializers.SerializerMethodField(help_text="The units under it and its subtopics, each counted once.")
    provisional = serializers.SerializerMethodField(help_text="How many of those the machine filed, unchecked.")

    def get_count(self, topic: Topic) -> int:
        return self.context["filings"].count(topic).total

    def get_provisional(self, topic: Topic) -> int:
        return self.context["filings"].count(topic).provisional


class CitingUnit(serializers.Serializer):
    code = serializers.CharField()
    article = serializers.CharField()
    part = serializers.CharField(required=False)


class CitedAmendment(serializers.Serializer):
    code = serializers.CharField(source="placement.code.key")
    article = serializers.CharField(source="placement.key")
    repealed = serializers.BooleanField()
    on = serializers.DateField(source="change.in_force_from")
    cited_by = serializers.SerializerMethodField()

    @extend_schema_field(CitingUnit(many=True))
    def get_cited_by(self, amendment: Amendment) -> list[dict[str, str | None]]:
        addresses = self.context["addresses"]
        return [addresses[pk] for pk in sorted(amendment.unit_ids) if pk in addresses]


class TopicChoice(serializers.Serializer):
    topic = serializers.CharField(required=False, trim_whitespace=False, help_text="A topic's id.")


class EntryFilter(TopicChoice):
    code = serializers.CharField(required=False, trim_whitespace=False)


class Indexes(OpenView):
    @extend_schema(tags=["indexes"])
    def get(self, request: Request) -> Page[OpenIndex]:
        """The indexes that you may read."""
        return self.paged(indexes_open_to(request.user).order_by(Alphabetical("title"), "pk"), OpenIndex)


class ReadingCall(IndexView):
    role = Role.VISITOR

    def topic(self, key: str) -> Topic:
        if (topic := tree_of(self.index).standing_for(key)) is None:
            raise Http404("There is no such topic.")
        return topic


class OneIndex(ReadingCall):
    @extend_schema(tags=["indexes"])
    def get(self, request: Request, slug: str) -> Ok[OpenIndex]:
        """An index's title, what it files, and whether it is published."""
        return Ok(OpenIndex(self.index))


class Entries(ReadingCall):
    def get(self, request: Request, slug: str, query: Valid[EntryFilter]) -> Page[FiledEntry]:
        """What is filed, newest first. A topic includes its subtopics."""
        entries = newest_entries(entries_in(request.user, self.index))
        if "topic" in query:
            entries = entries.filter(topic__in=subtree_ids(tree_of(self.index), self.topic(query["topic"])))
        if "code" in query:
            entries = entries.filter(unit__code__key=query["code"])
        return self.paged(entries, FiledEntry)


class Counts(ReadingCall):
    def get(self, request: Request, slug: str, query: Valid[TopicChoice]) -> Page[TopicCount]:
        """How much is filed under each top topic, or under each subtopic of one."""
        tree = tree_of(self.index)
        topic = self.topic(query["topic"]) if "topic" in query else None
        return self.paged(tree.children(topic), TopicCount, filings=Filings(request.user, tree))


class Amendments(IndexView):
    def get(self, request: Request, slug: str) -> Page[CitedAmendment]:
        """Changed and repealed articles, each with the articles that cite it and were filed before the change."""
        amendments = amendments_cited(self.user, self.index)
        addresses = addresses_of(self.index, [pk for amendment in amendments for pk in amendment.unit_ids])
        return self.paged(amendments, CitedAmendment, addresses=addresses)


urlpatterns = [
    path("api/indexes/", Indexes.as_view()),
    path("api/indexes/<slug:slug>/", OneIndex.as_view()),
    path("api/indexes/<slug:slug>/entries/", Entries.as_view()),
    path("api/indexes/<slug:slug>/counts/", Counts.as_view()),
    path("api/indexes/<slug:slug>/amendments/", Amendments.as_view()),
]
