import io
import json
import threading
import zipfile

import pytest
from django.apps import apps
from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage
from django.core.management import call_command
from django.db import connection

from legalindex.backups.layout import own_apps
from legalindex.backups.services import restore
from legalindex.backups.writing import save_backup, write_backup
from legalindex.indexing.models import Decision
from legalindex.learning.models import ModelVersion
from tests.library import decide, filed_under, run_jobs, unit

pytestmark = pytest.mark.django_db(transaction=True)


def everything():
    models = [m for m in apps.get_models() if m._meta.app_label in own_apps() and m.__name__ != "AuditEntry"]
    return {model: list(model.objects.order_by("pk").values()) for model in models}


def empty_the_site():
    for version in ModelVersion.objects.exclude(file=""):
        default_storage.delete(version.file.name)
    call_command("flush", interactive=False)


@pytest.fixture
def backup(index, expert, tmp_path):
    decide(unit(index, "chimneys", 1), expert, "air")
    assert not run_jobs()
    save_backup(tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def test_everything_comes_back_and_work_goes_on(backup, index, expert, api_of):
    before = everything()
    empty_the_site()
    restore(backup)
    assert everything() == before
    assert default_storage.exists(ModelVersion.objects.get(active=True).file.name)
    assert api_of(expert).get("/api/search/?q=chimney").json()["results"]
    assert filed_under(decide(unit(index, "chimneys", 2), expert, "permits").unit) == {"permits"}


def test_a_restore_never_overwrites(backup):
    before = everything()
    with pytest.raises(ValidationError, match="already holds data"):
        restore(backup)
    assert everything() == before


def test_a_damaged_backup_changes_nothing(backup):
    whole = backup.read_bytes()
    empty_the_site()
    before = everything()

    def altered(member, change):
        file = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(whole)) as old, zipfile.ZipFile(file, "w") as new:
            for name in old.namelist():
                new.writestr(name, change(old.read(name)) if name == member else old.read(name))
        return file.getvalue()

    for content, cause in [
        (b"not a backup", "not a legalindex backup"),
        (whole[: len(whole) // 2], "cut short"),
        (whole[:-9000] + bytes(3000) + whole[-6000:], "damaged"),
        (altered("tables/indexing.decision.jsonl", lambda rows: rows.split(b"\n", 1)[1]), "number of rows"),
        (altered("tables/topics.index.jsonl", lambda rows: b"[999999" + rows[rows.index(b",") :]), "damaged"),
        (altered("manifest.json", lambda text: json.dumps(json.loads(text) | {"format": 99})), "newer legalindex"),
    ]:
        backup.write_bytes(content)
        with pytest.raises(ValidationError, match=cause):
            restore(backup)
        assert everything() == before


def test_a_decision_during_a_backup_neither_waits_nor_tears_it(index, expert):
    decisions, file = Decision.objects.count(), io.BytesIO()

    def decide_elsewhere():
        decide(unit(index, "chimneys", 1), expert, "air")
        connection.close()

    def meanwhile(share):
        if share == 0:
            (other := threading.Thread(target=decide_elsewhere)).start()
            other.join(20)
            assert not other.is_alive()

    write_backup(file, meanwhile)
    assert Decision.objects.count() == decisions + 1
    assert json.loads(zipfile.ZipFile(file).read("manifest.json"))["tables"]["indexing.decision"]["rows"] == decisions


def test_a_backup_overwrites_only_a_backup(tmp_path):
    (tmp_path / "thesis.docx").write_text("years of work")
    with pytest.raises(ValidationError, match="is not a backup"):
        save_backup(tmp_path / "thesis.docx")
    for _ in range(2):
        save_backup(tmp_path / "backup.zip")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["backup.zip", "thesis.docx"]


def test_an_admin_downloads_a_backup(index, admin, client_of):
    client = client_of(admin)
    client.post("/admin/backups/")
    assert not run_jobs()
    name = client.get("/admin/backups/").context["names"][0]
    assert "manifest.json" in zipfile.ZipFile(io.BytesIO(client.get(f"/admin/backups/{name}").getvalue())).namelist()
