import lxml.html
import pytest

from legalindex.indexing.filing.parts import paragraph_unit
from legalindex.legislation.models import Code
from legalindex.publishing.services import publish_index
from tests.library import add_codes, article, code, decide, make_index, unit

PAGE, API = "/indexes/environment/compare/", "/api/indexes/environment/comparison/"
THREE = "1. Rivers are clean.\n2. Lakes are clean.\n3. Wells are clean."


@pytest.fixture
def index(admin):
    def act(place, *topics):
        articles = [article(n, f"{THREE} So says {place}.", given) for n, given in enumerate(topics, 1)]
        return code(place.lower(), articles, f"{place} Act 2001", jurisdiction=place)

    acts = [act("North", ["water"], ["air"]), act("South", ["water"], None), act("East", ["air"]), act("West", None)]
    index = make_index(codes=[*acts, act("Isles", ["air"], None)])
    publish_index(index=index, published=True, with_codes=True, by=admin)
    return index


def test_each_column_says_how_far_it_was_reviewed(index, client):
    rows = client.get(f"{API}columns/", {"topic": "water"}).json()["results"]
    assert {row["name"]: (row["count"], row["review"]) for row in rows} == {
        "North": (1, "all"),
        "South": (1, "part"),
        "East": (0, "all"),
        "Isles": (0, "part"),
        "West": (0, "none"),
    }
    page = client.get(f"{PAGE}side-by-side/", {"topic": "water"}).text
    assert "So says North" in page and "So says South" in page and "have not been reviewed yet" in page


def test_chosen_columns_leave_out_what_is_private(index, client):
    Code.objects.filter(key="south").update(published=False)
    page = client.get(f"{PAGE}side-by-side/?topic=water&jurisdiction=South&jurisdiction=East&code=north&code=south")
    assert [drawn["column"].name for drawn in page.context["columns"]] == ["East", "North Act 2001"]
    assert "South Act" not in page.text and "So says South" not in page.text


def test_a_cell_leads_to_its_column(index, client):
    row = lxml.html.fromstring(client.get(PAGE).content).xpath("//tr[th='North']")[0]
    (drawn,) = client.get(row.xpath(".//a/@href")[-1]).context["columns"]
    assert (drawn["column"].name, len(drawn["passages"])) == ("North", 2)


def test_years_that_match_nothing_are_not_called_an_empty_index(index, client):
    page = client.get(PAGE, {"since": 2050}).text
    assert "dates from these years" in page and "Nothing is filed here yet" not in page


@pytest.mark.parametrize("excerpts", [False, True])
def test_paragraphs_come_in_their_own_order(index, expert, client, excerpts):
    for label in "312":
        decide(paragraph_unit(unit(index, "west", 1), label), expert, "water")
    if excerpts:
        index.units.exclude(paragraph="").update(pinned=True, start=0)
    listed = client.get(f"{PAGE}articles/", {"jurisdiction": "West"}).context["units"]
    rows = client.get(f"{API}units/", {"jurisdiction": "West"}).json()["results"]
    assert [each.paragraph for each in listed] == [row["part"] for row in rows] == ["1", "2", "3"]


@pytest.mark.parametrize("topic", ["water", "media"])
def test_a_long_article_shows_its_passage_about_the_topic(index, client, admin, topic):
    long = "\n".join([*["The council meets in the town hall."] * 30, "Drinking water is tested every week. " * 2])
    add_codes(code("long", [article(1, long, ["water"])]), index=index)
    publish_index(index=index, published=True, with_codes=True, by=admin)
    page = lxml.html.fromstring(client.get(f"{PAGE}side-by-side/", {"topic": topic, "code": "long"}).content)
    (shown,) = page.xpath("//article//div[@class='passage']/p")
    assert shown.text_content().startswith("Drinking water") and shown.findtext("mark") == "water"
    assert "town hall" in page.xpath("string(//article//details)")
