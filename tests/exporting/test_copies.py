"""An index that is copied by its exports."""

import json
from functools import partial

import pytest

from legalindex.formats.codes import read_codes
from legalindex.formats.filings import read_filings
from legalindex.formats.trees import read_tree
from legalindex.importing.codes import import_codes
from legalindex.importing.editions import set_repeal
from legalindex.importing.reversals import reverse_import
from legalindex.importing.sheets import FilingImport, resolve_row
from legalindex.importing.trees import import_topics
from legalindex.indexing.filing.excerpts import excerpt_unit
from legalindex.indexing.filing.parts import split_article
from legalindex.indexing.filing.tree_edits import edit_tree
from legalindex.indexing.filing.undoing import undo_decision
from legalindex.indexing.filing.writer import delete_units
from legalindex.indexing.models import Unit
from legalindex.indexing.quality.agreement import waive_second_answers
from legalindex.indexing.quality.settings import change_settings
from legalindex.indexing.queue.second_looks import send_back
from legalindex.legislation.models import Code, Placement
from legalindex.topics import edits
from legalindex.topics.models import Index
from tests.exporting.test_exports import exported, lines
from tests.library import add_codes, article, code, decide, filed_under, make_index, make_user, unit

DUMPING = "Nobody may dump rubble on a beach."
SMOKE = "Ships shall not emit black smoke in a harbour."
FEES = "The harbour master grants a berth for a fee"
RULES = ["Oil is kept in closed tanks.", "Ballast is pumped ashore.", "A breach is fined."]
OTHERS = ["Pilots hold a licence.", "Tugs answer every call.", "Buoys are lit at night.", "Appeal lies to the court."]


def harbours(texts, **more):
    """Its ids follow the numbers."""
    return code("harbours", [article(number, text) for number, text in enumerate(texts, 1)], **more)


def numbered(rules):
    return "\n".join(f"{number}. {rule}" for number, rule in enumerate(rules, 1))


BEFORE = harbours([DUMPING, SMOKE, f"{FEES}.", numbered(RULES), *OTHERS], date="2020-01-01")
AFTER = harbours([SMOKE, f"{FEES} each year.", numbered(RULES[1:]), *OTHERS], date="2021-01-01")


def bring(index, data):
    return FilingImport(read_filings(data, "file"), index=index, by=None).carry_out("file")


def empty_the_library():
    delete_units(list(Unit.objects.values_list("pk", flat=True)))
    Code.objects.all().delete()


def state_of(index):
    state = {}
    for each in index.units.filter(live=True).exclude(decision=None):
        made = each.decision
        told = (made.expert.username if made.expert else made.author, made.made_at, made.note)
        split = index.units.filter(article=each.article_id, divided=True).exists()
        state[tuple(each.address.values())] = (filed_under(each), each.recheck, each.pinned, split, *told)
    return state


@pytest.fixture
def decided(db, expert):
    index = make_index(codes=[BEFORE])
    decide(unit(index, "harbours", 2), make_user(), "water")
    for number, topics in {1: ["waste"], 2: ["air"], 3: ["water"], 5: ["permits"], 6: [], 7: ["water"]}.items():
        decide(unit(index, "harbours", number), expert, *topics)
    decide(unit(index, "harbours", 8), expert, "appeals", "penalties")
    for part, topic in zip(split_article(unit(index, "harbours", 4)), ["waste", "water", "air"], strict=True):
        decide(part, expert, topic)
    return index


@pytest.fixture
def amended(decided, expert):
    add_codes(AFTER)
    add_codes(code("mills", [article(1, "Mills grind.", ["air"])]), index=decided)
    set_repeal(code=Code.objects.get(key="mills"), on=expert.date_joined.date().replace(year=2020), by=None)
    add_codes(code("locks", [article(1, "Locks open."), article(2, "Locks close.")]))
    decide(excerpt_unit(index=decided, placement=Placement.objects.get(code__key="locks", number="2")), expert, "air")
    send_back(index=decided, units=decided.units.filter(pk=unit(decided, "harbours", 6).pk), by=None)
    parts = [{"label": "Ships"}, {"label": "Crews"}]
    edit_tree(index=decided, plan=partial(edits.split, key="permits", parts=parts), by=None)
    edit_tree(index=decided, plan=partial(edits.retire, key="appeals"), by=None)
    edit_tree(index=decided, plan=partial(edits.merge, key="penalties", into="waste"), by=None)
    decided.refresh_from_db()
    return decided


@pytest.mark.parametrize(
    ("new_site", "own_codes", "name", "form"),
    [
        (True, "", "decisions", "jsonl"),
        (True, "", "index", "csv"),
        (True, "jsonl", "decisions", "xlsx"),
        (True, "akn", "index", "csv"),
        (False, "", "decisions", "csv"),
        (False, "akn", "decisions", "jsonl"),
        (False, "jsonl", "index", "xlsx"),
    ],
)
def test_a_copy_has_the_same_filings(amended, new_site, own_codes, name, form):
    state = state_of(amended)
    assert {each[1] for each in state.values()} == {"", "amended", "tree", "second-look"}
    topics, filings = exported("topics", "jsonl", amended), exported(name, form, amended)
    codes = exported("codes", own_codes, amended if own_codes else None)
    if new_site:
        empty_the_library()
    import_topics(parsed=read_tree(topics, "topics.jsonl"), slug="copy")
    copy = Index.objects.get(slug="copy")
    import_codes(codes=read_codes(codes, "codes"), file_name="codes", index=copy if own_codes else None)
    assert not bring(copy, filings).source.open_rows.exists()
    copy.refresh_from_db()
    assert (state_of(copy), copy.leaves_only, copy.units.filter(code__key="locks").count()) == (state, True, 1)
    once = lines("decisions", copy)
    assert [line["topics"] for line in once if line["status"] == "replaced"] == [["water"]] * (name == "decisions")
    bring(copy, filings)
    assert (lines("decisions", copy), state_of(copy)) == (once, state)


def test_an_export_from_before_an_amendment_follows_its_articles(decided):
    filings = exported("decisions", "jsonl", decided)
    add_codes(AFTER)
    copy = make_index("copy", codes=())
    (gone,) = bring(copy, filings).source.open_rows.all()
    assert (state_of(copy), gone.cells["part"]) == (state_of(decided), "1")


def test_an_article_that_cannot_be_recognised_waits_for_an_admin(decided, admin):
    filings = exported("decisions", "csv", decided)
    empty_the_library()
    copy = make_index("copy", codes=[AFTER])
    rows = {row.cells["article"]: row for row in bring(copy, filings).source.open_rows.all()}
    assert (set(rows), filed_under(unit(copy, "harbours", 1))) == ({"art-1", "art-3", "art-4"}, {"air"})
    resolve_row(row=rows["art-3"], corrections={"article": "2"}, by=admin)
    assert (filed_under(fees := unit(copy, "harbours", 2)), fees.recheck) == ({"water"}, "amended")


def test_a_file_without_fingerprints_never_files_the_heir_of_an_id(decided):
    add_codes(AFTER)
    keys = ("code", "article", "part", "topics", "no_topic", "origin", "status", "heading", "author", "date")
    old = [{key: line[key] for key in keys if key in line} for line in lines("decisions", decided)]
    empty_the_library()
    copy = make_index("copy", codes=[AFTER])
    bring(copy, "\n".join(map(json.dumps, old)).encode())
    assert [filed_under(unit(copy, "harbours", number)) for number in (1, 2, 4)] == [set(), {"water"}, set()]


def test_authors_and_dates_are_not_hidden_behind_bare_topics(index):
    bring(index, b"act,article,topics,author,date\nrivers,1,water,AB,2019-02-03")
    bring(index, b"act,article,topics\nrivers,1,water")
    made = unit(index, "rivers", 1).decision
    assert (made.author, made.made_at.year) == ("AB", 2019)


def test_each_decision_has_its_true_status(db, expert, admin):
    index, second = make_index(codes=[BEFORE]), make_user()
    change_settings(index=index, by=admin, double_percent=100)

    def answer(number, *topics):
        for who, topic in zip((expert, second, admin), topics, strict=False):
            made = decide(unit(index, "harbours", number), who, topic)
        return made

    answer(1, "air", "air")
    answer(2, "air", "water", "air")
    answer(3, "air", "water")
    answer(4, "air")
    waive_second_answers(index=index, by=admin)
    undo_decision(decision=decide(unit(index, "harbours", 4), admin, "waste"), expert=admin)
    answer(5, "air")
    bring(index, b"act,article,topics\nharbours,1,waste")
    reverse_import(source=bring(index, b"act,article,topics\nharbours,6,waste").source, by=None)
    assert [(line["number"], line["status"]) for line in lines("decisions", index)] == [
        *[("1", "matched"), ("1", "standing"), ("2", "upheld"), ("2", "overruled"), ("2", "standing")],
        *[("3", "awaiting-ruling"), ("3", "awaiting-ruling"), ("4", "standing"), ("4", "undone"), ("1", "outranked")],
    ]
    copy = make_index("copy", codes=())
    bring(copy, exported("decisions", "csv", index))
    assert state_of(copy) == state_of(index)
