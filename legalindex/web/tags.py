"""Template tags and filters that every template has without loading them."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.formats import get_format

from legalindex.accounts.models import Role, site_role
from legalindex.importing.fetching.models import Retrieval
from legalindex.indexing.filing.state import current_topics
from legalindex.indexing.models import Decision
from legalindex.indexing.queue.shortlists import SHOWN, Offer, offers
from legalindex.indexing.reading.comparison import jurisdiction_name
from legalindex.judgments.models import CourtDecision
from legalindex.judgments.queries import rulings_on
from legalindex.legislation.models import Code, Placement
from legalindex.publishing.identity import FOOTER_PAGES, as_html, as_plain_text, site_identity
from legalindex.publishing.models import SiteIdentity
from legalindex.topics.models import Topic
from legalindex.topics.tree import Tree
from legalindex.web.languages import language_in_words
from legalindex.web.navigation import Menu, links_in

register = template.Library()
register.filter(jurisdiction_name)
register.filter(language_in_words)
register.filter("markdown", as_html)
register.filter("plain_text", as_plain_text)
register.simple_tag(site_identity)


@register.filter
def footer_pages(identity: SiteIdentity) -> list[tuple[str, str]]:
    """The address and title of each that has a text."""
    pages = [(name, title) for name, title in FOOTER_PAGES.items() if getattr(identity, name)]
    return [(reverse("footer-page", args=[name]), str(title)) for name, title in pages]


@register.simple_tag(takes_context=True)
def menu(context: template.Context, name: str) -> list[dict[str, Any]]:
    """The links of a menu that this viewer may follow. The one whose address is closest to the page's is current."""
    request = context["request"]
    if name in (Menu.INDEX, Menu.REVIEW, Menu.MANAGE):
        role, arguments = request.role, [request.index.slug]
    else:
        role, arguments = site_role(request.user), []
    entries = [
        {"label": link.label, "summary": link.summary, "url": url}
        for link in links_in(Menu(name))
        if role >= link.role
        and (
            request.path.startswith(url := reverse(link.view, args=arguments)) or not link.shown or link.shown(request)
        )
    ]
    inside = [entry for entry in entries if request.path.startswith(str(entry["url"]))]
    if inside:
        max(inside, key=lambda entry: len(str(entry["url"])))["current"] = "page"
    return entries


@register.filter
def at_least(role: int, name: str) -> bool:
    """`request.role|at_least:"expert"`"""
    return (role or 0) >= Role[name.upper()]


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else f"{decimals(100 * share, digits)}%"


@register.filter
def decimals(number: float | None, digits: int = 1) -> str:
    """For people to read, with their language's decimal sign. A number without this filter always has a point."""
    return "–" if number is None else f"{number:.{digits}f}".replace(".", get_format("WRITTEN_DECIMAL_SEPARATOR"))


@register.filter
def signed(number: float, digits: int = 1) -> str:
    """A number with its plus or minus sign."""
    return ("−" if round(number, digits) < 0 else "+") + decimals(abs(number), digits)


@register.simple_tag
def topic_path(tree: Tree, topic: Topic) -> str:
    return tree.path(topic)


@register.simple_tag
def topic_branch(tree: Tree, topic: Topic) -> str:
    """The path without the topic itself."""
    return " › ".join(map(str, tree.ancestors(topic)))


@register.simple_tag(takes_context=True)
def judgments_on(context: template.Context, placement: Placement) -> list[CourtDecision]:
    return list(rulings_on(placement.article_id, context["request"].user)[:200])


@register.simple_tag
def retrieval_of(code: Code) -> Retrieval | None:
    return code.retrievals.order_by("pk").last()


@register.filter
def topics_in(decision: Decision, tree: Tree) -> list[Topic]:
    """Merges are followed. A retired topic stays, or the decision would read as "no topic"."""
    return list(dict.fromkeys((current_topics(tree, [pk]) or [tree.by_id[pk]])[0] for pk in decision.topics))


@register.filter
def offers_in(decision: Decision, tree: Tree) -> list[Offer]:
    return offers(tree, decision.shortlist)[:SHOWN]
