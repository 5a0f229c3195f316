import html
import re
from uuid import uuid4

from legalindex.administration.demo import load_demo
from legalindex.learning.tree_health import _mark_losses, _predictions, check_health
from legalindex.topics.models import HealthReport, Index
from legalindex.topics.tree import tree_of
from tests.library import run_jobs


def test_the_check_runs_in_the_worker_and_each_of_its_links_works(db, admin, client_of, api_of):
    load_demo()
    index, client, api = Index.objects.get(), client_of(admin), api_of(admin)
    page, calls = f"/indexes/{index.slug}/tree/health/", f"/api/indexes/{index.slug}/"
    index.refresh_from_db()
    assert api.get(f"{calls}tree/health/").status_code == 404
    assert "<progress" in client.post(page, follow=True).text
    assert not run_jobs()
    assert client.get(page, headers={"HX-Request": "true"})["HX-Refresh"] == "true"

    links = {html.unescape(link) for link in re.findall(r'href="(/indexes/[^"]+/tree/[^"]+)"', client.get(page).text)}
    assert [link for link in links if client.get(link).status_code != 200] == []
    cell = next(c for c in api.get(f"{calls}tree/confusion/?depth=3").json()["results"] if c["filed"] != c["suggested"])
    opened = client.get(
        f"{page}confusion/articles/", {"depth": 3, "filed": cell["filed"], "suggested": cell["suggested"]}
    )
    assert opened.context["page"].paginator.count == len(cell["units"]) > 0

    merge = f"topics/{cell['filed']}/merge/"
    exact = api.post(f"{calls}{merge}?preview=true", {"into": cell["suggested"]}).json()["accuracy"][-1]
    assert exact["after"] > max(exact["by_chance"], exact["before"])
    assert f"{exact['after']:.2%}" in client.get(f"/indexes/{index.slug}/tree/{merge}?to={cell['suggested']}").text
    api.post(f"{calls}{merge}", {"into": cell["suggested"]})
    assert "The tree has been edited since" in client.get(page).text
    assert api.get(f"{calls}tree/health/").json()["current"] is False


def test_too_few_filings_are_explained(index, admin, client_of):
    client, page = client_of(admin), "/indexes/environment/tree/health/"
    client.post(page)
    run_jobs()
    assert "needs at least 20 filed articles" in client.get(page).text
    assert [topic.key for topic in client.get(page).context["sparse"].empty] == ["air", "waste"]


def test_namesakes_are_told_apart_and_a_losing_merge_is_not_offered(db, admin, client_of):
    load_demo()
    index, client = Index.objects.get(), client_of(admin)
    check_health(index=index, progress=lambda share: None)
    tree, report = tree_of(index), HealthReport.objects.get()
    one, other = (next(t for t in tree.below(top) if not tree.children(t)) for top in tree.children()[:2])
    pair = {"topic": one.key, "other": other.key, "units": 2, "out_of": 4, "examples": [], "score": 1}
    findings = report.findings | {"confused": [], "overlapping": [], "misplaced": []}
    leaves = [topic for topic in tree.below() if not tree.children(topic) and topic != one]
    findings["disputed"] = [pair | {"other": leaf.key} for leaf in leaves]
    _mark_losses(findings, _predictions(index), tree)
    report.findings = findings
    report.save()
    index.topics.filter(pk__in=[one.pk, other.pk]).update(label="General")
    Index.objects.update(tree_stamp=uuid4())

    page = client.get(f"/indexes/{index.slug}/tree/health/").text
    assert f"{tree.parent(one)} › General” and" in html.unescape(page)
    assert {found["is_loss"] for found in findings["disputed"]} == {True, False}
    for found in findings["disputed"]:
        assert (f'/merge/?to={found["other"]}"' in page) != found["is_loss"]
    assert page.count("Merging them would not") == sum(found["is_loss"] for found in findings["disputed"])


def test_a_change_whose_gain_shows_as_zero_is_not_offered(db, admin, client_of):
    load_demo()
    index = Index.objects.get()
    check_health(index=index, progress=lambda share: None)
    report, branches = HealthReport.objects.get(), tree_of(index).children()[:2]
    common = {"units": 9, "share_of_errors": 0.1, "depth": 1, "accuracy": 0.8, "accuracy_by_chance": 0.8, "homes": {}}
    report.findings["catch_alls"] = [
        common | {"topic": branch.key, "accuracy_without": without}
        for branch, without in zip(branches, (0.8003, 0.81), strict=True)
    ]
    report.save()
    page = client_of(admin).get(f"/indexes/{index.slug}/tree/health/").text
    assert [f"/{branch.key}/dissolve/?spread" in page for branch in branches] == [False, True]
