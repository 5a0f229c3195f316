import datetime
import re
from html import unescape

from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from legalindex.importing.editions import set_repeal
from legalindex.legislation.models import Code, Edition
from legalindex.legislation.references.queries import DrawnLink
from legalindex.web.reader.wording import draw_wording
from tests.amending import AMENDMENT, published_index
from tests.library import FILED, add_codes, article, code, decide, unit
from tests.web.reader.conftest import HARBOURS

ONE, TWO, THREE, FOUR = ({key: value for key, value in one.items() if key != "topics"} for one in FILED["provisions"])
TABLE = "The limits:\nSalt | mg\nNitrate | 50"


def amend(*articles, date="2022-01-01"):
    add_codes(code("rivers", list(articles), date=date))
    return Edition.objects.get(code__key="rivers", in_force_from=date)


def test_an_article_shows_its_paragraphs_links_topics_and_citers(published, client, read):
    target = client.get("/codes/rivers/articles/art-3/").url
    page = read("/codes/harbours/articles/art-1/")
    assert 'id="p2"' in page and f'href="{target}"' in page and "/topics/waste/" in page
    assert "Masters" in page.partition('id="cited-by"')[2]
    assert "Ships" in read("/codes/rivers/cited-by/")
    preview = read(client.get("/codes/harbours/articles/art-1/").url + "?preview=2")
    assert "Rivers Act applies" in preview and "on board" not in preview


def test_an_address_keeps_its_article_through_renumbering(published, client, read):
    address = client.get("/codes/rivers/articles/art-4/").url
    inserted = article(4, "Anglers hold a licence for each rod that they use.")
    amend(ONE, TWO, THREE, inserted, FOUR | {"id": "art-5", "number": "5"})
    assert re.search("<h1.*Article 5.*Appeal", read(address))
    assert client.get("/codes/rivers/articles/art-5/").url == address
    assert "Anglers" in read("/codes/rivers/articles/art-4/")


def test_editions_past_and_coming(published, read):
    first = Edition.objects.get(code__key="rivers")
    amend(ONE | {"text": "No person shall discharge oil into a river or lake."}, TWO, THREE)
    year = datetime.date.today().year + 2
    coming = amend(
        ONE | {"text": "No person shall discharge acid into a river or lake."}, TWO, THREE, date=f"{year}-01-01"
    )
    assert "takes force" not in read("/codes/rivers/")
    Edition.objects.update(published=True)
    today = read("/codes/rivers/")
    assert "discharge oil" in today and f"takes force on 1 January {year}" in today and "not yet rechecked" in today
    assert "This article changes on" in read("/codes/rivers/articles/art-1/")
    assert "changes on" not in read("/codes/rivers/articles/art-2/")
    old = read(f"/codes/rivers/articles/art-1/?edition={first.pk}")
    assert "sewage" in old and "has been replaced" in old
    assert "not yet in force" in read(f"/codes/rivers/?edition={coming.pk}")
    repealed = read("/codes/rivers/articles/art-4/")
    assert "This article is repealed" in repealed and "six weeks" in repealed
    assert "Nothing is filed" in read("/indexes/environment/topics/appeals/")
    Code.objects.filter(key="rivers").update(repealed=True, repealed_on="2024-05-01")
    assert "repealed on 1 May 2024" in read("/codes/rivers/")
    assert "No article matches" in read("/search/?q=oil")


def test_experts_see_filed_articles_that_cite_a_changed_one(published, expert, client_of, api_of, read):
    desk, address = client_of(expert), "/indexes/environment/review/amendments/"
    amend(ONE, TWO | {"text": "The agency grants a permit on written application."}, THREE, FOUR, date="2021-01-01")
    assert "Ships" not in read(address, desk)
    amend(ONE, TWO, THREE | {"text": "A discharge into a river without a permit is punished by a heavy fine."}, FOUR)
    assert "Ships" in read(address, desk) and "Changed on 1 January 2022" in read(address, desk)
    assert "1 article that cites this one" in read("/codes/rivers/articles/art-3/", desk)
    assert "that cites this one" not in read("/codes/rivers/articles/art-3/")
    [listed] = api_of(expert).get("/api/indexes/environment/amendments/").json()["results"]
    assert (listed["article"], listed["cited_by"]) == ("art-3", [{"code": "harbours", "article": "art-1"}])
    decide(unit(published, "harbours", 1), expert, "waste")
    assert "Ships" not in read(address, desk)
    amend(ONE, TWO, FOUR, date="2023-01-01")
    assert "Repealed on 1 January 2023" in read(address, desk)


def test_an_article_that_cites_a_repealed_act_leaves_the_list_once_it_is_filed_again(published, expert, api_of):
    address = "/api/indexes/environment/amendments/"
    set_repeal(code=Code.objects.get(key="rivers"), on=datetime.date(2023, 1, 1), by=None)
    assert api_of(expert).get(address).json()["count"] == 1
    decide(unit(published, "harbours", 1), expert, "waste")
    assert api_of(expert).get(address).json()["count"] == 0


def test_a_long_code_comes_in_pages_that_hold_each_article_once(published, admin, client_of, read):
    articles = [article(n, f"Duty {n}.", path=[f"Book {n // 70}", f"Title {n // 30}"]) for n in range(140)]
    add_codes(code("civil", articles))
    reader = client_of(admin)
    pages = [read(f"/codes/civil/?page={number}", reader) for number in (1, 2, 3)]
    assert re.findall(r"Duty (\d+)\.", "".join(pages)) == [str(n) for n in range(140)]
    assert read("/codes/civil/?page=all", reader).count("Duty ") == 140
    for here, page in enumerate(pages, 1):
        for address, number, anchor in re.findall(r'href="(/codes/civil/)?(?:\?page=(\d))?#([\w-]+)"', page):
            assert f'id="{anchor}"' in pages[int(number or (1 if address else here)) - 1]


def test_queries_do_not_grow_with_the_rows(published, client):
    target = client.get("/codes/rivers/articles/art-3/").url
    addresses = ["/codes/", "/codes/harbours/", target, "/indexes/environment/", "/search/?q=waste"]
    addresses += ["/indexes/environment/topics/media/", "/indexes/environment/topics/media/feed/", "/api" + target]
    addresses += ["/api/indexes/environment/entries/", "/api/articles/?code=harbours", "/api/search/?q=waste"]

    def queries():
        counts = []
        for address in addresses:
            client.get(address)
            with CaptureQueriesContext(connection) as made:
                assert client.get(address).status_code == 200
            counts.append(len(made))
        return counts

    # A feed that has any change in it takes further queries, so there is one from the start.
    ships, masters = HARBOURS["provisions"]
    amended = [ships | {"text": ships["text"] + " Boats too."}, masters]
    add_codes(code("harbours", amended, date="2020-06-01"), index=published)
    before = queries()
    rules = [article(n, "Waste: Article 3 of the Rivers Act applies.", ["waste", "air"]) for n in range(3, 9)]
    harbours = code("harbours", [article(1, "Ships."), article(2, "Masters."), *rules], date="2021-01-01")
    add_codes(harbours, *(code(f"port-{n}", rules) for n in range(3)), index=published)
    Code.objects.update(published=True)
    assert queries() == before


@given(st.text('ab <&"\n1.(', max_size=40), st.lists(st.integers(0, 40), max_size=12), st.booleans())
def test_a_drawn_wording_is_well_formed_and_says_the_same(text, places, anchors):
    cuts = sorted(places[:6])
    links = [DrawnLink(*span, address='https://example.org/"<') for span in zip(cuts[::2], cuts[1::2], strict=False)]
    html = draw_wording(text, links, zip(places[6::2], places[7::2], strict=False), anchors=anchors)
    etree.fromstring(f"<div>{html}</div>")
    assert "".join(unescape(strip_tags(html)).replace("¶", "").split()) == "".join(text.split())


def test_bad_parameters_never_break_a_page(published, client):
    target = client.get("/codes/rivers/articles/art-3/").url
    pages = [
        "/codes/",
        "/codes/rivers/",
        target,
        "/indexes/environment/",
        "/indexes/environment/topics/media/",
        "/search/",
    ]
    calls = ["/api/search/", "/api/articles/", "/api/codes/", "/api" + target, "/api/indexes/environment/entries/"]
    for junk in ("%", "9" * 30, "-1"):
        for names in ("page q find title preview", "edition code topic index jurisdiction"):
            for address in pages + calls:
                assert client.get(address, dict.fromkeys(names.split(), junk)).status_code in (200, 400, 404)
    assert client.get(f"/articles/{'9' * 30}/").status_code == 404


def test_rows_of_cells_are_drawn_as_a_table():
    html = etree.fromstring(f"<div>{draw_wording(TABLE, marks=[(22, 29)])}</div>")
    assert [["".join(cell.itertext()) for cell in row] for row in html.iter("tr")] == [
        ["Salt", "mg"],
        ["Nitrate", "50"],
    ]
    assert (html.findtext("p"), html.findtext(".//td/mark")) == ("The limits:", "Nitrate")


def test_a_cited_chapter_leads_to_its_place_unless_its_name_repeats(db, client):
    paths = [["Part I. Air", "Chapter 1. Smoke"], ["Part I. Air", "Chapter II. Dust"], ["Part II. Soil", "Chapter 1"]]
    long = code("long", [article(n, "A rule.", path=paths[n // 40]) for n in range(1, 120)], "Long Act 2001")
    citing = "See Chapter 2 of the Long Act 2001. See Chapter 1 of the Long Act 2001. See Part 2 of the Long Act 2001."
    add_codes(long, code("citing", [article(1, citing)]))
    Code.objects.update(published=True)
    page = client.get("/codes/citing/articles/art-1/", follow=True).text
    dust, repeated, soil = map(unescape, re.findall(r'<a data-preview href="([^"]+)"', page))
    for address, title in [(dust, "Chapter II. Dust"), (soil, "Part II. Soil")]:
        place, anchor = client.get(address)["Location"].split("#")
        assert title in etree.HTML(client.get(place).text).xpath("string(//*[@id=$id])", id=anchor)
        assert title in client.get(f"{address}&preview").text
    assert client.get(repeated).status_code == 200


def test_a_cited_link_keeps_its_words_and_leads_on_if_they_are_withdrawn(admin, client, read):
    published_index(admin)
    cited = re.search(r"<span data-address>(.*?)<", read("/codes/rivers/articles/art-1/"))[1]
    printed = client.get("/downloads/?what=topic&index=environment&topic=water&to=print").text
    amendment = amend(*AMENDMENT)
    assert cited in printed and "discharge sewage" in read(cited)
    Edition.objects.exclude(pk=amendment.pk).update(published=False)
    gone = client.get(cited)
    assert gone.status_code == 404 and "Read the latest text" in gone.text and "sewage" not in gone.text
