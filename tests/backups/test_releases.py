"""What was stored with a release opens in every later one. The files here were written on SQLite, and never change."""

import json
import zipfile
from pathlib import Path

import pytest
from django.apps import apps

from classifier.choices import MODEL_FORMAT
from legalindex.indexing.models import Unit
from tests.faults import Caller
from tests.installation import Installation, wait_until

# Restoring and upgrading change the number of rows in these.
CHANGING = {"AuditEntry", "Job", "LinkedEdition"}


@pytest.mark.parametrize("backup", sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def test_a_released_backup_opens(installation, backup):
    def exported(*words):
        return [json.loads(line) for line in installation.run("export", *words).splitlines()]

    installation.run("restore", backup)
    filed = exported("index", "--index", "environment")
    assert len(filed) == 5 and {"code": "chimneys", "article": "art-1", "topics": ["air"], "origin": "expert"} in filed
    assert len(exported("judgments")[0]["decisions"]) == 2
    manifest = json.loads(zipfile.ZipFile(backup).read("manifest.json"))
    for model in apps.get_models():
        if (table := manifest["tables"].get(model._meta.label_lower)) and model.__name__ not in CHANGING:
            assert installation.query(f"SELECT count(*) FROM {model._meta.db_table}") == [(table["rows"],)], model
    shortlists = installation.query("SELECT suggestions FROM indexing_shortlist WHERE model_number = 1")
    assert shortlists and all(suggestions for (suggestions,) in shortlists)
    token = installation.run("add_user", "newcomer", "--role", "reader", "--token").strip()
    with installation.serving():
        caller = Caller(installation.port, token)
        assert caller.call("GET", "/api/search/?q=chimney")[1]["results"]
        suggested = caller.call("POST", "/api/indexes/environment/suggest/", {"text": "Smoke in the air."})[1]
        assert suggested["topics"][0]["id"] == "air"
        # If the release's model cannot be read any more, the site trains another by itself.
        readable = f"SELECT 1 FROM learning_modelversion WHERE active AND file_format = {MODEL_FORMAT}"
        wait_until(lambda: installation.query(readable))
    history = installation.query("SELECT number, error FROM learning_modelversion ORDER BY number")
    assert history[0] == (1, "") and not any(error for _, error in history)
    assert not installation.query("SELECT kind FROM jobs_job WHERE state = 'failed'")


def test_stored_acts_get_new_links_in_the_background_and_keep_their_corrections(installation):
    """0.2.0 wrote the backup, with one embedding. It read no German, and an expert had corrected three links."""

    def links():
        lines = map(json.loads, installation.run("export", "references").splitlines())
        return {(line["code"], line["article"], line["target_article"]) for line in lines}

    installation.run("restore", Path(__file__).parent / "linked" / "0.2.0.zip")
    with installation.serving():
        wait_until(lambda: installation.query("SELECT 1 FROM jobs_job WHERE key = 'relink' AND state = 'done'"))
    corrected = {("beete", "art-3", "2"), ("wells", "art-2", "3"), ("wells", "art-3", None)}
    assert links() == {*corrected, ("beete", "art-2", "1")}
    assert installation.query("SELECT count(*) FROM learning_embedding") == [(0,)]


def test_sqlite_is_backed_up_before_an_upgrade(tmp_path):
    old, new = (Installation(tmp_path / name, database_url="", broker_url="") for name in ("old", "new"))
    old.run("add_user", "first", "--role", "admin", "--token")
    old.run("migrate", "importing", "0002", "--skip-checks")
    old.run("add_user", "second", "--role", "admin", "--token")
    (backup,) = (tmp_path / "old").glob("before-upgrade-*.zip")
    applied = json.loads(zipfile.ZipFile(backup).read("manifest.json"))["migrations"]
    assert ["importing", "0003_chosen_reading"] not in applied
    new.run("restore", backup)
    assert new.query("SELECT username FROM accounts_user") == [("first",)]
    assert new.query("SELECT 1 FROM django_migrations WHERE name = '0003_chosen_reading'")


def test_what_faults_of_a_release_left_wrong_is_derived_afresh(installation):
    """The backup was written by 0.2.0. Each of its articles went through the steps that are named beside it."""
    installation.run("restore", Path(__file__).parent / "faulty" / "0.2.0.zip")
    lines = map(json.loads, installation.run("export", "index", "--index", "environment").splitlines())
    filed = {line["article"]: (*line["topics"], line["origin"]) for line in lines}
    units = installation.query(
        "SELECT key, stage, recheck FROM indexing_unit JOIN legislation_placement placement"
        " ON placement.id = placement_id WHERE paragraph = '' ORDER BY placement.position"
    )
    assert [(Unit.Stage(stage).name, recheck, filed.get(key)) for key, stage, recheck in units] == [
        ("SENT_BACK", "tree", ("waste", "expert")),  # Its topic was split, and an amendment reversed.
        ("SENT_BACK", "second-look", ("air", "expert")),
        ("INBOX", "", None),  # Flagged and decided, and the decision undone.
        ("SENT_BACK", "returned", None),  # Flagged and answered.
        ("INBOX", "", None),  # Flagged, split and joined.
        ("SETTLED", "", ("air", "expert")),  # Flagged and decided.
        ("UNDECIDED", "", ("water", "machine")),
        ("SENT_BACK", "returned", ("air", "expert")),  # Decided before the topic that was proposed for it came.
        ("SETTLED", "", ("air", "expert")),  # Decided while a sheet was being imported.
        ("SETTLED", "", ("air", "expert")),  # Its first answer was let stand.
        ("SETTLED", "", ("air", "expert")),  # Its second answer was undone, and changed to match the first.
        ("DOUBLE_REVIEW", "", None),
    ]
    decisions = map(json.loads, installation.run("export", "decisions", "--index", "environment").splitlines())
    assert [(d["author"], d["status"]) for d in decisions if d["article"] == "art-10"] == [("first", "standing")]
    assert installation.query("SELECT managed FROM legislation_indexedcode") == [(True,)]
