"""The machine's entries: marked in every count, and hidden from whoever holds their unit as a spot check."""

from unittest import mock

import pytest

from legalindex.accounts.models import Role
from legalindex.indexing.quality import provisional
from legalindex.indexing.queue.next_unit import take
from legalindex.indexing.reading.comparison import Choice, Comparison
from legalindex.publishing.services import publish_index
from legalindex.topics.tree import tree_of
from tests.library import decide, make_user, unit
from tests.reviewing import set_review, suggest

INDEX = "/indexes/environment/"


@pytest.fixture
def smoke(index, admin):
    """An article that the machine has filed under Air."""
    publish_index(index=index, published=True, with_codes=True, by=admin)
    smoke = unit(index, "chimneys", 1)
    suggest(smoke, "air")
    set_review(index, provisional_percent=95)
    with mock.patch.object(provisional, "threshold_for", return_value=0.8):
        provisional.file_provisionally(index)
    return smoke


@pytest.mark.parametrize(
    ("address", "trace"),
    [
        ("/articles/{article}/", "topics/air/"),
        ("/codes/chimneys/", "topics/air/"),
        (INDEX + "topics/air/", "dark smoke"),
        (INDEX + "topics/media/feed/", "dark smoke"),
        (INDEX, "provisional"),
        ("/search/?q=chimney", "topics/air/"),
        ("/search/?q=chimney", "topic=air"),
        ("/search/?q=chimney&index=environment&topic=air", "dark smoke"),
        ("/api/search/?q=chimney&topic=air", "dark smoke"),
        ("/api/articles/{article}/", '"air"'),
        ("/api" + INDEX + "entries/", '"air"'),
        ("/api" + INDEX + "counts/", '"provisional":1'),
    ],
)
def test_a_spot_check_is_hidden_from_its_holder_alone(smoke, expert, client, client_of, api_of, address, trace):
    assert take(smoke, expert, audit=True)
    reader_of = api_of if address.startswith("/api") else client_of
    address = address.format(article=smoke.article_id)
    answers = [reader.get(address) for reader in (reader_of(expert), reader_of(make_user(Role.EXPERT)), client)]
    assert [(answer.status_code, trace in answer.text) for answer in answers] == [
        (200, False),
        (200, True),
        (200, True),
    ]


def test_an_estimate_leaves_out_the_holders_spot_check(smoke, expert, admin):
    assert take(smoke, expert, audit=True)
    tree, choice = tree_of(smoke.index), Choice(estimate=True)
    assert smoke.pk in Comparison(admin, tree, choice).units()
    assert smoke.pk not in Comparison(expert, tree, choice).units()


def test_an_index_that_shows_no_code_lists_no_entries(index, admin, client):
    publish_index(index=index, published=True, with_codes=False, by=admin)
    assert client.get(f"/api{INDEX}entries/").json()["results"] == []


def test_a_spot_check_shows_once_it_is_decided(smoke, expert, client_of, read):
    assert take(smoke, expert, audit=True)
    decide(smoke, expert, "air")
    page = read(INDEX + "topics/air/", client_of(expert))
    assert "dark smoke" in page and "provisional" not in page


def test_every_count_gives_the_machines_entries_apart(smoke, admin, client, client_of, read):
    assert "3, of which 1 provisional" in read(INDEX)
    assert "1, of which 1 provisional" in read(INDEX + "?find=air")
    media = read(INDEX + "topics/media/")
    assert "3 articles, of which 1 provisional" in media
    # Once for the subtopic, and once for the code.
    assert media.count(">1, of which 1 provisional<") == 2
    editor = read(INDEX + "tree/topics/air/", client_of(admin))
    assert ">1, of which 1 provisional<" in editor and "1 article, of which 1 provisional" in editor
    assert client.get(f"/api{INDEX}counts/").json()["results"] == [
        {"id": "media", "count": 3, "provisional": 1},
        {"id": "procedure", "count": 3, "provisional": 0},
    ]
