import pytest
from django.db import OperationalError
from hypothesis import given
from hypothesis import strategies as st

from legalindex.web.converters import KeyConverter

DECISIONS = "/api/indexes/environment/decisions/"


@given(
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1) | st.sampled_from([".", "..", "a/b~2F%"])
)
def test_any_id_is_one_segment_of_an_address(key):
    segment = KeyConverter().to_url(key)
    assert KeyConverter().to_python(segment) == key and segment.strip(".") and not set(segment) & set("/%?#")


@pytest.mark.parametrize(
    ("body", "status", "code"),
    [
        pytest.param("{", 400, "parse_error", id="cut-short"),
        pytest.param("[" * 100_000, 400, "parse_error", id="nested"),
        pytest.param("[]", 400, "invalid", id="not-an-object"),
        pytest.param('{"token": "x"}', 400, "invalid", id="bad-fields"),
        pytest.param(" " * 25_000_001, 413, "too_large", id="huge"),
    ],
)
def test_a_bad_body_gets_a_stable_error(index, expert, api_of, body, status, code):
    answer = api_of(expert).post(DECISIONS, body, content_type="application/json")
    assert (answer.status_code, answer.json()["code"]) == (status, code) and answer.json()["detail"]


@pytest.mark.parametrize("address", ["/codes/a%00b/", "/search/?q=%00"])
def test_a_null_character_is_refused(client, address):
    assert client.get(address).status_code == 400


def test_an_absent_database_is_a_503(client, monkeypatch):
    def away():
        raise OperationalError("connection refused")

    monkeypatch.setattr("legalindex.web.jobs.views.stalled_queues", away)
    answer = client.get("/health/")
    assert (answer.status_code, answer.json()["code"]) == (503, "unavailable")
