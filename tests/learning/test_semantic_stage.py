import pytest
from django.core.exceptions import ValidationError
from django.core.management import CommandError, call_command
from django.urls import reverse

from legalindex.indexing.models import Shortlist
from legalindex.jobs.models import Job
from legalindex.learning.embeddings import load_embedder
from legalindex.learning.material import Material
from legalindex.learning.models import Embedding
from legalindex.learning.training import train_index
from legalindex.learning.versions import version_in_use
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
    with pytest.raises(CommandError) as refusal:
        call_command("train", "--index", index.slug)
    assert str(refusal.value) == failed.error
    call_command("train", "--index", index.slug, "--no-semantic")
    assert version_in_use(index).embedder == ""
