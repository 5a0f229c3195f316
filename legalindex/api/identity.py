from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request

from legalindex.accounts.models import Role
from legalindex.api.access import OpenView, SiteView, Valid
from legalindex.api.responses import NoContent, Ok
from legalindex.publishing.identity import FOOTER_PAGES, MAX_TEXT_LENGTH, change_identity, set_logo, site_identity
from legalindex.publishing.logo import redrawn_as_png
from legalindex.publishing.models import SiteIdentity


class Identity(serializers.ModelSerializer):
    logo = serializers.SerializerMethodField(help_text="The logo's address on this site.")

    class Meta:
        model = SiteIdentity
        fields = ["name", "logo", "accent", "introduction", *FOOTER_PAGES]
        extra_kwargs = {name: {"max_length": MAX_TEXT_LENGTH} for name in ("introduction", *FOOTER_PAGES)}

    def get_logo(self, identity: SiteIdentity) -> str | None:
        return f"{reverse('logo')}?v={identity.logo_digest}" if identity.logo_digest else None


class LogoFile(serializers.Serializer):
    file = serializers.FileField(help_text="A PNG, JPEG, WebP or GIF picture of at most 5 MB.")


@extend_schema(tags=["site"])
class Site(OpenView):
    writing_role = Role.ADMIN

    def get(self, request: Request) -> Ok[Identity]:
        """The site's name, logo and colour, and its introduction and footer pages in Markdown."""
        return Ok(Identity(site_identity()))

    def patch(self, request: Request, body: Valid[Identity]) -> Ok[Identity]:
        """Change them. An empty text removes a footer page, and a colour that is too pale is refused."""
        change_identity(by=self.user, **body)
        return self.get(request)


@extend_schema(tags=["site"])
class Logo(SiteView):
    parser_classes = [MultiPartParser]

    def put(self, request: Request, body: Valid[LogoFile]) -> Ok[Identity]:
        """Set the logo."""
        set_logo(png=redrawn_as_png(body["file"]), by=self.user)
        return Ok(Identity(site_identity()))

    def delete(self, request: Request) -> NoContent:
        """Remove the logo."""
        set_logo(png=b"", by=self.user)
        return NoContent()


urlpatterns = [path("api/site/", Site.as_view()), path("api/site/logo/", Logo.as_view())]
