from django.shortcuts import get_object_or_404
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.administration.indexes import change_settings, delete_index, start_index
from legalindex.api.access import IndexAdminView, SiteView, Valid
from legalindex.api.responses import Created, NoContent, Ok
from legalindex.topics.models import Index


class NewIndex(serializers.ModelSerializer):
    semantic = serializers.BooleanField(
        write_only=True,
        allow_null=True,
        default=None,
        help_text="Compare meaning as well as words, which downloads a model once. Left out, it follows the site.",
    )

    class Meta:
        model = Index
        fields = ["slug", "title", "description", "unit", "semantic"]
        extra_kwargs = {"slug": {"required": False}}


class IndexSettings(serializers.ModelSerializer):
    class Meta:
        model = Index
        fields = ["title", "description", "unit", "leaves_only", "open_suggestions"]


class IndexDeletion(serializers.Serializer):
    confirm = serializers.BooleanField(help_text="Must be true, since this cannot be undone.")

    def validate_confirm(self, confirmed: bool) -> bool:
        if not confirmed:
            raise serializers.ValidationError("Send true to delete the index.")
        return confirmed


class StartIndex(SiteView):
    @extend_schema(tags=["indexes"])
    def post(self, request: Request, body: Valid[NewIndex]) -> Created[NewIndex]:
        """Make an empty, private index."""
        return Created(NewIndex(start_index(by=self.user, **body)))


class DeleteIndex(SiteView):
    @extend_schema(request=IndexDeletion, tags=["indexes"])
    def post(self, request: Request, slug: str) -> NoContent:
        """Delete an index that holds no decision. Its codes and judgments stay in the library."""
        index = get_object_or_404(Index, slug=slug)
        self.valid(IndexDeletion)
        delete_index(index=index, by=self.user)
        return NoContent()


class Settings(IndexAdminView):
    def get(self, request: Request, slug: str) -> Ok[IndexSettings]:
        """The title, and how filing works."""
        return Ok(IndexSettings(self.index))

    def patch(self, request: Request, slug: str, body: Valid[IndexSettings]) -> Ok[IndexSettings]:
        """Change them. `unit` can change only while the index has no legislation."""
        change_settings(index=self.index, by=self.user, **body)
        return self.get(request, slug)


urlpatterns = [
    path("api/new-index/", StartIndex.as_view()),
    path("api/delete-index/<slug:slug>/", DeleteIndex.as_view()),
    path("api/indexes/<slug:slug>/settings/", Settings.as_view()),
]
