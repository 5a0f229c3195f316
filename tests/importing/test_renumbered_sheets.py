"""Filings that name articles by a number or id which has since passed to another article."""

import pytest

from legalindex.formats.filings import read_filings
from legalindex.importing.open_rows import waiting_rows
from legalindex.importing.sheets import FilingImport
from legalindex.legislation.models import Edition
from tests.library import add_codes, article, code, filed_under, jsonl, make_index, unit

TEXTS = {
    "scope": "This Act applies to lakes.",
    "fines": "Whoever breaks it pays a fine.",
    "smoke": "Nobody burns tyres.",
}
SHEET = b"act,article,topics\nlakes,1,water\nlakes,2,penalties\n"


def lakes(*names):
    return code("lakes", [article(number, TEXTS[name]) for number, name in enumerate(names, 1)])


def send(index, data):
    return FilingImport(read_filings(data, "filings"), index=index, by=None).carry_out("filings").source


def filed(index):
    return [sorted(filed_under(unit(index, "lakes", number))) for number in (1, 2, 3)]


@pytest.fixture
def lakes_index(db):
    return make_index(codes=[lakes("scope", "fines")])


@pytest.mark.parametrize(
    ("edition", "topics"), [(0, [[], ["water"], ["penalties"]]), (1, [["water"], ["penalties"], []])]
)
def test_a_sheet_waits_until_its_edition_is_named(lakes_index, admin, client_of, edition, topics):
    add_codes(lakes("smoke", "scope", "fines"))
    source, pages = send(lakes_index, SHEET), client_of(admin)
    row = waiting_rows().order_by("pk")[0]
    address, cells = f"/imports/{source.pk}/rows/{row.pk}/", {"code": "lakes", "article": "1", "topics": "water"}
    assert "Say which edition" in pages.post(address, cells).text and filed(lakes_index) == [[], [], []]
    pages.post(address, cells | {"edition": Edition.objects.order_by("pk")[edition].pk, "alike": "on"})
    assert filed(lakes_index) == topics
    send(lakes_index, SHEET)
    assert filed(lakes_index) == topics and not waiting_rows()


def test_a_program_gives_todays_ids_unless_its_file_repeats_the_old_filings(lakes_index):
    old = jsonl(*({"code": "lakes", "article": f"art-{n}", "topics": [t]} for n, t in [(1, "water"), (2, "penalties")]))
    send(lakes_index, old)
    add_codes(lakes("smoke", "scope", "fines"))
    send(lakes_index, old)
    assert filed(lakes_index) == [[], ["water"], ["penalties"]] and waiting_rows().count() == 2
    send(lakes_index, jsonl({"code": "lakes", "article": "art-1", "topics": ["air"]}))
    assert filed(lakes_index)[0] == ["air"]
