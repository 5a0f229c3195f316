"""The parts of an index's "Manage" page."""

from typing import Any

from django import template
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from legalindex.web.home.agenda import Task, agendas_of
from legalindex.web.navigation import Menu, links_in

register = template.Library()

# In the order in which an index is built. Pages that are not named come under the last heading.
SECTIONS = [
    (_("Topics"), ["import-topics", "tree", "tree-health"]),
    (
        _("Legislation"),
        ["import-codes", "fetch-to-index", "add-codes", "import-filings", "index-add-judgments", "index-imports"],
    ),
    (_("The team"), ["members", "progress", "review-settings"]),
    (_("Suggestions"), ["learning", "support", "evaluations", "simulations"]),
]
REST = _("Publishing and settings")


@register.simple_tag(takes_context=True)
def manage_sections(context: template.Context) -> list[tuple[Any, list[dict[str, Any]]]]:
    slug = context["request"].index.slug
    cards = {
        link.view: {"label": link.label, "summary": link.summary, "url": reverse(link.view, args=[slug])}
        for link in links_in(Menu.MANAGE)
    }
    sections = [(title, [cards.pop(view) for view in views]) for title, views in SECTIONS]
    return [*sections, (REST, list(cards.values()))]


@register.simple_tag(takes_context=True)
def manage_tasks(context: template.Context) -> list[Task]:
    request = context["request"]
    return agendas_of(request.user, request.index)[request.index.pk].tasks
