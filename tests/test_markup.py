"""Markup that users write stays text on every page, and no page relies on what the content policy forbids."""

import csv
import io

import lxml.html
from django.db import transaction

from legalindex.accounts.models import Role
from legalindex.accounts.services import add_user, issue_token
from legalindex.formats.codes import read_codes
from legalindex.legislation.models import Code
from legalindex.topics.services import update_index
from legalindex.workflows.imports import import_codes
from tests.addresses import fill, routes
from tests.library import TOPICS, article, code, decide, jsonl, make_index, run_jobs, unit

MARKUP = "\"'><planted planted=1>{{ 7 }}"
WORDS = {"slug": "environment", "codes": "rivers", "articles": "art-1", "topics": "water"}


def test_markup_stays_text(db, client_of):
    admin = add_user(name="admin", role=Role.ADMIN, full_name=MARKUP)
    issue_token(user=admin, name=MARKUP)
    topics = io.StringIO()
    header, *rows = csv.reader(TOPICS.splitlines())
    csv.writer(topics).writerows(
        [header, *([key, parent, label + MARKUP, note + MARKUP] for key, parent, label, note in rows)]
    )
    index = make_index(topics=topics.getvalue(), codes=())
    update_index(index=index, title=MARKUP, description=MARKUP, published=True)
    articles = [
        article(
            number, f"1. A river {MARKUP} under Article 1.\n2. {MARKUP}", ["water"] * (number > 2), MARKUP, [MARKUP]
        )
        for number in range(1, 6)
    ]
    act = code("rivers", articles, MARKUP, aliases=[MARKUP], jurisdiction=MARKUP)
    import_codes(codes=read_codes(jsonl(act), MARKUP), file_name=MARKUP, index=index, by=admin)
    Code.objects.update(published=True)
    decide(unit(index, "rivers", 1), admin, "water")
    assert not run_jobs()
    client, shown = client_of(admin), 0

    for route, _ in routes():
        for query in [{}, {"q": "river"}, {"q": MARKUP}]:
            with transaction.atomic():
                answer = client.get(fill(route, WORDS), query)
                content = answer.getvalue()
                transaction.set_rollback(True)
            assert answer.status_code < 500 and "default-src 'self'" in answer["Content-Security-Policy"], route
            if content.strip() and answer.get("Content-Type", "").startswith("text/html"):
                page = lxml.html.fromstring(content)
                assert not page.xpath("//planted | //*[@planted]"), route
                assert not page.xpath("//style | //*[@style] | //script[not(@src or @type='application/json')]"), route
                assert not page.xpath("//@*[starts-with(name(), 'on') or starts-with(name(), 'hx-on')]"), route
                shown += "<planted" in page.text_content()
    assert shown > 50
