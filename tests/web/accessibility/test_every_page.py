"""No page breaks WCAG 2.2 AA as axe-core tests it, is wider than a phone, logs an error or calls another host."""

from pathlib import Path

import lxml.html
import pytest
from django.conf import settings
from django.db import transaction
from django.test import Client

from legalindex.accounts.models import Role
from legalindex.topics.services import create_index
from tests.addresses import fill, routes
from tests.library import make_user
from tests.web.accessibility.busy_site import fill_site

TEMPLATES = Path(settings.TEMPLATES[0]["DIRS"][0])
# What answers only a form, a key or a fault, which test_states.py opens; and messages and a download.
ELSEWHERE = {
    *("mail/base.html", "mail/confirm.html", "mail/digest.html", "changes/leave.html", "downloads/large.html"),
    *("403_csrf.html", "500.html", "people/forgotten.html", "people/link.html", "desk/_found.html"),
    *("reader/_preview.html", "reader/_subtopics.html", "exports/subject_index_file.html"),
}


def parts_of(elements, root):
    """Each kind of element, with what it is nested in."""
    paths = {}
    for element in (element for top in elements for element in top.iter()):
        paths[element] = f"{paths.get(element.getparent(), root)} {element.tag}.{element.get('class')}"
    return set(paths.values())


@pytest.fixture
def tour(inspector, page_of, client_of):
    """Inspects each address as each person. To save time, a page is opened again only if it has a new part."""
    seen = set()

    def visit(addresses, people, locale):
        templates = set()
        for person in people:
            client, page = client_of(person) if person else Client(), inspector.watch(page_of(person, locale=locale))
            for address in addresses:
                with transaction.atomic():
                    answer = client.get(address)
                    content = answer.getvalue()
                    transaction.set_rollback(True)
                if b"<main" not in content:
                    continue
                templates |= {template.name for template in answer.templates}
                body = lxml.html.fromstring(content).body
                frame = parts_of(body.xpath("*[not(descendant-or-self::main)]"), "frame")
                parts = frame | parts_of(body.iter("main"), answer.templates[0].name)
                if not parts <= seen:
                    page.goto(address)
                    who = person.get_role_display() if person else "a visitor"
                    inspector.inspect(page, f"as {who}", frame_is_known=frame <= seen)
                    seen.update(parts)
        return templates

    return visit


def everywhere(words):
    return [fill(route, words) for route, _ in routes() if not route.startswith(("v1/", "api/")) or route == "api/"]


def test_every_page_empty_and_filled(sources, tour, inspector, admin, expert):
    people = [admin, expert, make_user(Role.READER), None]
    # English words are the shortest, so the other languages are the harder test of a page's width.
    tour(["/"], people, "it")
    create_index(slug="empty", title="Empty")
    templates = tour(everywhere({"slug": "empty"}), people, "it")
    words, further = fill_site(admin, expert, sources)
    templates |= tour([*everywhere(words), *further], people, "nl")

    assert inspector.faults == []
    written = {str(path.relative_to(TEMPLATES)) for path in TEMPLATES.rglob("*.html")}
    assert written - templates == ELSEWHERE, "give each new template something to show in busy_site.py"
