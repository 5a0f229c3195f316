"""Reading codes, their editions and their articles."""

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import OpenView, Valid
from legalindex.api.entries import FiledEntry
from legalindex.api.responses import Ok, Page
from legalindex.collation import by_title
from legalindex.indexing.reading.counts import newest_entries
from legalindex.indexing.reading.visibility import entries_open_to
from legalindex.legislation.access import codes_open_to, codes_shown_in
from legalindex.legislation.models import Code, Edition, Placement
from legalindex.legislation.paragraphs import paragraphs_of
from legalindex.legislation.queries import placements_in, with_record
from legalindex.legislation.reading import editions_of, read_article, read_editions
from legalindex.legislation.references.queries import citing, links_in
from legalindex.search.names import codes_titled
from legalindex.topics.access import indexes_open_to


class LibraryCode(serializers.ModelSerializer):
    id = serializers.CharField(source="key")

    class Meta:
        model = Code
        fields = [
            "id",
            "title",
            "language",
            "jurisdiction",
            "aliases",
            "act_type",
            "authority",
            "act_date",
            "official_link",
            "summary",
            "published",
            "edition",
            "repealed",
            "repealed_on",
        ]


class CodeEdition(serializers.ModelSerializer):
    day = serializers.DateField(allow_null=True, help_text="From when it applies; null where that is unknown.")

    class Meta:
        model = Edition
        fields = ["id", "title", "day", "in_force_from", "dated", "published"]


class CodeWithEditions(LibraryCode):
    editions = CodeEdition(many=True, source="open_editions", help_text="Oldest first; `edition` is today's.")

    class Meta(LibraryCode.Meta):
        fields = [*LibraryCode.Meta.fields, "editions"]


class ArticleName(serializers.ModelSerializer):
    id = serializers.IntegerField(source="article_id", help_text="Holds when the article is renumbered.")
    code = serializers.CharField(source="code.key")
    article = serializers.CharField(source="key")
    heading = serializers.CharField(source="wording.heading")

    class Meta:
        model = Placement
        fields = ["id", "code", "article", "kind", "number", "heading"]


class ArticleText(ArticleName):
    path = serializers.ListField(child=serializers.CharField())
    text = serializers.CharField(source="wording.text")

    class Meta(ArticleName.Meta):
        fields = [*ArticleName.Meta.fields, "edition", "current", "repealed", "path", "text"]


class ParagraphSpan(serializers.Serializer):
    address = serializers.CharField(help_text='Such as "2-a". On the article\'s page it is the fragment "#p2-a".')
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    depth = serializers.IntegerField()


class LinkSpan(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    code = serializers.CharField(source="code_key")
    article = serializers.CharField(source="article_key")
    paragraph = serializers.CharField()
    anchor = serializers.CharField(help_text='The deepest point cited, such as "2-b-ii".')
    division = serializers.CharField(help_text='Such as "chapter 4", where no article is cited.')
    address = serializers.CharField(help_text="The official site, for an act that is not here.")


class ArticleInFull(ArticleText):
    paragraphs = ParagraphSpan(many=True)
    links = LinkSpan(many=True)
    entries = FiledEntry(many=True)

    class Meta(ArticleText.Meta):
        fields = [*ArticleText.Meta.fields, "paragraphs", "links", "entries"]


class CodeFilter(serializers.Serializer):
    title = serializers.CharField(required=False, max_length=300, help_text="Words in the title, aliases or id.")
    jurisdiction = serializers.CharField(required=False)
    type = serializers.CharField(required=False)
    authority = serializers.CharField(required=False)
    year = serializers.IntegerField(required=False, help_text="The year in which the act was made.")
    index = serializers.CharField(required=False, help_text="An index's slug.")


class EditionChoice(serializers.Serializer):
    edition = serializers.CharField(default="", help_text="An edition's id. Without it, the one in force today.")
    on = serializers.DateField(default=None, help_text="The text as it stood on this day; 404 if there is none.")


class ArticleFilter(EditionChoice):
    code = serializers.CharField(trim_whitespace=False)
    article = serializers.CharField(trim_whitespace=False, required=False, help_text="Only the one with this id.")


class Codes(OpenView):
    def get(self, request: Request, query: Valid[CodeFilter]) -> Page[LibraryCode]:
        """The codes that you may read, by title."""
        codes = by_title(codes_open_to(request.user))
        if "index" in query:
            index = get_object_or_404(indexes_open_to(request.user), slug=query["index"])
            codes = by_title(codes_shown_in(request.user, index))
        codes = with_record(codes, query)
        if "title" in query:
            codes = codes.filter(pk__in=codes_titled(codes, query["title"]))
        return self.paged(codes, LibraryCode)


class OneCode(OpenView):
    def get(self, request: Request, key: str) -> Ok[CodeWithEditions]:
        """A code and its editions."""
        code = get_object_or_404(codes_open_to(request.user), key=key)
        vars(code)["open_editions"] = editions_of(request.user, code)
        return Ok(CodeWithEditions(code))


class Articles(OpenView):
    def get(self, request: Request, query: Valid[ArticleFilter]) -> Page[ArticleText]:
        """An edition's provisions in reading order."""
        code = get_object_or_404(codes_open_to(request.user), key=query["code"])
        if (editions := read_editions(request.user, code, query["edition"], query["on"])) is None:
            raise Http404("There is no such edition.")
        placements = placements_in(editions.shown.pk).select_related("code")
        if "article" in query:
            placements = placements.filter(key=query["article"])
        return self.paged(placements, ArticleText)


class ArticleCall(OpenView):
    def placement(self, article_id: int) -> Placement:
        asked = self.valid(EditionChoice)
        reading = read_article(self.request.user, article_id, asked["edition"], asked["on"])
        if reading is None:
            raise Http404("There is no such article.")
        return reading.placement


class OneArticle(ArticleCall):
    @extend_schema(parameters=[EditionChoice])
    def get(self, request: Request, article_id: int) -> Ok[ArticleInFull]:
        """An article with its paragraphs, links and topics. A repealed one is given as it last stood."""
        placement = self.placement(article_id)
        links = links_in([placement.wording_id], among=codes_open_to(request.user))
        vars(placement).update(
            paragraphs=paragraphs_of(placement.wording.text),
            links=links.get(placement.wording_id, []),
            entries=newest_entries(entries_open_to(request.user).filter(unit__placement=placement)),
        )
        return Ok(ArticleInFull(placement))


class CitingArticleName(ArticleName):
    repealed = serializers.BooleanField(
        source="is_repealed", help_text="Whether it, or its whole act, has been repealed."
    )

    class Meta(ArticleName.Meta):
        fields = [*ArticleName.Meta.fields, "repealed"]


class CitedBy(ArticleCall):
    def get(self, request: Request, article_id: int) -> Page[CitingArticleName]:
        """The articles in force that cite this one."""
        article = self.placement(article_id).article_id
        return self.paged(citing([article], among=codes_open_to(request.user)), CitingArticleName)


urlpatterns = [
    path("api/codes/", Codes.as_view()),
    path("api/codes/<path:key>/", OneCode.as_view()),
    path("api/articles/", Articles.as_view()),
    path("api/articles/<int:article_id>/", OneArticle.as_view()),
    path("api/articles/<int:article_id>/cited-by/", CitedBy.as_view()),
]
