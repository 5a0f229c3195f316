from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

from legalindex.api.access import OpenView, Valid
from legalindex.api.responses import Ok
from legalindex.search.filters import read_filters
from legalindex.search.queries import MAX_RESULTS, WINDOW, Search


class SearchQuery(serializers.Serializer):
    q = serializers.CharField(
        allow_blank=True,
        default="",
        help_text='Words, "a phrase in quotes" or a citation. Only the first 300 characters count.',
    )
    code = serializers.CharField(allow_blank=True, trim_whitespace=False, default="")
    jurisdiction = serializers.CharField(allow_blank=True, default="")
    index = serializers.CharField(allow_blank=True, default="", help_text="An index's slug.")
    topic = serializers.CharField(allow_blank=True, default="", help_text="A topic's id; its subtopics count too.")
    page = serializers.IntegerField(min_value=1, max_value=MAX_RESULTS, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=WINDOW, default=50)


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


class SearchAnswer(serializers.Serializer):
    count = serializers.IntegerField(help_text="A lower bound where `more` is true.")
    more = serializers.BooleanField()
    next = serializers.CharField(allow_null=True)
    previous = serializers.CharField(allow_null=True)
    results = SearchResult(many=True)


class SearchArticles(OpenView):
    def get(self, request: Request, query: Valid[SearchQuery]) -> Ok[SearchAnswer]:
        """Articles in force, best first. The article that a citation names comes first of all."""
        typed, page, size = query.pop("q"), query.pop("page"), query.pop("page_size")
        search = Search(request.user, typed, read_filters(request.user, **query))
        results = search.results((page - 1) * size, size)
        address, count = request.build_absolute_uri(), len(results.matches)
        answer = {
            "count": count,
            "more": results.more,
            "next": replace_query_param(address, "page", page + 1) if results.more or page * size < count else None,
            "previous": replace_query_param(address, "page", page - 1) if page > 1 else None,
            "results": results.rows,
        }
        return Ok(SearchAnswer(answer))


urlpatterns = [path("api/search/", SearchArticles.as_view())]
