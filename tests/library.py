"""Small libraries for tests, built through the product's own importers."""

import json
import uuid
from pathlib import Path
from unittest import mock

import pytest

from legalindex.accounts.models import Role
from legalindex.administration.accounts import add_user
from legalindex.discovery import load_job_handlers
from legalindex.formats.codes import read_codes
from legalindex.formats.trees import read_tree
from legalindex.importing.codes import import_codes
from legalindex.importing.trees import import_topics
from legalindex.indexing.filing.decisions import record_decision
from legalindex.indexing.models import Unit
from legalindex.jobs.models import Job
from legalindex.jobs.queries import claimable_jobs
from legalindex.jobs.running import Heartbeat, perform
from legalindex.topics.models import Index

SHARED = Path(__file__).parents[2] / "shared"
needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the measuring data in ../shared is absent")

TOPICS = """id,parent,label,description
media,,Environmental media,
water,media,Water,"Rivers, lakes, groundwater and discharges into them"
air,media,Air,Smoke and emissions into the air
waste,media,Waste,"Collecting, recycling and disposing of waste"
procedure,,Procedure,
permits,procedure,Permits,Applying for and granting permits
penalties,procedure,Penalties,"Offences, fines and imprisonment"
appeals,procedure,Appeals,Appealing to a court against a decision
"""


def article(number, text, topics=None, heading="", path=("Chapter 1. General",), **more):
    line = {"id": f"art-{number}", "number": str(number), "heading": heading, "path": list(path), "text": text}
    return line | ({"topics": topics} if topics else {}) | more


def code(key, articles, title=None, **more):
    return {"id": key, "title": title or f"{key.title()} Act", "language": "en", "provisions": articles} | more


FILED = code(
    "rivers",
    [
        article(1, "No person shall discharge sewage into a river or lake.", ["water"], "Discharges"),
        article(2, "The agency grants a permit on application.", ["permits"], "Permits"),
        article(3, "A discharge into a river without a permit is punished by a fine.", ["water", "penalties"]),
        article(4, "A decision may be appealed to the court within six weeks.", ["appeals"], "Appeal"),
    ],
)
UNFILED = code(
    "chimneys",
    [
        article(1, "No chimney shall emit dark smoke into the air.", heading="Smoke"),
        article(2, "An application for a permit is made to the agency.", heading="Application"),
        article(3, "An offence under Article 1 is punished by a fine.", heading="Offences"),
    ],
)


def jsonl(*codes):
    return "".join(json.dumps(line) + "\n" for line in codes).encode()


def add_codes(*codes, index=None):
    return import_codes(codes=read_codes(jsonl(*codes), "codes.jsonl"), file_name="codes.jsonl", index=index)


def make_index(slug="environment", topics=TOPICS, codes=(FILED, UNFILED), unit=None):
    import_topics(parsed=read_tree(topics.encode(), "topics.csv"), slug=slug, unit=unit)
    if codes:
        add_codes(*codes, index=Index.objects.get(slug=slug))
    return Index.objects.get(slug=slug)


def make_user(role=Role.EXPERT, name=None):
    return add_user(name=name or f"{role.name.lower()}-{uuid.uuid4().hex[:6]}", role=role)


def unit(index, code_key, number):
    return Unit.objects.get(index=index, code__key=code_key, placement__number=str(number), paragraph="", as_of=None)


def decide(unit, expert, *topics):
    return record_decision(unit=unit, expert=expert, topics=topics, token=uuid.uuid4())[0]


def filed_under(unit):
    return set(unit.entries.values_list("topic__key", flat=True))


def run_jobs():
    """Do, in this thread, what the workers would: every job that is due, and those that they ask for."""
    load_job_handlers()
    for _ in range(100):
        if (job := claimable_jobs().order_by("pk").first()) is None:
            return list(Job.objects.filter(state=Job.State.FAILED))
        # A heartbeat has a connection of its own, which cannot see into a test's transaction.
        with mock.patch.object(Heartbeat, "start"):
            perform(job.pk)
    raise AssertionError("the jobs keep asking for more jobs")
