"""Builders for tests of the review."""

import re
import uuid

import lxml.html

from legalindex.indexing.filing.decisions import record_decision
from legalindex.indexing.models import ReviewSettings, Shortlist
from legalindex.indexing.queue.shortlists import save_shortlists
from tests.library import article, code

LEAVES = ["water", "air", "waste", "permits", "penalties", "appeals"]
THREE_PARAGRAPHS = "1. Smoke is banned.\n2. A permit lists:\n(a) the site;\n(b) the fuel.\n3. A breach is fined."


def many(key, count, **more):
    return code(key, [article(number, f"Rule {number} on smoke.", **more) for number in range(1, count + 1)])


def suggest(unit, *topics, score=0.9, priority=0.5, **reasons):
    """Store a full shortlist that starts with these topics, which come ticked."""
    keys = [*topics, *(key for key in LEAVES if key not in topics)]
    rows = [{"id": key, "score": score if key in topics else 0.01, "ticked": key in topics} for key in keys]
    rows[0] |= reasons
    fields = {"model_number": 1, "priority": priority, "confidence": score}
    save_shortlists(unit.index, [Shortlist(unit_id=unit.pk, index_id=unit.index_id, suggestions=rows, **fields)])


def set_review(index, **fields):
    ReviewSettings.objects.update_or_create(index=index, defaults=fields)


def audit(unit, expert, *topics):
    unit = type(unit).objects.get(pk=unit.pk)
    return record_decision(unit=unit, expert=expert, topics=topics, token=uuid.uuid4(), mode="audit")[0]


def form_in(response):
    """The address and the hidden fields of the decision form in a page."""
    page = lxml.html.fromstring(response.text)
    (form,) = page.xpath("//form[@id='decision' or @id='selection']")
    fields = page.xpath("//input[@name='token' or starts-with(@name, 'receipt')]")
    return form.get("action"), {field.get("name"): field.get("value") for field in fields}


def ticked_in(response):
    return lxml.html.fromstring(response.text).xpath("//input[@name='topics'][@checked]/@value")


def compact(html):
    """Markup without the templates' line breaks and indentation, for comparing with a string."""
    html = re.sub(r"\s*\n\s*", " ", html)
    return re.sub(r" (?=</)", "", re.sub(r"(<\w[^<>]*>) ", r"\1", html))
