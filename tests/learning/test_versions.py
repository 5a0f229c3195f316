import io
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from legalindex.indexing.filing.retraining import request_training
from legalindex.indexing.models import Shortlist
from legalindex.jobs.models import Job
from legalindex.learning.recipes import recipe_of
from legalindex.learning.steering import go_back_to, replace_outdated_models
from legalindex.learning.suggesting import shortlist_for
from legalindex.learning.training import train_index
from legalindex.learning.versions import NEWEST_KEPT, finish_version, start_version, version_in_use
from tests.library import add_codes, article, code, decide, run_jobs, unit


@pytest.fixture(autouse=True)
def files(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    return tmp_path / "models"


def train(index, method="majority"):
    return train_index(index=index, recipe=recipe_of(index).but(method=method))


def shortlisted_by(index):
    return set(Shortlist.objects.filter(index=index, unit__decision=None).values_list("model_number", flat=True))


def history(client, index):
    return client.get(reverse("learning", args=[index.slug])).text


def test_the_commands_options_hold_for_one_run_and_the_waiting_job_is_dropped(index):
    call_command("train", "--index", index.slug, "--method", "bcn", "--compressor", "gzip", "--seed", "7")
    version = version_in_use(index)
    assert (version.method, version.compression["compressor"], version.seed) == ("bcn", "gzip", 7)
    assert (version.decided_units, version.tested_units) == (4, 4)
    assert shortlisted_by(index) == {1}
    assert not Job.objects.filter(kind="train", state="waiting").exists()
    request_training(index)
    run_jobs()
    assert (version_in_use(index).method, version_in_use(index).seed) == ("blend", 0)


def test_an_earlier_model_stays_in_use_until_learning_is_resumed(index, admin, expert, client_of):
    client = client_of(admin)
    train(index, "bcn")
    first = Shortlist.objects.get(unit=unit(index, "chimneys", 2)).suggestions
    train(index)
    client.post(reverse("use-model", args=[index.slug, 1]))
    decide(unit(index, "chimneys", 1), expert, "air")
    add_codes(code("bins", [article(1, "Waste is collected.")]), index=index)
    assert not run_jobs()
    assert Shortlist.objects.get(unit=unit(index, "chimneys", 2)).suggestions == first
    assert "Learning is paused" in history(client, index)

    said = io.StringIO()
    call_command("train", "--index", index.slug, "--method", "majority", stderr=said)
    assert "--resume" in said.getvalue()
    assert (version_in_use(index).number, shortlisted_by(index)) == (1, {1})

    client.post(reverse("train", args=[index.slug]))
    run_jobs()
    assert (version_in_use(index).number, shortlisted_by(index)) == (4, {4})


def test_old_models_go_with_their_files_but_never_the_one_in_use(
    index, admin, api_of, files, django_capture_on_commit_callbacks
):
    with django_capture_on_commit_callbacks(execute=True):
        for _ in range(3):
            train(index)
        index.model_versions.filter(number=3).update(created_at=timezone.now() - timedelta(days=1))
        assert api_of(admin).post(f"/api/indexes/{index.slug}/models/1/use/").json()["active"]
        for _ in range(NEWEST_KEPT + 1):
            train(index)
    kept = api_of(admin).get(f"/api/indexes/{index.slug}/models/").json()["results"]
    assert [version["number"] for version in kept] == [9, 8, 7, 6, 5, 3, 1]
    assert set(files.iterdir()) == {Path(version.file.path) for version in index.model_versions.all()}


def test_of_two_overlapping_trainings_the_later_start_wins(index):
    slow = start_version(index, recipe_of(index))
    quick = train(index)
    finish_version(slow)
    assert version_in_use(index) == quick


def test_a_killed_training_is_never_used_and_is_cleared_away(index, admin, api_of):
    good, killed = train(index), start_version(index, recipe_of(index))
    assert version_in_use(index) == good
    assert api_of(admin).post(f"/api/indexes/{index.slug}/models/{killed.number}/use/").status_code == 404
    index.model_versions.filter(pk=killed.pk).update(created_at=timezone.now() - timedelta(days=1))
    train(index)
    assert sorted(index.model_versions.values_list("number", flat=True)) == [1, 3]


def test_an_unwritable_folder_is_explained_and_the_last_model_stays(index, admin, client_of, settings, tmp_path):
    good = train(index)
    settings.MEDIA_ROOT = tmp_path / "a-file"
    settings.MEDIA_ROOT.touch()
    with pytest.raises(ValidationError, match="could not be saved"):
        train(index)
    settings.MEDIA_ROOT = tmp_path
    assert (version_in_use(index), shortlisted_by(index)) == (good, {1})
    page = history(client_of(admin), index)
    assert "The last training failed" in page
    assert "could not be saved" in page


@pytest.mark.parametrize(
    ("harm", "said"),
    [(Path.unlink, "is missing"), (lambda file: file.write_bytes(file.read_bytes()[:500]), "is damaged")],
)
def test_review_goes_on_without_the_models_file_and_a_new_one_is_trained(index, admin, client_of, api_of, harm, said):
    harm(Path(train(index).file.path))
    Shortlist.objects.all().delete()
    Job.objects.all().delete()
    offered = shortlist_for(unit(index, "chimneys", 1))
    assert (len(offered), offered[0].topic.key) == (5, "air")
    assert said in history(client_of(admin), index)
    answer = api_of(admin).post(f"/api/indexes/{index.slug}/suggest/", {"text": "smoke"})
    assert answer.status_code == 503
    assert said in answer.text
    assert api_of(admin).post(f"/api/indexes/{index.slug}/models/1/use/").status_code == 400
    assert not run_jobs()
    assert shortlisted_by(index) == {2}


@pytest.mark.parametrize("paused", [False, True])
def test_a_model_of_an_older_format_is_replaced_without_alarm(index, admin, client_of, api_of, paused):
    old = train(index)
    if paused:
        go_back_to(version=old, by=admin)
    Path(old.file.path).write_bytes(b"unreadable now")
    index.model_versions.update(file_format=0)
    Job.objects.all().delete()
    stored = list(Shortlist.objects.order_by("pk").values())
    replace_outdated_models()
    replace_outdated_models()
    assert Job.objects.count() == 1
    assert list(Shortlist.objects.order_by("pk").values()) == stored
    assert len(shortlist_for(unit(index, "chimneys", 1))) == 5
    assert api_of(admin).post(f"/api/indexes/{index.slug}/suggest/", {"text": "smoke"}).status_code == 200
    assert "another version" in api_of(admin).post(f"/api/indexes/{index.slug}/models/1/use/").text
    page = history(client_of(admin), index)
    assert not any(alarm in page for alarm in ("training failed", "cannot be used", "Cannot be read"))
    assert not run_jobs()
    assert (version_in_use(index).number, shortlisted_by(index)) == (2, {2})
    assert index.model_versions.count() == 2


def test_settings_change_by_page_and_by_api(index, admin, client_of, api_of):
    form = {"method": "amdl", "compressor": "gzip", "balance": "sample", "seed": "3"}
    assert client_of(admin).post(reverse("learning-settings", args=[index.slug]), form).status_code == 302
    address = f"/api/indexes/{index.slug}/learning/"
    assert api_of(admin).patch(address, {"method": "magic"}).status_code == 400
    assert api_of(admin).patch(address, {"exact": True}).json()["method"] == "amdl"
    assert not run_jobs()
    version = version_in_use(index)
    assert (version.method, version.seed) == ("amdl", 3)
    assert version.compression == {"compressor": "gzip", "exact": True, "balance": "sample"}
