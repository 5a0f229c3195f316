"""Reading an act as it stood on a day."""

import lxml.html
import pytest

from legalindex.legislation.models import Code, Edition, Placement
from tests.library import add_codes, article, code

FIRST = [article(1, "Boats are slow. See Article 2."), article(2, "Article 1 of the Rivers Act applies.")]
BUOYS = article(3, "Buoys mark the channel.")


def edition(speed, date, *more):
    articles = [FIRST[0] | {"text": f"Boats are {speed}. See Article 2."}, FIRST[1], *more]
    add_codes(code("boats", articles, **({"date": date} if date else {})))
    return Edition.objects.latest("pk")


@pytest.fixture
def boats(published):
    editions = [edition("slow", "2020-01-01"), edition("swift", "2022-03-01"), edition("fast", "2024-05-01", BUOYS)]
    Code.objects.update(published=True)
    return editions


@pytest.mark.parametrize(
    ("day", "speed"), [("2020-01-01", "slow"), ("2022-02-28", "slow"), ("2022-03-01", "swift"), ("2090-01-01", "fast")]
)
def test_a_day_gives_its_edition(boats, read, client, day, speed):
    assert f"Boats are {speed}" in read(f"/codes/boats/?on={day}")
    assert f"Boats are {speed}" in read(f"/codes/boats/articles/art-1/?on={day}")
    assert speed in client.get("/api/articles/", {"code": "boats", "on": day}).json()["results"][0]["text"]


def test_an_old_edition_says_when_it_applied(boats, read):
    assert "applied from 1 March 2022 until 30 April 2024" in read("/codes/boats/?on=2023-01-01")
    assert "as it stood on 1 January 2023" in read("/codes/boats/articles/art-1/?on=2023-01-01")


@pytest.mark.parametrize("day", ["2021-06-01", "2025-01-01"])
@pytest.mark.parametrize("address", ["/codes/boats/", "/codes/boats/articles/art-2/"])
def test_links_and_contents_keep_the_day(boats, client, address, day):
    page = lxml.html.fromstring(client.get(address, {"on": day}, follow=True).content)
    links = page.xpath("//*[@class='law' or @class='crumbs' or contains(@class, 'contents')]//a/@href")
    onward = [link for link in links if link.startswith(("/articles/", "/codes/boats/"))]
    assert len(onward) > 1 and all(f"on={day}" in link for link in onward)


def test_no_other_text_stands_in_for_that_of_a_day(boats, read, client):
    assert "first edition here applies from 1 January 2020" in read("/codes/boats/?on=2019-12-31")
    buoys = Placement.objects.get(code__key="boats", number="3").article_id
    absent = read(f"/articles/{buoys}/?on=2021-01-01")
    assert "was not part of the act" in absent and "Buoys" not in absent
    assert client.get(f"/api/articles/{buoys}/", {"on": "2021-01-01"}).status_code == 404
    assert client.get("/codes/boats/", {"on": "1/2/2021"}).status_code == 400


def test_a_withdrawn_edition_is_a_gap(boats, read, client_of, admin):
    Edition.objects.filter(pk=boats[1].pk).update(published=False)
    gap = read("/codes/boats/?on=2023-01-01")
    assert "has been withdrawn" in gap and "Boats are" not in gap
    assert "until 28 February 2022" in read("/codes/boats/?on=2021-01-01")
    assert "swift" in read("/codes/boats/?on=2023-01-01", client_of(admin))


def test_a_private_coming_edition_leaves_no_trace(boats, read):
    Edition.objects.filter(pk=edition("flying", "2099-01-01", BUOYS).pk).update(published=False)
    later = read("/codes/boats/?on=2100-01-01")
    assert "Boats are fast" in later and "2099" not in later and "2098" not in later


def test_an_unknown_day_is_not_guessed(published, read, admin, client_of):
    edition("slow", None)
    edition("fast", "2024-05-01")
    old = read("/codes/boats/?on=2001-01-01", client_of(admin))
    assert "slow" in old and "applied until 30 April 2024" in old and "may not be the text" in old


def test_search_within_the_act_keeps_the_day(boats, client):
    asked = {"code": "boats", "on": "2023-01-01"}
    page = lxml.html.fromstring(client.get("/search/", asked | {"q": "swift"}).content)
    (link,) = page.xpath("//*[@class='found']/h3/a/@href")
    assert link.endswith("?on=2023-01-01") and client.get("/search/", asked | {"q": "1"}).url == link
    assert "swift" in client.get(page.xpath("//a[contains(@href, 'to=print')]/@href")[0]).text
    assert client.get("/api/search/", asked | {"q": "buoys"}).json()["results"] == []
    Edition.objects.filter(pk=boats[1].pk).update(published=False)
    for closed in (asked, {"code": "boats", "edition": boats[1].pk}):
        assert client.get("/search/", closed | {"q": "swift"}).status_code == 404


def test_an_article_has_no_further_version_where_only_its_spacing_differs(boats, client):
    edition("\nfast", "2025-01-01", BUOYS)
    assert len(client.get("/codes/boats/articles/art-1/", follow=True).context["versions"]) == 3


def test_an_edition_of_some_articles_does_not_repeal_the_others(boats, client):
    Edition.objects.filter(pk=boats[1].pk).update(partial=True)
    boats[1].placements.filter(key="art-2").delete()
    assert len(client.get("/codes/boats/articles/art-2/", follow=True).context["versions"]) == 1


def test_editions_side_by_side_answer_a_day_without_text(boats, client):
    assert client.get("/codes/boats/editions/?on=1999-01-01").context["reason"] == "before"


def test_undated_editions_can_be_told_apart_and_their_changes_are_in_reading_order(published, client):
    edition("slow", None)
    edition("fast", None, BUOYS)
    Code.objects.update(published=True)
    options = lxml.html.fromstring(client.get("/codes/boats/editions/").text).xpath("//select[@name='from']/option")
    assert len({option.text for option in options}) == 2
    assert [row.change.placement.number for row, _ in client.get("/changes/").context["changes"]] == ["1", "3"]
