from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import IndexAdminView, SignedInView, Valid
from legalindex.api.responses import Ok, Page
from legalindex.importing.library import add_library_codes
from legalindex.legislation.access import codes_named, codes_open_to, editions_open_to
from legalindex.publishing.services import publish_codes, publish_edition, publish_in_index, publish_index


class Publication(serializers.Serializer):
    published = serializers.BooleanField(help_text="False withdraws it.")


class IndexPublication(Publication):
    with_codes = serializers.BooleanField(default=False, help_text="The same for all its codes.")


class CodeIds(serializers.Serializer):
    codes = serializers.ListField(child=serializers.CharField(trim_whitespace=False), max_length=10_000)


class CodePublication(Publication, CodeIds):
    pass


class CodesChanged(serializers.Serializer):
    changed = serializers.IntegerField()


class CodeInIndex(serializers.Serializer):
    code = serializers.CharField(source="code.key")
    published = serializers.BooleanField(source="code.published", help_text="Its text, on the whole site.")
    withheld = serializers.BooleanField(help_text="True if visitors do not see it in this index even so.")


class PublishIndex(IndexAdminView):
    def post(self, request: Request, slug: str, body: Valid[IndexPublication]) -> Ok[IndexPublication]:
        """Publish or withdraw an index."""
        publish_index(index=self.index, by=self.user, **body)
        return Ok(IndexPublication(body))


class PublishInIndex(IndexAdminView):
    def get(self, request: Request, slug: str) -> Page[CodeInIndex]:
        """The index's codes, and which of them visitors can see."""
        return self.paged(self.index.indexed_codes.select_related("code").order_by("pk"), CodeInIndex)

    def post(self, request: Request, slug: str, body: Valid[CodePublication]) -> Ok[CodesChanged]:
        """Publish or withdraw codes of this index. One that you do not manage is shown or hidden here only."""
        codes = codes_named(self.index.codes.all(), body.pop("codes"))
        return Ok(CodesChanged({"changed": publish_in_index(index=self.index, codes=codes, by=self.user, **body)}))


class AddCodes(IndexAdminView):
    def post(self, request: Request, slug: str, body: Valid[CodeIds]) -> Ok[CodesChanged]:
        """Add codes that are already in the library to an index."""
        return Ok(CodesChanged({"changed": add_library_codes(index=self.index, keys=body["codes"], by=self.user)}))


class PublishCodes(SignedInView):
    def post(self, request: Request, body: Valid[CodePublication]) -> Ok[CodesChanged]:
        """Publish or withdraw codes, all or none. For an admin of the site, or of the index that imported them."""
        codes = codes_named(codes_open_to(self.user), body["codes"])
        return Ok(CodesChanged({"changed": publish_codes(codes=codes, published=body["published"], by=self.user)}))


class EditionPublication(Publication):
    until_its_day = serializers.BooleanField(
        default=False, help_text="With published false: it becomes public on the day that it takes force."
    )


class PublishEdition(SignedInView):
    def post(self, request: Request, edition_id: int, body: Valid[EditionPublication]) -> Ok[Publication]:
        """Publish or withdraw an edition. While the one in force is withdrawn, its whole code is private."""
        publish_edition(edition=get_object_or_404(editions_open_to(self.user), pk=edition_id), by=self.user, **body)
        return Ok(Publication(body))


urlpatterns = [
    path("api/indexes/<slug:slug>/publish/", PublishIndex.as_view()),
    path("api/indexes/<slug:slug>/publish/codes/", PublishInIndex.as_view()),
    path("api/indexes/<slug:slug>/add-codes/", AddCodes.as_view()),
    path("api/publish/codes/", PublishCodes.as_view()),
    path("api/publish/editions/<int:edition_id>/", PublishEdition.as_view()),
]
