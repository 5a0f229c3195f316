"""An act's catalogue record. It is read with the code itself."""

from django.core.validators import URLValidator
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers
from rest_framework.request import Request

from legalindex.api.access import SignedInView, Valid
from legalindex.api.responses import Ok
from legalindex.api.texts import LibraryCode
from legalindex.importing.editions import edit_catalogue_record
from legalindex.legislation.access import codes_managed_by
from legalindex.legislation.details import LONGEST


def _text(name: str) -> serializers.CharField:
    return serializers.CharField(required=False, allow_blank=True, max_length=LONGEST[name])


class CatalogueRecord(serializers.Serializer):
    title, act_type, jurisdiction = _text("title"), _text("act_type"), _text("jurisdiction")
    authority, summary = _text("authority"), _text("summary")
    act_date = serializers.DateField(required=False, allow_null=True, help_text="The day on which the act was made.")
    official_link = serializers.URLField(
        required=False,
        allow_blank=True,
        max_length=LONGEST["official_link"],
        validators=[URLValidator(["http", "https"])],
    )


class Catalogue(SignedInView):
    def patch(self, request: Request, key: str, body: Valid[CatalogueRecord]) -> Ok[LibraryCode]:
        """Edit the catalogue record of a code that you manage. An empty title means that of the edition in force."""
        code = get_object_or_404(codes_managed_by(self.user), key=key)
        edit_catalogue_record(code=code, by=self.user, **body)
        return Ok(LibraryCode(code))


urlpatterns = [path("api/catalogue/<path:key>/", Catalogue.as_view())]
