import huggingface_hub
import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.urls import reverse

from classifier.corpus import CannotEmbed
from classifier.semantic import files
from legalindex.administration.jobs import retry_as
from legalindex.indexing.models import Shortlist
from legalindex.jobs.kinds import SOURCES
from legalindex.jobs.models import Job
from legalindex.learning import recipes
from legalindex.learning.embeddings import embed_query, load_embedder
from legalindex.learning.material import Material
from legalindex.learning.models import Embedding
from legalindex.learning.recipes import recipe_of
from legalindex.learning.scheduling import request_shortlists
from legalindex.learning.steering import change_learning
from legalindex.learning.suggesting import suggest
from legalindex.learning.training import train_index
from legalindex.learning.versions import version_in_use
from legalindex.search.embedding import embed_library, request_library_embeddings
from legalindex.topics.models import Index
from tests.classifier.tiny_model import WIDTH, write_tiny_model
from tests.library import UNFILED, add_codes, article, code, run_jobs

MODEL = "Xenova/all-MiniLM-L6-v2"


def test_embeddings_are_made_after_the_shortlists_and_once_for_each_wording(index, settings):
    try:
        load_embedder(MODEL)
    except ValidationError as lack:
        pytest.skip(lack.message)
    settings.SEMANTIC_MODEL = MODEL
    Job.objects.all().delete()
    train_index(index=index)
    assert (Shortlist.objects.count(), Embedding.objects.count(), version_in_use(index).embedder) == (3, 0, "")
    assert not run_jobs()
    assert (version_in_use(index).number, version_in_use(index).embedder) == (2, MODEL)

    known = Embedding.objects.count()
    assert suggest(index=index, text="Garbage and trash")[0].topic.key == "waste"
    add_codes(code("copy", [*UNFILED["provisions"], article(4, "Bins are emptied weekly.")]), index=index)
    assert [item.text for item in Material.of(index, MODEL).unembedded] == ["Bins are emptied weekly."]
    call_command("train", "--index", index.slug)
    assert Embedding.objects.count() == known + 1


def test_a_missing_model_is_explained_and_shortlists_come_all_the_same(index, admin, client_of, settings, tmp_path):
    settings.SEMANTIC_MODEL = str(tmp_path)
    (failed,) = run_jobs()
    assert (failed.kind, Shortlist.objects.count()) == ("embed", 3)
    page = client_of(admin).get(reverse("learning", args=[index.slug])).text
    assert "go by words alone" in page and "With meaning" not in page
    assert "go by words alone" in client_of(admin).get(reverse("manage", args=[index.slug])).text
    with pytest.raises(CommandError) as refusal:
        call_command("train", "--index", index.slug, "--semantic")
    assert str(refusal.value) == failed.error
    call_command("train", "--index", index.slug)
    assert (version_in_use(index).number, version_in_use(index).embedder) == (2, "")
    assert [job for job in run_jobs() if job.kind == "embed"] == [failed]


def test_one_tick_on_the_new_index_page_turns_embeddings_on(admin, client_of, settings, tmp_path, monkeypatch):
    pages = client_of(admin)
    with monkeypatch.context() as patched:
        patched.setattr(files, "local_folder", lambda name: None)
        page = pages.get(reverse("new-index"))
        assert page.context["form"]["semantic"].value() and "480 MB" in page.text

    write_tiny_model(tmp_path, {})
    settings.SEMANTIC_MODEL = str(tmp_path)
    pages.post(reverse("new-index"), {"title": "Words", "unit": "article"})
    assert not recipe_of(Index.objects.get(slug="words")).embedder and not Job.objects.exists()
    pages.post(reverse("new-index"), {"title": "Meaning", "unit": "article", "semantic": "on"})
    index = Index.objects.get(slug="meaning")
    add_codes(UNFILED, index=index)
    request_shortlists(index)
    assert not run_jobs()
    assert Embedding.objects.count() == 3
    assert "The last training failed" not in pages.get(reverse("manage", args=[index.slug])).text


def test_a_query_never_starts_a_download(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "download", lambda name: pytest.fail("A download began."))
    assert embed_query("nobody/no-such-model", "river") is None
    write_tiny_model(tmp_path, {})
    assert len(embed_query(str(tmp_path), "river")) == 2 * WIDTH


def test_the_index_learns_meaning_although_search_embedded_its_texts_first(index, settings, tmp_path):
    write_tiny_model(tmp_path, {})
    settings.SEMANTIC_MODEL = str(tmp_path)
    Job.objects.all().delete()
    train_index(index=index)
    embed_library()
    assert not Material.of(index, str(tmp_path)).unembedded
    assert not run_jobs()
    assert version_in_use(index).embedder == str(tmp_path)


def test_no_import_or_training_waits_for_the_download(index, admin, client_of, tmp_path, monkeypatch):
    queues = []

    def download(name):
        queues.append(Job.objects.get(state=Job.State.RUNNING).queue)
        if len(queues) == 1:
            raise CannotEmbed("There is no network.")
        write_tiny_model(tmp_path, {})
        return tmp_path

    monkeypatch.setattr(files, "download", download)
    monkeypatch.setattr(files, "local_folder", lambda name: tmp_path if files.weights_in(tmp_path) else None)
    monkeypatch.setattr(recipes, "DEFAULT_MODEL", f"nobody/{tmp_path.name}")
    pages, learning = client_of(admin), reverse("learning", args=[index.slug])
    change_learning(index=index, by=admin, semantic=True)
    (failed,) = run_jobs()
    assert "There is no network." in pages.get(learning).text

    retry_as(job=failed, by=admin)
    add_codes(code("more", [article(1, "Bins are emptied weekly.")]), index=index)
    run_jobs()
    assert queues == [SOURCES, SOURCES]
    assert version_in_use(index).embedder and "There is no network." not in pages.get(learning).text


def test_without_a_network_one_failure_is_noted_in_plain_words(index, admin, monkeypatch):
    def unreachable(name):
        raise OSError

    monkeypatch.setattr(huggingface_hub, "list_repo_files", unreachable)
    monkeypatch.setattr(files, "local_folder", lambda name: None)
    load_embedder.cache_clear()
    change_learning(index=index, by=admin, semantic=True)
    (failed,) = run_jobs()
    assert "internet connection" in failed.error and "folder" not in failed.error
    request_library_embeddings()
    request_shortlists(index)
    assert run_jobs() == [failed]
