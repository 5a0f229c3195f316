"""Links between articles, experts' corrections of them, codes' other names, and the acts that the library lacks."""

from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import OpenView, SignedInView, SiteView, Valid
from legalindex.api.responses import Created, NoContent, Page
from legalindex.legislation.access import codes_open_to
from legalindex.legislation.models import Alias, Code, LinkCorrection, Placement
from legalindex.legislation.queries import placements_in_force
from legalindex.legislation.references import corrections, queries, standing
from legalindex.legislation.references.access import code_named, codes_corrected_by


class CitedCode(serializers.Serializer):
    code = serializers.CharField(help_text="The code's id.")


class CitedArticle(CitedCode):
    article = serializers.CharField(help_text="The article's id.")


class CitedCodeOrArticle(CitedCode):
    article = serializers.CharField(required=False, help_text="Without it, whatever cites any part of the code.")


class ArticleLink(serializers.Serializer):
    start = serializers.IntegerField()
    end = serializers.IntegerField()
    text = serializers.CharField()
    target_code = serializers.CharField(source="code_key", help_text="Empty if the act is not in the library.")
    target_article = serializers.CharField(source="article_key", help_text="The article's id.")
    target_number = serializers.CharField(source="number")
    paragraph = serializers.CharField()
    anchor = serializers.CharField(help_text='The deepest point cited, such as "2-b-ii".')
    division = serializers.CharField(help_text='Such as "chapter 4", where no article is cited.')
    address = serializers.CharField(help_text="The official site, for an act that is not in the library.")


class CitingArticle(serializers.Serializer):
    code = serializers.CharField(source="code.key")
    article = serializers.CharField(source="key")
    number = serializers.CharField()
    heading = serializers.CharField(source="wording.heading")
    repealed = serializers.BooleanField(source="is_repealed", help_text="Whether it, or its whole act, is repealed.")


class NewLinkCorrection(CitedArticle):
    words = serializers.CharField(max_length=corrections.LONGEST_WORDS, trim_whitespace=False)
    start = serializers.IntegerField(
        required=False, min_value=0, max_value=10**9, help_text="Needed if the article has the words more than once."
    )
    target_code = serializers.CharField(allow_null=True, help_text="An id, title or alias; null for no link.")
    target_number = serializers.CharField(max_length=50, default="", allow_blank=True)
    paragraph = serializers.CharField(max_length=20, default="", allow_blank=True)


class SavedLinkCorrection(serializers.ModelSerializer):
    class Meta:
        model = LinkCorrection
        fields = ["id", "words", "created_at"]


class StandingCorrection(serializers.Serializer):
    id = serializers.IntegerField(source="correction.pk")
    words = serializers.CharField(source="correction.words")
    created_at = serializers.DateTimeField(source="correction.created_at")
    code = serializers.CharField(source="placement.code.key")
    article = serializers.CharField(source="placement.key")
    state = serializers.CharField(help_text='"applied", or why it is lost: "words_gone" or "target_gone".')


class NewAlias(CitedCode):
    name = serializers.CharField(max_length=corrections.LONGEST_ALIAS)


class SavedAlias(serializers.ModelSerializer):
    class Meta:
        model = Alias
        fields = ["id", "name", "created_at"]


class MissingActChoice(serializers.Serializer):
    act = serializers.CharField(trim_whitespace=False, help_text="Its id in the list of missing acts.")


class MissingAct(serializers.Serializer):
    id = serializers.CharField(source="key")
    name = serializers.CharField()
    citations = serializers.IntegerField()
    codes = serializers.IntegerField(help_text="How many codes cite it.")
    address = serializers.CharField(help_text="The official site, where the citation determines it.")


def _placement(given: dict[str, Any], among: QuerySet[Code]) -> Placement:
    return get_object_or_404(placements_in_force(among), code__key=given["code"], key=given["article"])


class Links(OpenView):
    @extend_schema(operation_id="references_list")
    def get(self, request: Request, query: Valid[CitedArticle]) -> Page[ArticleLink]:
        """The citations in an article, in reading order, each with its target if it has one."""
        among = codes_open_to(request.user)
        wording = _placement(query, among).wording
        links = queries.links_in([wording.pk], among=among, unlinked=True).get(wording.pk, [])
        return self.paged([asdict(link) | {"text": wording.text[link.start : link.end]} for link in links], ArticleLink)


class CitedBy(OpenView):
    def get(self, request: Request, query: Valid[CitedCodeOrArticle]) -> Page[CitingArticle]:
        """The articles in force that cite an article or a code."""
        among = codes_open_to(request.user)
        if "article" in query:
            citing = queries.citing([_placement(query, among).article_id], among=among)
        else:
            citing = queries.citing_code(get_object_or_404(among, key=query["code"]), among=among)
        return self.paged(citing, CitingArticle)


class ExpertCall(SignedInView):
    """For experts. A user may be an expert for some codes only, so each handler looks among `codes`."""

    @property
    def codes(self) -> QuerySet[Code]:
        return codes_corrected_by(self.user)


class Corrections(ExpertCall):
    def get(self, request: Request, query: Valid[CitedArticle]) -> Page[StandingCorrection]:
        """Experts' corrections of an article's links."""
        placement = _placement(query, self.codes)
        return self.paged(standing.standings_in(placement), StandingCorrection)

    def post(self, request: Request, body: Valid[NewLinkCorrection]) -> Created[SavedLinkCorrection]:
        """Link some words of an article, or unlink them. For experts; it outlasts a reimport."""
        correction = corrections.correct_link(
            placement=_placement(body, self.codes),
            words=body["words"],
            start=body.get("start"),
            target=code_named(body["target_code"], self.user) if body["target_code"] else None,
            number=body["target_number"],
            paragraph=body["paragraph"],
            by=self.user,
        )
        return Created(SavedLinkCorrection(correction))


class LostCorrections(ExpertCall):
    def get(self, request: Request) -> Page[StandingCorrection]:
        """The corrections that no longer hold, since their words or their target are gone."""
        return self.paged(standing.lost_corrections(self.codes), StandingCorrection)


class OneCorrection(ExpertCall):
    def delete(self, request: Request, correction_id: int) -> NoContent:
        """Withdraw a correction."""
        correction = get_object_or_404(LinkCorrection, pk=correction_id, code_key__in=self.codes.values("key"))
        corrections.withdraw_correction(correction=correction, by=self.user)
        return NoContent()


class Aliases(ExpertCall):
    def get(self, request: Request, query: Valid[CitedCode]) -> Page[SavedAlias]:
        """The other names that experts gave a code."""
        code = get_object_or_404(self.codes, key=query["code"])
        return self.paged(corrections.aliases_of(code), SavedAlias)

    def post(self, request: Request, body: Valid[NewAlias]) -> Created[SavedAlias]:
        """Give a code another name. For experts; citations that use it are linked when the call returns."""
        code = get_object_or_404(self.codes, key=body["code"])
        return Created(SavedAlias(corrections.add_alias(code=code, name=body["name"], by=self.user)))


class OneAlias(ExpertCall):
    def delete(self, request: Request, alias_id: int) -> NoContent:
        """Remove such a name."""
        alias = get_object_or_404(Alias, pk=alias_id, code_key__in=self.codes.values("key"))
        corrections.remove_alias(alias=alias, by=self.user)
        return NoContent()


class Missing(SiteView):
    def get(self, request: Request) -> Page[MissingAct]:
        """The acts that are cited but could not be linked, most cited first."""
        return self.paged(queries.missing_acts(), MissingAct, queries.describe_missing)


class CitingMissing(SiteView):
    def get(self, request: Request, query: Valid[MissingActChoice]) -> Page[CitingArticle]:
        """The articles in force that cite a missing act."""
        return self.paged(queries.citing_missing(query["act"]), CitingArticle)


urlpatterns = [
    path("api/references/", Links.as_view()),
    path("api/references/cited-by/", CitedBy.as_view()),
    path("api/references/corrections/", Corrections.as_view()),
    path("api/references/corrections/lost/", LostCorrections.as_view()),
    path("api/references/corrections/<int:correction_id>/", OneCorrection.as_view()),
    path("api/references/aliases/", Aliases.as_view()),
    path("api/references/aliases/<int:alias_id>/", OneAlias.as_view()),
    path("api/references/missing-acts/", Missing.as_view()),
    path("api/references/missing-acts/cited-by/", CitingMissing.as_view()),
]
