import pytest

from legalindex.accounts.models import Role
from legalindex.administration.indexes import start_index
from legalindex.importing.reversals import reverse_import
from legalindex.legislation.models import Import
from legalindex.topics.models import Index
from legalindex.topics.starters import LANGUAGES, STARTERS, starter
from legalindex.topics.tree import tree_of
from tests.drafting import ACTS
from tests.library import add_codes, make_user, run_jobs


@pytest.fixture
def bare(admin):
    index = start_index(by=admin, title="Bare", description="", unit="article", semantic=False)
    add_codes(*ACTS, index=index)
    return index


@pytest.fixture
def send(bare, admin, client_of):
    """Sends the review of a draft as the page has it, but for the fields given. A field is named by a topic's label."""
    client = client_of(admin)
    address = client.post("/indexes/bare/tree/draft/", {"leaves": 4}).url
    assert "<progress" in client.get(address).text and not run_jobs()
    rows = [row for branch, leaves in client.get(address).context["branches"] for row in [branch, *leaves]]

    def send(**changes):
        rows_sent = [row | changes.get(row["label"], {}) for row in rows]
        fields = {f"{name}-{row['id']}": row[name] for row in rows_sent for name in ("keep", "name", "note", "merge")}
        return client.post(address, {name: value for name, value in fields.items() if value is not False})

    return send


def paths(slug="bare"):
    tree = tree_of(Index.objects.get(slug=slug))
    return [tree.path(topic) for topic in tree.below() if not tree.children(topic)]


def test_a_reviewed_draft_is_one_import_that_can_be_reversed_and_made_again(bare, send, admin, client_of):
    assert paths() == []
    changes = {"Discharges": {"name": "Emissions"}, "Smoke": {"merge": "emissions"}, "Appeals": {"keep": False}}
    for _click in range(2):
        assert send(**changes).url == "/indexes/bare/review/teach/"
    assert [path.split(" › ")[-1] for path in paths()] == ["Emissions", "Penalties"]
    merged = bare.topics.get(label="Emissions")
    assert merged.synonyms == ["Smoke"] and "sewage" in merged.description and "chimney" in merged.description
    assert "Start by teaching" in client_of(admin).get("/").text

    reverse_import(source=Import.objects.get(content="topics"), by=admin)
    assert paths() == [] and "draft topics from the acts" in client_of(admin).get("/").text
    send(Pollution={"keep": False})
    assert {"Discharges", "Smoke"} < set(paths())


@pytest.mark.parametrize(
    ("changes", "refusal"),
    [
        ({"Smoke": {"merge": "Zebras"}}, "no topic of its level"),
        ({"Smoke": {"merge": "Pollution"}}, "no topic of its level"),
        ({"Smoke": {"merge": "Appeals"}, "Appeals": {"merge": "Smoke"}}, "leads back to it"),
        ({"Smoke": {"merge": "Appeals"}, "Appeals": {"keep": False}}, "which is dropped"),
        ({"Smoke": {"name": "discharges"}}, "side by side"),
        ({label: {"keep": False} for label in ("Discharges", "Smoke", "Penalties", "Appeals")}, "at least one"),
    ],
)
def test_a_refused_review_stores_nothing_and_keeps_what_was_typed(send, changes, refusal):
    page = send(**changes | {"Pollution": {"name": "Nuisance"}}).text
    assert refusal in page and 'value="Nuisance"' in page and paths() == []


def test_a_stale_tab_cannot_change_the_topics_that_were_added_meanwhile(send):
    send()
    before = paths()
    assert "already has a topic" in send(Smoke={"name": "Fumes"}).text and paths() == before


def test_a_branch_with_the_name_of_a_top_branch_adds_its_topics_to_that(send):
    send(Smoke={"keep": False})
    before = paths()
    send(**{label: {"keep": False} for label in ("Discharges", "Penalties", "Appeals")})
    assert sorted(paths()) == sorted([*before, "Pollution › Smoke"])


def test_the_api_drafts_and_adopts(bare, admin, api_of):
    api = api_of(admin)
    job = api.post("/api/indexes/bare/tree/drafts/", {"topics": 4}).json()["id"]
    assert api.post("/api/indexes/bare/tree/adopt/", {"draft": job}).status_code == 404
    assert not run_jobs()
    topics = {topic["label"]: topic for topic in api.get(f"/api/jobs/{job}/").json()["result"]["topics"]}
    assert topics["Smoke"]["size"] == 4 and topics["Smoke"]["samples"][0]["article"] == "art-2"
    body = {"draft": job, "changes": [{"id": topics["Smoke"]["id"], "label": "Air"}]}
    assert api_of(make_user(Role.EXPERT)).post("/api/indexes/bare/tree/adopt/", body).status_code == 403
    assert api.post("/api/indexes/bare/tree/adopt/", body).json()["import_id"]
    assert "Pollution › Air" in paths()


def test_a_starter_joins_a_tree_without_touching_its_namesakes(index, admin, api_of, client_of):
    page = client_of(admin).get("/indexes/environment/tree/draft/starters/general-provisions/")
    unticked = [row["label"] for _branch, rows in page.context["branches"] for row in rows if not row["keep"]]
    assert unticked == ["Penalties", "Appeals"] and "no lawyer has checked" in page.text
    own = index.topics.filter(key="penalties").values().get()
    assert (
        api_of(admin).post("/api/indexes/environment/tree/adopt/", {"starter": "general-provisions"}).status_code == 200
    )
    assert index.topics.filter(key="penalties").values().get() == own
    assert "Final provisions › Commencement" in paths("environment")
    assert "model-written" in index.topics.get(label="Final provisions").description


@pytest.mark.parametrize("name", STARTERS)
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_starter_topic_has_a_name_of_its_own_and_a_note(name, language):
    topics = starter(name, language).topics
    assert len({topic["label"] for topic in topics}) == len({topic["id"] for topic in topics}) == len(topics) > 10
    assert all(topic["description"] for topic in topics)
