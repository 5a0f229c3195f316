import pytest
from django.urls import reverse

from legalindex.learning.steering import change_learning, go_back_to
from legalindex.learning.training import train_index
from legalindex.learning.versions import version_in_use
from legalindex.web.learning.reports import difference
from tests.library import run_jobs


def test_no_page_promises_learning_while_it_is_paused(index, admin, client_of):
    run_jobs()
    go_back_to(version=version_in_use(index), by=admin)
    pages = client_of(admin)
    settings = pages.get(reverse("learning-settings", args=[index.slug])).text
    assert "until you resume it" in settings and "a new model is trained" not in settings
    added = pages.post(reverse("support-topic", args=[index.slug, "waste"]), {"text": "Compost heaps."}, follow=True)
    assert "once you resume learning" in added.text


def test_a_missing_language_model_does_not_trouble_a_method_without_one(index, admin, client_of, settings, tmp_path):
    settings.SEMANTIC_MODEL = str(tmp_path)
    assert run_jobs()
    change_learning(index=index, by=admin, method="svm")
    assert "go by words alone" not in client_of(admin).get(reverse("learning", args=[index.slug])).text


@pytest.mark.parametrize(
    ("high", "printed", "worse"), [(-0.003, "-0.3", True), (-0.0001, "0.0", False), (0.02, "+2.0", False)]
)
def test_a_verdict_agrees_with_its_printed_range(high, printed, worse):
    shown = difference({"value": -0.05, "low": -0.1, "high": high})
    assert (shown["high"], shown["worse"]) == (printed, worse)


def test_a_model_that_is_gone_or_outdated_is_explained_and_not_offered(index, admin, client_of):
    old, _ = train_index(index=index), train_index(index=index)
    pages, address = client_of(admin), reverse("use-model", args=[index.slug, old.number])
    assert address in pages.get(reverse("learning", args=[index.slug])).text
    index.model_versions.filter(pk=old.pk).update(file_format=0)
    assert address not in pages.get(reverse("learning", args=[index.slug])).text
    old.delete()
    assert "has just been cleared away" in pages.post(address, follow=True).text


def test_resuming_offers_the_method_that_was_gone_back_to(index, admin, client_of):
    first = train_index(index=index)
    change_learning(index=index, by=admin, method="majority")
    run_jobs()
    go_back_to(version=first, by=admin)
    pages = client_of(admin)
    page = pages.get(reverse("learning", args=[index.slug]))
    assert list(page.context["methods"]) == ["blend", "majority"] and "choose with which to go on" in page.text
    pages.post(reverse("train", args=[index.slug]), {"method": "blend"})
    run_jobs()
    assert (version_in_use(index).number, version_in_use(index).method) == (3, "blend")
