import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from playwright.sync_api import expect

from legalindex.jobs.models import Job
from legalindex.learning.steering import change_learning
from tests.library import UNFILED, article, code, make_index, run_jobs

TEXTS = {"air": "Smoke and emissions.", "water": "Rivers and lakes.", "waste": "Recycling of waste."}


def command(*words):
    results, messages = io.StringIO(), io.StringIO()
    call_command(*words, stdout=results, stderr=messages)
    return results.getvalue(), messages.getvalue()


@pytest.fixture
def filed(db):
    articles = [article(at, text, [key]) for at, (key, text) in enumerate([*TEXTS.items()] * 4, 1)]
    citing = article(13, "Article 1 applies.", ["air"])
    index = make_index(codes=[code(key, [*articles, citing]) for key in "abc"])
    change_learning(index=index, by=None, method="naive-bayes")
    Job.objects.filter(kind="train").delete()
    return index


def test_evaluate_compares_methods_folds_titles_and_references(filed):
    words = ["--method=ncd", "--method=majority", "--split=both", "--without-titles", "--references=topics-both"]
    evaluation = json.loads(command("evaluate", "--index", filed.slug, "--json", "--folds=2", *words)[0])
    assert (evaluation["decided"], evaluation["codes"], evaluation["linked"]) == (39, 3, 6)
    outcomes = evaluation["outcomes"]
    assert [outcome["gap"]["against"] for outcome in outcomes[1:]] == [0, 0, 0, 0, 4, 4, 4]
    assert outcomes[0]["figures"]["hit1"]["value"] > 0.9
    assert outcomes[4]["figures"]["hit1"]["value"] == 5 / 13
    assert outcomes[4]["gap"]["hit1"]["high"] < 0


def test_one_code_with_few_decisions_gets_an_answer_with_cautions(index):
    results, messages = command("evaluate", "--index", index.slug)
    assert "blend, random folds" in results
    assert "one code" in messages
    assert "so few decisions" in messages


def test_without_decisions_commands_and_pages_say_what_is_needed(admin, client_of):
    index = make_index(codes=[UNFILED])
    for name in ("evaluate", "simulate"):
        with pytest.raises(CommandError, match="It needs at least"):
            command(name, "--index", index.slug)
    client = client_of(admin)
    address = client.post(reverse("evaluations", args=[index.slug]), {"methods": ["svm"], "split": "code"}).url
    run_jobs()
    assert "the index has 0" in client.get(address).text


def test_learning_curves_by_command_api_and_page(filed, admin, api_of, client_of):
    curves = json.loads(command("simulate", "--index", filed.slug, "--json", "--strategy=random", "--budget=2")[0])
    assert [point["decisions"] for point in curves["from_empty"][0]["points"]] == [0, 1, 2]
    api, order = api_of(admin), {"strategies": ["random"], "budget": 2}
    started = api.post(f"/api/indexes/{filed.slug}/simulations/", order)
    assert api.post(f"/api/indexes/{filed.slug}/simulations/", order).json() == started.json()
    assert api.get(started["Location"]).json()["result"] is None
    assert not run_jobs()
    assert api.get(started["Location"]).json()["result"] == curves
    page = client_of(admin).get(reverse("simulation", args=[filed.slug, started.json()["id"]])).text
    assert page.count('role="img"') == 2


@pytest.mark.django_db(transaction=True)
def test_an_evaluation_shows_its_progress_and_then_its_charts(filed, admin, page_of):
    page = page_of(admin)
    page.goto(reverse("evaluations", args=[filed.slug]))
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    assert not run_jobs()
    page.get_by_role("link", name="Always the commonest topics").click()
    expect(page.get_by_role("heading", name="Always the commonest topics")).to_be_visible()
    expect(page.get_by_role("img", name="How often the first suggestion is right")).to_be_visible()
    expect(page.get_by_text("Worse")).to_have_count(1)
