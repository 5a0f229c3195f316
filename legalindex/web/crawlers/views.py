from html import escape

from django.http import Http404, HttpResponse
from django.urls import reverse

from legalindex.publishing.identity import FOOTER_PAGES, site_identity
from legalindex.publishing.sitemap import SECTIONS
from legalindex.web.access import Request, for_anyone
from legalindex.web.crawlers.metadata import site_address
from legalindex.web.visitors import SIGNING_IN

# Pages that are endless in number, or repeat others at great cost. Private ones need no line: they ask to sign in.
NOT_FOR_CRAWLERS = (
    *SIGNING_IN,
    *("/search/", "/api/", "/v1/", "/following/", "/*/follow/$", "/*/editions/?"),
    *("/indexes/*/compare/*?", "/*page=all", "/*?on=", "/*&on="),
)


@for_anyone
def robots(request: Request) -> HttpResponse:
    lines = ["User-agent: *", *(f"Disallow: {pattern}" for pattern in NOT_FOR_CRAWLERS)]
    lines += ["", f"Sitemap: {site_address(request)}{reverse('sitemap')}", ""]
    return HttpResponse("\n".join(lines), "text/plain; charset=utf-8")


@for_anyone
def sitemap_index(request: Request) -> HttpResponse:
    files = [
        reverse("sitemap-file", args=[name, number])
        for name, section in SECTIONS.items()
        for number in section.file_numbers()
    ]
    return _xml(request, "sitemapindex", "sitemap", [reverse("sitemap-of-pages"), *files])


@for_anyone
def sitemap_of_pages(request: Request) -> HttpResponse:
    identity = site_identity()
    notices = [reverse("footer-page", args=[name]) for name in FOOTER_PAGES if getattr(identity, name)]
    return _xml(request, "urlset", "url", [reverse("home"), reverse("library"), *notices])


@for_anyone
def sitemap_file(request: Request, section: str, file: int) -> HttpResponse:
    if section not in SECTIONS or not (addresses := SECTIONS[section].addresses_in(file)):
        raise Http404
    return _xml(request, "urlset", "url", addresses)


def _xml(request: Request, root: str, entry: str, paths: list[str]) -> HttpResponse:
    site = site_address(request)
    entries = "".join(f"<{entry}><loc>{escape(site + path)}</loc></{entry}>\n" for path in paths)
    opening = f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">'
    return HttpResponse(f"{opening}\n{entries}</{root}>\n", "application/xml")
