"""Template tags for the head of a page. They speak only to visitors, and so only of what is public."""

import json
import re
from itertools import chain
from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html
from django.utils.http import urlencode
from django.utils.safestring import mark_safe
from django.utils.text import Truncator

from legalindex.indexing.reading.comparison import jurisdiction_name
from legalindex.legislation.models import Code, Placement
from legalindex.legislation.reading import Editions
from legalindex.web.reader.asked import number_in

register = template.Library()
DESCRIPTION_LENGTH = 160
_ELI = re.compile(r"https?://[^\s/]+(/\S+)?/eli/\S+")


def site_address(request: HttpRequest) -> str:
    return settings.SITE_URL or f"{request.scheme}://{request.get_host()}"


@register.simple_tag(takes_context=True)
def canonical_address(context: template.Context) -> str:
    """The page's path with only the edition and the page number that it shows, however they were asked for."""
    request, editions, page = context["request"], context.get("editions"), context.get("page")
    query = {}
    if isinstance(editions, Editions) and not editions.is_current:
        query["edition"] = editions.shown.pk
    if (number := getattr(page, "number", None) or number_in(request, "page")) > 1:
        query["page"] = number
    match = request.resolver_match
    path = reverse(match.view_name, kwargs=match.kwargs) if match.url_name else request.path
    return site_address(request) + path + (f"?{urlencode(query)}" if query else "")


@register.simple_tag
def description(*texts: str) -> str:
    """From the first text that is not empty."""
    words = next((text[: 10 * DESCRIPTION_LENGTH].split() for text in texts if text.strip()), None)
    if not words:
        return ""
    return format_html('<meta name="description" content="{}">', Truncator(" ".join(words)).chars(DESCRIPTION_LENGTH))


@register.simple_tag(takes_context=True)
def legislation_data(
    context: template.Context, code: Code, editions: Editions, placement: Placement | None = None
) -> str:
    """schema.org's Legislation, for an act or one of its articles."""
    site = site_address(context["request"])
    edition_query = "" if editions.is_current else f"?edition={editions.shown.pk}"
    in_force = editions.is_current and not code.repealed
    data = _act(code, editions) | {"url": site + code.get_absolute_url() + edition_query}
    if placement:
        in_force = in_force and not placement.repealed
        data = {
            "@type": "Legislation",
            "name": str(placement),
            "url": site + reverse("article-page", args=[placement.article_id]) + edition_query,
            "isPartOf": data,
        }
    data |= {"legislationLegalForce": f"https://schema.org/{'InForce' if in_force else 'NotInForce'}"}
    # With no "<" left, nothing in a title can end the script element.
    text = json.dumps({"@context": "https://schema.org"} | data, ensure_ascii=False).replace("<", "\\u003c")
    return format_html('<script type="application/ld+json">{}</script>', mark_safe(text))


def _act(code: Code, editions: Editions) -> dict[str, Any]:
    eli = _eli_of(code)
    data = {
        "@type": "Legislation",
        "name": editions.shown.title,
        "alternateName": [alias for alias in code.aliases if alias != code.title],
        "inLanguage": code.language,
        "legislationIdentifier": eli or code.key,
        "sameAs": list(dict.fromkeys(filter(None, [eli, code.official_link]))),
        "description": code.summary,
        "legislationType": code.act_type,
        "legislationDate": code.act_date and code.act_date.isoformat(),
        "legislationPassedBy": code.authority and {"@type": "Organization", "name": code.authority},
        "legislationJurisdiction": code.jurisdiction and jurisdiction_name(code.jurisdiction),
        "legislationDateVersion": editions.shown.day and editions.shown.day.isoformat(),
    }
    return {name: value for name, value in data.items() if value}


def _eli_of(code: Code) -> str:
    """A European Legislation Identifier that a file, a source or an admin gave. None is ever guessed."""
    known = [code.key, code.official_link, *code.aliases, *chain(*code.retrievals.values_list("identifier", "address"))]
    return next(filter(_ELI.fullmatch, known), "")
