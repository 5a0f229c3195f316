from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from legalindex.api.access import IndexView, OpenView, Valid
from legalindex.api.responses import Ok
from legalindex.api.review_types import UnitAddress, key_field, units_at
from legalindex.indexing.filing.adding import add_topic
from legalindex.indexing.queue.next_unit import MOST_UNITS
from legalindex.search.filters import read_filters
from legalindex.search.queries import MAX_PAGE_SIZE, MAX_RESULTS, Search


class SearchQuery(serializers.Serializer):
    q = serializers.CharField(
        allow_blank=True,
        default="",
        help_text='A question, words, "a phrase in quotes" or a citation. Only the first 300 characters count.',
    )
    code = serializers.CharField(allow_blank=True, trim_whitespace=False, default="")
    jurisdiction = serializers.CharField(allow_blank=True, default="")
    index = serializers.CharField(allow_blank=True, default="", help_text="An index's slug.")
    topic = serializers.CharField(allow_blank=True, default="", help_text="A topic's id; its subtopics count too.")
    on = serializers.DateField(default=None, help_text="With `code`: search its text as it stood on this day.")
    page = serializers.IntegerField(min_value=1, max_value=MAX_RESULTS, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=MAX_PAGE_SIZE, default=50)


class SearchResult(serializers.Serializer):
    code = serializers.CharField(source="placement.code.key")
    article = serializers.CharField(source="placement.key")
    id = serializers.IntegerField(source="placement.article_id", help_text="Holds when the article is renumbered.")
    code_title = serializers.CharField(source="placement.code.title")
    number = serializers.CharField(source="placement.number")
    heading = serializers.CharField(source="placement.wording.heading")
    excerpt = serializers.CharField(source="excerpt.text")
    marks = serializers.ListField(
        source="excerpt.marks",
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="The start and end of each match in the excerpt.",
    )
    has_all_words = serializers.BooleanField()


class SearchTopic(serializers.Serializer):
    index = serializers.CharField(source="topic.index.slug")
    id = serializers.CharField(source="topic.key")
    label = serializers.CharField(source="topic")  # type: ignore[assignment]


class SearchAnswer(serializers.Serializer):
    count = serializers.IntegerField()
    more = serializers.BooleanField(help_text="Always false, since `count` is exact.")
    topics = SearchTopic(many=True, help_text="Those that the query is likely to be about, the likeliest first.")
    corrections = serializers.DictField(
        child=serializers.CharField(), help_text="For each typed word that no text has, the word searched for instead."
    )
    next = serializers.CharField(allow_null=True)
    previous = serializers.CharField(allow_null=True)
    results = SearchResult(many=True)


class ShownUnit(UnitAddress):
    revision = serializers.CharField(required=False, help_text="With it, a unit that has changed since is refused.")


class NewAddition(serializers.Serializer):
    token = serializers.UUIDField(help_text="Yours to choose. It also names the batch for an undo.")
    topic = key_field()
    units = serializers.ListField(child=ShownUnit(), min_length=1, max_length=MOST_UNITS)


class AddedUnits(serializers.Serializer):
    filed = serializers.IntegerField(help_text="Without those that had the topic already.")
    in_double_review = serializers.IntegerField()


class Additions(IndexView):
    def post(self, request: Request, slug: str, body: Valid[NewAddition]) -> Ok[AddedUnits]:
        """Add one topic to several units, such as the results of a search. They keep their other topics."""
        units = units_at(self.index, body["units"])
        seen = {unit.pk: row.get("revision") for unit, row in zip(units, body["units"], strict=True)}
        added = add_topic(index=self.index, key=body["topic"], seen=seen, expert=self.user, token=body["token"])
        filed = sum(decision.binding for decision in added.decisions)
        return Ok(AddedUnits({"filed": filed, "in_double_review": len(added.decisions) - filed}))


class SearchArticles(OpenView):
    def get(self, request: Request, query: Valid[SearchQuery]) -> Ok[SearchAnswer]:
        """Articles in force, best first. The article that a citation names comes first of all."""
        typed, page, size = query.pop("q"), query.pop("page"), query.pop("page_size")
        search = Search(request.user, typed, read_filters(request.user, **query))
        results = search.results((page - 1) * size, size)
        address, count = request.build_absolute_uri(), results.count
        answer = {
            "count": count,
            "more": False,
            "topics": search.topics,
            "corrections": search.corrections,
            "next": replace_query_param(address, "page", page + 1) if page * size < count else None,
            "previous": replace_query_param(address, "page", page - 1) if page > 1 else None,
            "results": results.rows,
        }
        return Ok(SearchAnswer(answer))


urlpatterns = [
    path("api/search/", SearchArticles.as_view()),
    path("api/indexes/<slug:slug>/additions/", Additions.as_view()),
]
