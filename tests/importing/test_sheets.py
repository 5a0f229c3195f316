from itertools import permutations

import pytest

from legalindex.formats.filings import read_filings
from legalindex.formats.parsed import FormatError
from legalindex.importing.models import OpenRow
from legalindex.importing.reversals import reverse_import
from legalindex.importing.sheets import FilingImport, resolve_row, suggestions_for
from legalindex.indexing.filing.facts import decisions_in_effect
from legalindex.indexing.filing.undoing import undo_decision
from tests.library import add_codes, article, code, decide, filed_under, unit

LAKES = code(
    "lakes",
    [
        article(1, "1. Swim.\n2. Sail.\n3. Dive."),
        article("1-bis", "Row."),
        article(2, "Fish.", path=["Chapter II. Fishing"]),
        article(3, "Nets.", path=["Chapter II. Fishing"]),
        article("I", "A list.", path=[], kind="annex"),
    ],
    aliases=["LA"],
)


def bring(index, rows, header="Act;Article;Topics"):
    filings = read_filings(f"Our index\n\n{header}\n{rows}".encode(), "index.csv")
    return FilingImport(filings, index=index, by=None).carry_out("index.csv")


@pytest.fixture
def lakes(index):
    add_codes(LAKES, index=index)
    return index


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("lakes;1;water", ["art-1"]),
        ("LAKES ACT;Art. 1 bis;WATER", ["art-1-bis"]),
        ("LA;1(2);Environmental media > Water", ["art-1 2"]),
        ("LA;artikel 1, lid 2;Water", ["art-1 2"]),
        ("LA;1, tweede lid;Water", ["art-1 2"]),
        ("LA;art. 1 lid 1 en 2;Water", ["art-1 1", "art-1 2"]),
        ("LA;1, eerste tot en met derde lid;Water", ["art-1 1", "art-1 2", "art-1 3"]),
        ("LA;1, eerste en derde lid;Water", ["art-1 1", "art-1 3"]),
        ("LA;1(2), 3;Water", ["art-1 2", "art-3"]),
        ("LA;1-2;Water", ["art-1", "art-1-bis", "art-2"]),
        ("LA;1, 3;Water", ["art-1", "art-3"]),
        ("LA;Chapter 2;Water", ["art-2", "art-3"]),
        ("LA;Annex 1;Water", ["art-I"]),
        ("LA;;Water", [""]),
        ("LA;2;Water\n;3;Water", ["art-2", "art-3"]),
    ],
)
def test_a_row_names_its_provisions(lakes, row, expected):
    bring(lakes, row)
    units = lakes.units.filter(code__key="lakes", entries__topic__key="water").order_by("position")
    assert [f"{each.address['article'] or ''} {each.part}".strip() for each in units] == expected


def test_rows_add_up_and_keep_author_date_and_note(lakes):
    rows = "LA;2;Air | Waste;AB;01/02/2019;Checked\nLA;2;Permits;;;\nLA;3;Air;CD;25/02/2019;"
    bring(lakes, rows, "Act;Article;Topics;Author;Date;Note")
    made = unit(lakes, "lakes", 2).decision
    assert (made.author, str(made.made_at.date()), made.note) == ("AB", "2019-02-01", "Checked")
    assert filed_under(made.unit) == {"air", "waste", "permits"}
    with pytest.raises(FormatError, match=r"line 4: the date .* is unclear"):
        bring(lakes, "LA;2;Air;01/02/2019", "Act;Article;Topics;Date")


def test_unmatched_rows_wait_and_an_expert_is_never_overridden(lakes, expert, admin):
    decide(unit(lakes, "lakes", 1), expert, "air")
    rows = "LA;1;Water\nLA;2;Watter\nLA;3;Watter\nLA;2;Air\nLA;9;Air\nNo Such Act;1;Air"
    source = bring(lakes, rows).source
    conflict, misspelt, *others = source.open_rows.order_by("pk")
    assert (conflict.conflict, filed_under(unit(lakes, "lakes", 1)), len(others)) == (True, {"air"}, 3)
    assert resolve_row(row=misspelt, corrections={"topics": "Water"}, by=admin, alike=True) == 2
    again = bring(lakes, rows).source
    assert filed_under(unit(lakes, "lakes", 2)) == {"air", "water"}
    reverse_import(source=source, by=None)
    reverse_import(source=again, by=None)
    assert (decisions_in_effect().filter(unit__code__key="lakes").get().expert, OpenRow.objects.count()) == (expert, 0)


def test_a_column_that_is_not_read_is_named(lakes):
    outcome = bring(lakes, "LA;2;Water;JdV;Z-12;", "Wet;Artikel;Onderwerp;Behandelaar;Dossier;Leeg")
    assert unit(lakes, "lakes", 2).decision.author == "JdV"
    assert outcome.messages[-1].endswith('are not known: "Dossier".')


def test_only_the_cell_that_did_not_match_gets_suggestions(lakes, admin):
    bring(lakes, "LA;2;Prmits\nLakes Atc;2;Water")
    (no_codes, topics), (codes, no_topics) = (
        suggestions_for(row=row, index=lakes, by=admin) for row in OpenRow.objects.order_by("pk")
    )
    assert (no_codes, topics[0].key, codes[0].key, no_topics) == ([], "permits", "lakes", [])


def waiting(client, source):
    return [row["cells"]["topics"] for row in client.get(f"/api/imports/{source.pk}/rows/").json()["results"]]


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_a_row_waits_at_the_latest_import_that_is_not_reversed(lakes, admin, api_of, order):
    sources, api = [bring(lakes, "LA;1;Water\nLA;2;Watter").source for _time in range(3)], api_of(admin)
    for step, at in enumerate(order, 1):
        reverse_import(source=sources[at], by=None)
        latest = max(order[step:], default=None)
        assert [waiting(api, each) for each in sources] == [["Watter"] * (each == latest) for each in range(3)]
        assert filed_under(unit(lakes, "lakes", 1)) == ({"water"} if order[step:] else set())


def test_a_corrected_sheet_stands_once_the_wrong_one_is_reversed(lakes):
    wrong = bring(lakes, "LA;1;Water\nLA;2;Air\nLA;3;Air").source
    bring(lakes, "LA;1;Water\nLA;2;Waste")
    reverse_import(source=wrong, by=None)
    assert [filed_under(unit(lakes, "lakes", number)) for number in (1, 2, 3)] == [{"water"}, {"waste"}, set()]


def test_corrections_outlast_the_import_at_which_they_were_made(lakes, admin, api_of):
    rows, api = "LA;2;Watter\nLA;9;Air", api_of(admin)
    first = bring(lakes, rows).source
    misspelt, missing = first.open_rows.order_by("pk")
    resolve_row(row=misspelt, corrections={"topics": "Water"}, by=admin)
    assert api.delete(f"/api/imports/{first.pk}/rows/{missing.pk}/").status_code == 204
    second = bring(lakes, rows).source
    reverse_import(source=first, by=None)
    third = bring(lakes, rows).source
    reverse_import(source=second, by=None)
    assert (filed_under(unit(lakes, "lakes", 2)), waiting(api, third)) == ({"water"}, [])


def test_a_conflict_ends_with_the_experts_decision(lakes, expert, admin, api_of):
    decision = decide(unit(lakes, "lakes", 1), expert, "air")
    source, api = bring(lakes, "LA;1;Water").source, api_of(admin)
    assert waiting(api, source) == ["Water"]
    undo_decision(decision=decision, expert=expert)
    assert (waiting(api, source), filed_under(unit(lakes, "lakes", 1))) == ([], {"water"})


def test_a_corrected_conflict_leaves_nothing_behind_the_expert(lakes, expert, admin, api_of):
    decision = decide(unit(lakes, "lakes", 1), expert, "air")
    source = bring(lakes, "LA;1;Water\nLA;1;Air").source
    resolve_row(row=source.open_rows.earliest("pk"), corrections={"article": "2"}, by=admin)
    assert waiting(api_of(admin), source) == []
    undo_decision(decision=decision, expert=expert)
    assert [filed_under(unit(lakes, "lakes", number)) for number in (1, 2)] == [{"air"}, {"water"}]
