import io
import json
from functools import partial

import pytest
from django.core.management import CommandError, call_command
from lxml import etree

from legalindex.indexing.filing.tree_edits import edit_tree
from legalindex.legislation.models import Change, Code, Edition, IndexedCode
from legalindex.publishing.changes import recent_changes
from legalindex.publishing.following import VISITOR
from legalindex.topics import edits
from legalindex.topics.services import update_index
from legalindex.web.difference import brief_difference, facing_lines
from tests.amending import AMENDMENT, OIL, PERMITS, SEWAGE, amend, published_index
from tests.library import code, decide, make_index, unit

INDEX = "/indexes/environment"
LISTS = ["/changes/", "/codes/rivers/changes/", f"{INDEX}/changes/", f"{INDEX}/topics/media/changes/"]
FEEDS = [*(f"{address}feed/" for address in LISTS), f"{INDEX}/topics/media/feed/"]


@pytest.fixture
def index(admin):
    return published_index(admin)


def listed(client, **query):
    rows = client.get("/api/changes/", query).json()["results"]
    return sorted((row["article"], row["kind"], row["topics"]) for row in rows)


def exported(*options):
    output = io.StringIO()
    call_command("export", "changes", "--index", "environment", *options, stdout=output)
    return sorted((json.loads(line) for line in output.getvalue().splitlines()), key=lambda line: line["article"])


def test_the_export_has_what_the_edition_did(index):
    amend()
    line = {"code": "rivers", "date": "2024-05-01"}
    assert exported() == [
        line | {"article": "art-1", "kind": "amended", "topics": ["water"]},
        line | {"article": "art-3", "kind": "repealed", "topics": ["waste"]},
        line | {"article": "art-9", "kind": "new", "topics": []},
    ]
    amend([SEWAGE], "2099-01-01", published=False)
    assert len(exported("--since", "2024-05-01")) == 3 and exported("--since", "2024-05-02") == []
    with pytest.raises(CommandError, match="year first"):
        exported("--since", "1/5/2024")


@pytest.mark.parametrize("few", [0, 100], ids=["large topic", "small topic"])
def test_changes_by_topic_and_period(index, client, admin, expert, monkeypatch, few):
    monkeypatch.setattr("legalindex.publishing.changes._FEW_ENTRIES", few)
    amend()
    under = partial(listed, client, index="environment")
    assert under(topic="media") == [("art-1", "amended", ["water"]), ("art-3", "repealed", ["waste"])]
    assert under(topic="procedure") == under(until="2024-04-30") == under(since="2024-05-02") == []
    decide(unit(index, "rivers", 9), expert, "air")
    edit_tree(index=index, plan=partial(edits.merge, key="waste", into="air"), by=admin)
    assert under(topic="air") == [("art-3", "repealed", ["air"]), ("art-9", "new", ["air"])]
    assert "Smoke" not in client.get("/changes/", {"kind": "repealed"}).text
    assert len(recent_changes(VISITOR, 2)) == 2


def test_the_topics_of_a_whole_act_go_for_its_articles(admin, api_of):
    make_index(codes=[code("rivers", [SEWAGE | {"topics": []}], topics=["water"], date="2020-01-01")], unit="code")
    amend([OIL])
    assert listed(api_of(admin), index="environment", topic="media") == [("art-1", "amended", ["water"])]


def test_a_repealed_act_is_reported_under_its_topics(index, client):
    amend([SEWAGE, PERMITS], repealed="2025-01-01")
    assert listed(client, index="environment", topic="water") == [("art-1", "repealed", ["water"])]
    assert "The whole act was repealed on 1 January 2025" in client.get("/changes/").text


def test_pages_and_feeds_have_the_redline(index, client):
    amend()
    for address in LISTS:
        assert "<del>sewage</del><ins>oil</ins>" in client.get(address).text
    for address in FEEDS:
        text = " ".join(etree.fromstring(client.get(address).content).itertext())
        assert "<del>sewage</del><ins>oil</ins>" in text and "Repealed: Article 3 Dumps" in text


def test_any_two_editions_side_by_side(index, client):
    first = Edition.objects.get()
    amend()
    last = amend([OIL | {"text": OIL["text"].replace("oil", "acid")}, *AMENDMENT[1:]], "2025-01-01")
    article = Change.objects.filter(kind="amended").first().article_id
    for address in ("/codes/rivers/editions/", f"/articles/{article}/editions/"):
        assert "<del>oil</del>" in client.get(address).text
        page = client.get(address, {"from": last.pk, "to": first.pk}).text
        assert "<del>sewage</del>" in page and "<ins>acid</ins>" in page and "oil" not in page
    rows = client.get("/api/edition-differences/", {"code": "rivers", "first": first.pk, "second": last.pk}).json()
    assert [row["kind"] for row in rows["results"]] == ["amended", "renumbered", "new", "repealed"]


def everything_shown(client):
    pairs = [f"?from={a.pk}&to={b.pk}" for a in Edition.objects.all() for b in Edition.objects.all()]
    addresses = [*LISTS, *FEEDS, "/api/changes/", *(f"/codes/rivers/editions/{pair}" for pair in pairs)]
    for change in Change.objects.all():
        addresses += [f"/changes/{change.pk}/", f"/articles/{change.article_id}/editions/"]
    return " ".join(client.get(address).text for address in addresses)


def test_a_withdrawn_or_coming_edition_shows_nowhere(index, client):
    secret = [SEWAGE | {"text": SEWAGE["text"].replace("sewage", "zebras")}, AMENDMENT[3] | {"text": "Of zebras."}]
    amend(secret, "2022-01-01", published=False)
    amend([OIL])
    amend(secret, "2099-01-01", published=False)
    shown = everything_shown(client)
    assert "oil" in shown and "zebras" not in shown and "2099" not in shown


def test_a_private_act_or_index_shows_nowhere(index, client):
    amend()
    IndexedCode.objects.update(withheld=True)
    assert listed(client, index="environment") == [] and "/topics/waste/" not in client.get("/changes/").text
    IndexedCode.objects.update(withheld=False)
    update_index(index=index, published=False)
    assert [topics for *_, topics in listed(client)] == [[], [], []]
    Code.objects.update(published=False)
    assert "discharge" not in everything_shown(client)


def test_a_list_shows_only_what_changed_in_a_long_text():
    same = "".join(f"{number}. This stays.\n" for number in range(200))
    assert brief_difference(f"{same}Old rule.", f"{same}New rule.") == "[…]\n<del>Old</del><ins>New</ins> rule.\n"
    assert len(brief_difference("", "word " * 5000)) < 1000
    assert facing_lines("Same.\nA <b>.", "Same.\nA <i>.")[1] == ("A &lt;<del>b</del>&gt;.", "A &lt;<ins>i</ins>&gt;.")
