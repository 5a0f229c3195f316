import json
from urllib.robotparser import RobotFileParser

import pytest
from lxml import etree, html

from legalindex.legislation.models import Code
from legalindex.publishing.services import publish_codes, publish_index
from tests.library import add_codes, article, code, make_index, unit

ELI = "http://data.europa.eu/eli/reg/2016/679/oj"
TITLE = 'The </script><b>"Data" Act'


@pytest.fixture
def public(index, admin):
    publish_index(index=index, published=True, with_codes=True, by=admin)
    publish_codes(codes=Code.objects.filter(key="chimneys"), published=False, by=admin)
    make_index("draft", codes=())


def listed(client, address):
    return etree.fromstring(client.get(address).content).xpath("//*[local-name() = 'loc']/text()")


def head_of(client, address):
    head = html.fromstring(client.get(address).text).head
    data = head.xpath("script[@type = 'application/ld+json']/text()")
    return {
        "canonical": head.xpath("string(link[@rel = 'canonical']/@href)"),
        "description": head.xpath("string(meta[@name = 'description']/@content)"),
        "data": json.loads(data[0]) if data else None,
    }


def test_the_sitemap_has_each_public_page_once_and_nothing_else(public, index, admin, client, client_of, monkeypatch):
    monkeypatch.setattr("legalindex.publishing.sitemap.IDS_A_FILE", 3)
    robots = RobotFileParser()
    robots.parse(client.get("/robots.txt").text.splitlines())
    signed_in = client_of(admin)
    files = listed(signed_in, robots.site_maps()[0])
    pages = [page for file in files for page in listed(signed_in, file)]
    assert sum("articles" in file for file in files) == 2
    assert [page for page in pages if "/articles/" in page] == [
        f"http://testserver/articles/{unit(index, 'rivers', number).article_id}/" for number in (1, 2, 3, 4)
    ]
    # The home page, the library, one index, its eight topics, one act and its four articles.
    assert len(pages) == len(set(pages)) == 16
    for page in pages:
        assert robots.can_fetch("*", page) and head_of(client, page)["canonical"] == page
    assert not robots.can_fetch("*", "/search/?q=river")


def test_an_act_and_its_articles_are_described(db, admin, client, settings):
    settings.SITE_URL = "https://law.example.org"
    for year in (2016, 2020):
        articles = [article(1, f'Personal  data\nof {year} are "protected".', heading="Scope")]
        add_codes(code("data", articles, TITLE, aliases=[ELI], date=f"{year}-05-04"))
    publish_codes(codes=Code.objects.all(), published=True, by=admin)
    act = head_of(client, "/codes/data/?utm_source=mail&page=1")
    assert (act["canonical"], act["description"]) == ("https://law.example.org/codes/data/", TITLE)
    expected = {"name": TITLE, "legislationIdentifier": ELI, "legislationDateVersion": "2020-05-04"}
    assert expected.items() <= act["data"].items() and act["data"]["legislationLegalForce"].endswith("/InForce")

    first = Code.objects.get().placements.earliest("pk")
    earlier = head_of(client, f"/articles/{first.article_id}/?on=2017-01-01")
    assert earlier["canonical"].endswith(f"/articles/{first.article_id}/?edition={first.edition_id}")
    assert earlier["description"] == 'Personal data of 2016 are "protected".'
    assert earlier["data"]["legislationLegalForce"].endswith("/NotInForce")
    assert (earlier["data"]["name"], earlier["data"]["isPartOf"]["sameAs"]) == ("Article 1 Scope", [ELI])


def test_the_catalogue_record_is_used(public, client):
    record = {"act_type": "Decree", "authority": "Council", "act_date": "2016-04-27", "summary": "Keeps rivers clean."}
    Code.objects.filter(key="rivers").update(official_link=ELI, **record)
    head = head_of(client, "/codes/rivers/")
    assert head["description"] == "Keeps rivers clean."
    expected = {"legislationType": "Decree", "legislationDate": "2016-04-27", "legislationIdentifier": ELI}
    assert expected.items() <= head["data"].items() and head["data"]["legislationPassedBy"]["name"] == "Council"


def test_a_private_act_has_no_metadata(public, admin, client_of):
    assert not any(head_of(client_of(admin), "/codes/chimneys/").values())
