import re

from lxml import etree

from legalindex.indexing.filing.parts import split_article
from legalindex.indexing.filing.writer import changing_units
from legalindex.indexing.models import ProvisionalFiling
from legalindex.publishing.services import publish_index
from legalindex.topics.models import Topic
from legalindex.topics.services import update_index
from legalindex.web.reader import topics
from tests.library import FILED, UNFILED, add_codes, decide, make_index, unit

TOPIC = "/indexes/environment/topics/{}/".format


def counts(page):
    return {
        key: int(count) for key, count in re.findall(r'/topics/(\w+)/">[^<]*</a>&nbsp;<span class="count">(\d+)', page)
    }


def test_counts_take_each_article_once_and_follow_decisions(published, expert, read, client):
    assert counts(read("/indexes/environment/")).items() >= {"media": 3, "water": 2, "air": 0, "procedure": 4}.items()
    decide(unit(published, "rivers", 1), expert, "air", "waste")
    assert counts(read("/indexes/environment/")).items() >= {"media": 3, "water": 1, "air": 1, "waste": 2}.items()
    answer = client.get("/api/indexes/environment/counts/?topic=media").json()["results"]
    assert {row["id"]: row["count"] for row in answer} == counts(read(TOPIC("media")))


def test_a_large_tree_opens_a_level_at_a_time(published, read, client, monkeypatch):
    monkeypatch.setattr(topics, "TOPICS_DRAWN", 4)
    assert counts(read("/indexes/environment/")) == {"media": 3, "procedure": 4}
    branch = client.get(TOPIC("media") + "subtopics/", headers={"HX-Request": "true"}).text
    assert counts(branch) == counts(read(TOPIC("media") + "subtopics/")) == {"water": 2, "air": 0, "waste": 1}
    assert counts(read("/indexes/environment/?find=wat")) == {"water": 2}


def test_a_topic_lists_its_subtopics_articles_by_code_across_pages(published, read, monkeypatch):
    monkeypatch.setattr(topics, "UNITS_A_PAGE", 2)
    pages = [read(TOPIC("procedure") + f"?page={number}") for number in (1, 2)]
    titles = [re.findall(r"<h[23][^>]*><a [^>]*>([^<]*)", page) for page in pages]
    assert titles == [
        ["Harbours Act", "Article 2 Masters", "Rivers Act", "Article 2 Permits"],
        ["Rivers Act", "Article 3", "Article 4 Appeal"],
    ]


def test_related_topics_other_parents_and_merges(published, read, client, admin, api_of):
    Topic.objects.filter(key="permits").update(see_also=["appeals"], other_parents=["media"])
    update_index(index=published, title="Environment")
    assert TOPIC("permits") in read(TOPIC("appeals")) and TOPIC("appeals") in read(TOPIC("permits"))
    assert TOPIC("permits") in read(TOPIC("media")) and "Also under" in read(TOPIC("permits"))
    assert api_of(admin).post("/api" + TOPIC("waste") + "merge/", {"into": "water"}).status_code == 200
    assert client.get(TOPIC("waste")).url == TOPIC("water")
    assert client.get(TOPIC("waste") + "feed/").url == TOPIC("water") + "feed/"
    assert "Ships" in read(TOPIC("water"))


def test_the_feed_is_newest_first_and_machine_entries_are_marked_everywhere(published, admin, client_of, read):
    add_codes(UNFILED, index=published)
    air = Topic.objects.get(key="air")
    smoke = unit(published, "chimneys", 1)
    with changing_units(published, [smoke.pk]):
        ProvisionalFiling.objects.create(unit=smoke, topics=[air.pk])
    reader = client_of(admin)
    feed = etree.fromstring(reader.get(TOPIC("media") + "feed/").content)
    titles = [title.text for title in feed.iterfind("{*}entry/{*}title")]
    assert len(titles) == 4 and "Smoke" in titles[0]
    assert ["machine" in title for title in titles] == [True, False, False, False]
    for address in (
        TOPIC("air"),
        TOPIC("media"),
        "/codes/chimneys/",
        "/codes/chimneys/articles/art-1/",
        "/search/?q=smoke",
    ):
        assert read(address, reader).count("filed by machine") == 1, address


def test_a_paragraph_that_is_filed_by_itself_is_shown_and_linked_as_such(published, expert, read):
    _first, second = split_article(unit(published, "harbours", 1))
    decide(second, expert, "air")
    page = read(TOPIC("air"))
    assert f'href="/articles/{second.article_id}/#p2"' in page and "applies" in page and "on board" not in page
    assert re.search(f"Paragraph 2:</span> <a href=.{TOPIC('air')}", read(f"/articles/{second.article_id}/"))


def test_an_index_of_whole_codes(admin, client, read):
    index = make_index(
        "acts", codes=[UNFILED | {"topics": ["air"]}, FILED | {"provisions": UNFILED["provisions"]}], unit="code"
    )
    publish_index(index=index, published=True, with_codes=True, by=admin)
    assert counts(read("/indexes/acts/"))["media"] == 1
    for address in ("/indexes/acts/topics/media/", "/indexes/acts/topics/media/feed/"):
        assert "Chimneys Act" in read(address) and "Rivers Act" not in read(address)
    for address in ("/codes/chimneys/", "/codes/chimneys/articles/art-1/"):
        assert "/topics/air/" in read(address)
    assert [row["code"] for row in client.get("/api/search/?q=smoke&topic=media").json()["results"]] == ["chimneys"]
    [entry] = client.get("/api/indexes/acts/entries/").json()["results"]
    assert (entry["code"], entry["article"], entry["topic"], entry["origin"]) == ("chimneys", None, "air", "imported")


def test_a_topic_says_when_its_list_may_be_incomplete(db, admin, expert, read):
    index = make_index(codes=[FILED])
    publish_index(index=index, by=admin, published=True, with_codes=True)
    add_codes(UNFILED, index=index)
    assert "not filed yet, so more rules" not in read(TOPIC("water")), "a private code shows nothing of itself"
    publish_index(index=index, by=admin, published=True, with_codes=True)
    assert "not filed yet, so more rules" in read(TOPIC("water"))
    for number in (1, 2, 3):
        decide(unit(index, "chimneys", number), expert, "air")
    assert "not filed yet, so more rules" not in read(TOPIC("water"))


def test_a_search_finds_part_of_the_words_and_a_dead_end_offers_no_stop_words(published, read):
    assert "<mark>sewage</mark>" in read("/search/?q=sewage+zebra")
    dead_end = read("/search/?q=to+a+zebra")
    assert "No article matches" in dead_end and "?q=a" not in dead_end and "?q=to" not in dead_end
