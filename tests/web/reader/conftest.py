import pytest

from legalindex.publishing.services import publish_index
from tests.library import FILED, article, code, make_index
from tests.reviewing import compact

HARBOURS = code(
    "harbours",
    [
        article(1, "1. Ships keep their waste on board.\n2. Article 3 of the Rivers Act applies.", ["waste"], "Ships"),
        article(2, "A master who breaks Article 1 is fined.", ["penalties"], "Masters"),
    ],
    date="2020-01-01",
)


@pytest.fixture
def published(db, admin):
    index = make_index(codes=[FILED | {"date": "2020-01-01"}, HARBOURS])
    publish_index(index=index, published=True, with_codes=True, by=admin)
    return index


@pytest.fixture
def read(client):
    """The main part of a page, as a visitor or as someone else."""

    def main_of(address, reader=client):
        answer = reader.get(address, follow=True)
        assert answer.status_code == 200, address
        return compact(answer.text.partition("<main")[2] or answer.text)

    return main_of
