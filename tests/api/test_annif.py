import pytest
import requests
from annif_client import AnnifClient

from legalindex.topics.services import update_index
from tests.library import make_index, run_jobs

SMOKE = "No chimney shall emit smoke into the air."


def test_the_annif_client_works_on_an_open_index_only(live_server, index):
    make_index("closed")
    update_index(index=index, open_suggestions=True)
    assert not run_jobs()
    annif = AnnifClient(api_base=f"{live_server.url}/v1/")

    assert annif.api_info["title"] == "Annif REST API"
    assert annif.projects == [annif.get_project("environment")] and annif.projects[0]["is_trained"]
    results = annif.suggest("environment", SMOKE, limit=2)
    assert len(results) == 2 and results[0] | {"score": 0} == {
        "uri": "urn:legalindex:topic:air",
        "label": "Air",
        "notation": None,
        "score": 0,
    }
    assert annif.suggest("environment", SMOKE, threshold=results[0]["score"]) == results[:1]
    assert annif.suggest("environment", SMOKE, limit=0) == []
    batch = annif.suggest_batch(
        "environment", [{"text": SMOKE, "document_id": "a"}, {"text": "appeal to a court"}], limit=1
    )
    assert [(row["document_id"], row["results"][0]["uri"]) for row in batch] == [
        ("a", "urn:legalindex:topic:air"),
        (None, "urn:legalindex:topic:appeals"),
    ]
    for slug in ["closed", "missing"]:
        with pytest.raises(ValueError, match=f"Project '{slug}' not found"):
            annif.suggest(slug, SMOKE)
    with pytest.raises(requests.HTTPError, match="403"):
        annif.learn("environment", [])


@pytest.mark.parametrize(
    ("query", "count", "detail"),
    [("", 33, "too many items - 'documents'"), ("?language=xx", 1, 'language "xx" not supported by vocabulary')],
)
def test_a_token_opens_a_private_index_and_errors_are_problems(index, expert, api_of, query, count, detail):
    answer = api_of(expert).post(
        f"/v1/projects/environment/suggest-batch{query}", {"documents": [{"text": SMOKE}] * count}
    )
    assert answer["Content-Type"] == "application/problem+json"
    assert answer.json() == {"type": "about:blank", "title": "Bad Request", "status": 400, "detail": detail}


def test_suggestions_join_with_the_exports_and_the_vocabulary_has_a_language(index, admin, api_of):
    api, exports = api_of(admin), "/api/indexes/environment/exports/topics/?to="
    found = api.post("/v1/projects/environment/suggest", {"text": SMOKE}, format="multipart").json()["results"][0]
    vocabulary, skos = (b"".join(api.get(exports + form).streaming_content).decode() for form in ("annif", "skos"))
    assert f"<{found['uri']}>\tAir" in vocabulary and f"<{found['uri']}> a skos:Concept" in skos and '"Air"@en' in skos
    listed = {"vocab_id": "environment", "languages": ["en"], "size": 8, "loaded": True}
    assert api.get("/v1/vocabs").json() == {"vocabs": [listed]}
