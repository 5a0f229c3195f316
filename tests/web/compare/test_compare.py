import csv

import lxml.html
import pytest

from legalindex.indexing.reading.comparison import year_of
from legalindex.legislation.models import Code
from legalindex.topics.services import update_index
from tests.library import article, code, make_index, run_jobs

PAGE, API = "/indexes/environment/compare/", "/api/indexes/environment/comparison/"


def act(region, year, **filed):
    topics = [[topic] for topic, count in filed.items() for _ in range(count)]
    articles = [article(n, "A rule on smoke in the air.", given) for n, given in enumerate([*topics, None], 1)]
    return code(f"{region}-{year}", articles, f"Act of {year}", jurisdiction=region)


@pytest.fixture
def regions(db):
    both = act("=East", 2010, water=1)
    both["provisions"][0]["topics"] += ["air", "permits"]
    return make_index(
        codes=[act("North", 2001, water=9), act("North", 2003, permits=1), act("South", 2003, water=2, permits=8), both]
    )


def counts(answer):
    return {row["name"]: [figure["count"] for figure in row["figures"]] for row in answer.json()["rows"]}


def test_the_tables_count_each_decided_article_once(regions, expert, api_of):
    api = api_of(expert)
    assert counts(api.get(API)) == {"=East": [1, 1, 1], "North": [10, 9, 1], "South": [10, 2, 8]}
    assert counts(api.get(API, {"branch": "media", "until": 2002})) == {"North": [9, 9]}
    trend = counts(api.get(API, {"table": "trends", "jurisdiction": "North"}))
    assert trend == {"All": [9, 0, 1], "Environmental media": [9, 0, 0], "Procedure": [0, 0, 1]}
    assert list(counts(api.get(API, {"table": "distinctive"}))) == ["North: Environmental media", "South: Procedure"]
    alike = api.get(API, {"table": "likeness", "jurisdiction": "South"}).json()["rows"]
    assert [(row["name"], round(row["measure"], 2)) for row in alike] == [("South", 1), ("=East", 0.7), ("North", 0.3)]


@pytest.mark.parametrize("table", ["subjects", "trends"])
def test_every_figure_opens_that_many_articles(regions, expert, client_of, table):
    client = client_of(expert)
    links = lxml.html.fromstring(client.get(PAGE, {"table": table}).content).xpath("//table//a")
    assert len(links) > 6
    for link in links:
        shown = client.get(link.get("href")).context
        lists = [shown["units"]] if "units" in shown else [column["passages"] for column in shown["columns"]]
        assert sum(map(len, lists)) == int(link.text)


def test_an_estimate_is_apart_labelled_and_for_experts(regions, expert, client_of, api_of, client):
    assert not run_jobs()
    assert counts(api_of(expert).get(API, {"estimate": True}))["North"][0] == 12
    assert "This is an estimate" in client_of(expert).get(PAGE, {"estimate": 1}).text
    update_index(index=regions, published=True)
    Code.objects.filter(jurisdiction="South").update(published=True)
    assert client.get(API, {"estimate": True}).status_code == 401
    assert client.get(PAGE, {"estimate": 1}).context["jurisdictions"].keys() == {"South"}
    assert counts(client.get(API)) == {"South": [10, 2, 8]}


def test_the_csv_has_the_figures_and_no_formula(regions, expert, client_of):
    rows = list(csv.reader(client_of(expert).get(PAGE, {"format": "csv"}).content.decode("utf-8-sig").splitlines()))
    assert rows[:2] == [["Decided filings", "All", "Environmental media", "Procedure"], ["'=East", "1", "1", "1"]]


@pytest.mark.parametrize(
    ("key", "title", "year"),
    [
        ("32006R1907", "REACH", 2006),
        ("x", "Regulation (EC) No 1907/2006", 2006),
        ("x", "Legge regionale 31 luglio 2012, n. 15", 2012),
        ("x", "Grondwet", None),
    ],
)
def test_an_acts_year_is_its_own(key, title, year):
    assert year_of(key, title) == year


def test_a_regional_law_counts_for_the_region_in_its_urn(expert, client_of):
    filed = [article(1, "Norme sulle acque.", ["water"]), article(2, "Altre norme.", None)]
    make_index(
        codes=[
            code("urn:nir:regione.campania:legge:1993;10", filed, "Rifiuti", jurisdiction="it"),
            code("urn:nir:regione.campania:legge:2003;8", filed, "Residenze"),
            code("urn:nir:stato:legge:1990-08-07;241", filed, "Procedimento"),
        ]
    )
    page = client_of(expert).get(PAGE)
    rows = {row.name: row.figures[0].count for row in page.context["table"].rows}
    assert rows == {"Campania": 2, "Italy (State)": 1} and "3 texts are not decided yet" in page.text
