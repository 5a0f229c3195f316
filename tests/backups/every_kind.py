"""A small site with a row in every table that a backup keeps for good."""

import io
import os
import uuid
from functools import partial
from unittest import mock

from django.apps import apps
from django.test import override_settings
from django.utils import timezone
from PIL import Image

from legalindex.accounts.models import Role
from legalindex.administration.accounts import issue_token
from legalindex.administration.people import send_for_second_look, set_role_in_index
from legalindex.backups.layout import own_apps
from legalindex.formats.filings import read_filings
from legalindex.importing.editions import edit_catalogue_record
from legalindex.importing.fetching.services import fetch_codes, set_watched
from legalindex.importing.sheets import FilingImport
from legalindex.importing.uploads import start_upload
from legalindex.indexing.filing.adding import add_topic
from legalindex.indexing.filing.parts import split_article
from legalindex.indexing.filing.tree_edits import edit_tree
from legalindex.indexing.filing.undoing import undo_decision
from legalindex.indexing.models import Shortlist
from legalindex.indexing.quality import provisional
from legalindex.indexing.quality.agreement import waive_second_answers
from legalindex.indexing.queue.assignments import assign
from legalindex.indexing.queue.inbox import refer
from legalindex.judgments.models import Judgment
from legalindex.learning import reports, tree_health
from legalindex.learning.recipes import recipe_of
from legalindex.learning.steering import change_learning
from legalindex.learning.support import add_document
from legalindex.legislation.models import Code
from legalindex.legislation.references.corrections import add_alias, correct_link
from legalindex.publishing.digests import request_digests
from legalindex.publishing.following import confirm
from legalindex.publishing.identity import change_identity, set_logo
from legalindex.publishing.models import SignUp, Subscriber
from legalindex.publishing.selections import Target, create_selection
from legalindex.publishing.services import publish_index
from legalindex.topics import edits
from tests.judgments.rulings import STATE_LAW, STATE_VERSIONS, add_judgments, line
from tests.library import add_codes, article, code, decide, make_index, make_user, run_jobs, unit
from tests.reviewing import THREE_PARAGRAPHS, set_review, suggest
from tests.sources.stand_in import standing_in

# Rows that last for days at most, or that are computed again.
PASSING = {
    "OneTimeLink",
    "SentForm",
    "FailedSignIn",
    "CountedAction",
    "PreparedDownload",
    "SignUp",
    "Embedding",
    "Doubt",
}


def fill_site():
    # The index "environment" is the same in every release's backup.
    index, expert, admin = make_index(), make_user(Role.EXPERT, "expert"), make_user(Role.ADMIN, "admin")
    decide(unit(index, "chimneys", 1), expert, "air")
    undo_decision(decision=decide(unit(index, "chimneys", 2), expert, "waste"), expert=expert)

    index = make_index("fuel", codes=[_fuel("2020-01-01", "Soot is waste.")])
    change_learning(index=index, by=admin, method="naive-bayes")
    fuel = Code.objects.get(key="fuel")
    _judge(index, admin)
    _publish(index, fuel, admin)
    _review(index, fuel, admin)
    edit_catalogue_record(code=fuel, by=admin, authority="The Fuel Office", summary="What may be burnt.")
    add_alias(code=fuel, name="Burning Act", by=admin)
    correct_link(placement=unit(index, "fuel", 4).placement, words="the first rule", target=fuel, number="1", by=admin)
    edit_tree(index=index, plan=partial(edits.retire, key="appeals"), by=admin)
    add_document(index=index, topic_key="air", text="Smoke and fumes.", title="Handbook", by=admin)
    options = reports.evaluation_options(recipe_of(index), methods=["majority"], folds=2)
    reports.request_report(index=index, kind="evaluation", options=options, by=admin)
    tree_health.request_check(index=index, by=admin)
    start_upload(index=index, by=admin, content="codes", text="Article 1\nBells may be rung.", title="Bells Act")
    issue_token(user=admin, name="Intranet")
    assert not (failed := run_jobs()), [job.error for job in failed]
    set_review(index, provisional_percent=90)
    Shortlist.objects.filter(unit=(undecided := unit(index, "fuel", 9))).delete()
    suggest(undecided, "air")
    with mock.patch.object(provisional, "threshold_for", return_value=0.8):
        provisional.file_provisionally(index)

    models = [model for model in apps.get_models() if model._meta.app_label in own_apps()]
    empty = {model.__name__ for model in models if not model._base_manager.exists()}
    assert empty <= PASSING, f"add a row to {empty - PASSING}"


def _fuel(date, second):
    texts = ["No dark smoke.", second, THREE_PARAGRAPHS, "See the first rule.", *(f"Rule {n}." for n in range(5, 30))]
    topics = {n: ["air" if n % 2 else "waste"] for n in (1, 2, *range(10, 30))}
    return code("fuel", [article(n, text, topics.get(n)) for n, text in enumerate(texts, 1)], date=date)


def _judge(index, admin):
    add_judgments(line(decided="2013-07-03"), index=index)
    with standing_in() as sources, mock.patch.dict(os.environ, LEGALINDEX_SOURCES_STAND_IN=sources.address):
        sources.italian[STATE_LAW] = STATE_VERSIONS
        fetch_codes([STATE_LAW], days=[Judgment.objects.get().day])
    set_watched(code=Code.objects.get(key=STATE_LAW), watched=True, by=admin)


def _publish(index, fuel, admin):
    publish_index(index=index, published=True, by=admin, with_codes=True)
    change_identity(by=admin, name="Quillmark Law Office", accent="#00703c", disclaimer="These texts are fictional.")
    Image.new("RGB", (8, 8), "green").save(logo := io.BytesIO(), "PNG")
    set_logo(png=logo.getvalue(), by=admin)
    targets = [Target("code", fuel.pk), Target("topic", index.topics.get(key="air").pk)]
    create_selection(viewer=admin, name="Smoke", targets=targets)
    confirm(SignUp.objects.create(email="reader@example.org", frequency="daily", language="en", code_key="fuel"))
    add_codes(_fuel("2024-01-01", "Soot and ash are waste."), index=index)
    Subscriber.objects.update(due_at=timezone.now())
    with override_settings(SENDS_MAIL=True, EMAIL_BACKEND="django.core.mail.backends.locmem.EmailBackend"):
        request_digests()
        assert not run_jobs()


def _review(index, fuel, admin):
    member, numbered = make_user(Role.READER, "member"), partial(unit, index, "fuel")
    set_role_in_index(index=index, user=member, role=Role.EXPERT, by=admin)
    assign(index=index, code=fuel, experts=[member, admin])
    decide(split_article(numbered(3))[0], member, "air")
    send_for_second_look(index=index, expert=member, by=admin)
    add_topic(index=index, key="air", seen={numbered(4).pk: None}, expert=member, token=uuid.uuid4())
    refer(unit=numbered(5), expert=member, kind="flagged", token=uuid.uuid4(), comment="Is this a rule?")
    refer(unit=numbered(6), expert=member, kind="proposed", token=uuid.uuid4(), label="Coal")
    set_review(index, double_percent=100)
    decide(numbered(7), member, "permits")
    waive_second_answers(index=index, by=admin)
    decide(numbered(8), member, "permits")
    decide(numbered(8), admin, "penalties")
    sheet = read_filings(b"Act;Article;Topics\nFuel Act;99;Air\nFuel Act;7;Water", "index.csv")
    FilingImport(sheet, index=index, by=admin).carry_out("index.csv")
