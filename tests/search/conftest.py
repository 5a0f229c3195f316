import pytest

from legalindex.legislation.models import Code
from tests.library import FILED, UNFILED, article, code, make_index

ITALIAN = code(
    "acque",
    [article(1, "L'attività della città tutela le acque."), article(2, "Si applica l'allegato 4.1.2.")],
    language="it",
    jurisdiction="Italia",
)
DUTCH = code("wm", [article(7, "De vergunningen zijn beëindigd.")], "Wet milieubeheer", language="nl")


@pytest.fixture
def find(db, client):
    make_index(codes=[FILED, UNFILED, ITALIAN, DUTCH])
    Code.objects.update(published=True)

    def found(query, **filters):
        answer = client.get("/api/search/", {"q": query, **filters})
        assert answer.status_code == 200, answer.content
        return [f"{row['code']} {row['number']}" for row in answer.json()["results"]]

    return found
