import datetime
import uuid
from functools import partial

import pytest
from django.core.exceptions import ValidationError

from legalindex.accounts.models import Role
from legalindex.administration.indexes import change_settings, delete_index
from legalindex.formats.filings import read_filings
from legalindex.importing.editions import set_repeal
from legalindex.importing.reversals import request_reversal, reverse_import
from legalindex.importing.sheets import FilingImport
from legalindex.indexing.filing.adding import add_topic
from legalindex.indexing.filing.tree_edits import edit_tree
from legalindex.indexing.filing.undoing import undo_decision
from legalindex.indexing.models import Decision, Unit
from legalindex.indexing.queue.inbox import refer
from legalindex.indexing.queue.second_looks import ask_second_look
from legalindex.legislation.access import codes_managed_by
from legalindex.legislation.models import Code
from legalindex.topics import edits
from legalindex.topics.models import Membership
from tests.library import UNFILED, add_codes, article, code, decide, filed_under, make_index, make_user, run_jobs, unit
from tests.reviewing import THREE_PARAGRAPHS

ZOOS = code("zoos", [article(1, "Zebras need room."), article(2, THREE_PARAGRAPHS)])


def sheet(index, *rows, by=None, header="Act;Article;Topics"):
    filings = read_filings("\n".join([header, *rows]).encode(), "sheet.csv")
    return FilingImport(filings, index=index, by=by).carry_out("sheet.csv").source


def reverse(*sources):
    return [reverse_import(source=source, by=None) for source in sources][-1]


def chimneys(index):
    return [filed_under(unit(index, "chimneys", number)) for number in (1, 2, 3)]


def amend(index):
    first, *others = UNFILED["provisions"]
    return add_codes(UNFILED | {"provisions": [first | {"text": first["text"] + " Nor soot."}, *others]}, index=index)


@pytest.mark.parametrize("corrected", [["chimneys;2;Permits"], []], ids=["row mended", "row removed"])
def test_a_corrected_sheet_stands_whole_when_the_first_is_reversed(index, corrected):
    wrong = sheet(index, "chimneys;1;Air", "chimneys;2;Waste")
    right = sheet(index, "chimneys;1;Air", *corrected)
    reverse(wrong)
    assert chimneys(index) == [{"air"}, {"permits"} if corrected else set(), set()]
    reverse(right)
    assert chimneys(index) == [set(), set(), set()]
    assert Decision.objects.filter(source=wrong, undone_by__isnull=False).count() == 2


def test_a_row_behind_an_experts_decision_stands_once_that_is_undone(index, expert):
    decision = decide(unit(index, "chimneys", 1), expert, "air")
    sheet(index, "chimneys;1;Air")
    undo_decision(decision=decision, expert=expert)
    assert unit(index, "chimneys", 1).entries.get().origin == "imported"


def test_importing_a_sheet_again_rechecks_nothing(index):
    sheet(index, "chimneys;1;Air")
    amend(index)
    sheet(index, "chimneys;1;Air")
    assert unit(index, "chimneys", 1).recheck == "amended"


@pytest.mark.parametrize("reason", ["tree", "second-look"])
@pytest.mark.parametrize("amended_first", [False, True])
def test_another_reason_for_a_recheck_outlives_a_reversed_amendment(index, expert, reason, amended_first):
    decide(unit(index, "chimneys", 1), expert, "air")
    amendment = amend(index).source if amended_first else None
    if reason == "tree":
        parts = [{"label": "Smoke"}, {"label": "Smell"}]
        edit_tree(index=index, plan=lambda tree: edits.split(tree, key="air", parts=parts), by=None)
    else:
        ask_second_look(index=index, expert=expert, by=None)
    amendment = amendment or amend(index).source
    assert unit(index, "chimneys", 1).recheck == "amended"
    reverse(amendment)
    assert (unit(index, "chimneys", 1).recheck, unit(index, "chimneys", 1).stage) == (reason, Unit.Stage.SENT_BACK)


def test_filing_under_branches_ends_with_the_last_sheet_that_needs_it(index):
    first, second = (sheet(index, f"chimneys;{number};Procedure") for number in (1, 2))
    for source, leaves_only in ((first, False), (second, True)):
        reverse(source)
        index.refresh_from_db()
        assert index.leaves_only == leaves_only


@pytest.mark.parametrize("split_first", [True, False])
def test_filing_under_branches_stays_for_an_expert_who_chose_a_split_topic(index, expert, split_first):
    source = sheet(index, "chimneys;1;Procedure")
    split = partial(edits.split, key="air", parts=[{"label": "Smoke"}, {"label": "Dust"}])
    steps = [
        lambda: edit_tree(index=index, plan=split, by=None),
        lambda: decide(unit(index, "chimneys", 2), expert, "air"),
    ]
    for step in steps if split_first else reversed(steps):
        step()
    reverse(source)
    index.refresh_from_db()
    assert (index.leaves_only, unit(index, "chimneys", 2).recheck) == ((False, "") if split_first else (True, "tree"))


def test_a_setting_that_the_admin_chose_outlives_the_reversal(index, admin):
    source = sheet(index, "chimneys;1;Procedure")
    for leaves_only in (True, False):
        change_settings(index=index, by=admin, leaves_only=leaves_only)
    reverse(source)
    index.refresh_from_db()
    assert not index.leaves_only


def test_acts_that_sheets_added_leave_with_the_last_of_them_and_give_no_say(index):
    add_codes(ZOOS)
    keeper = make_user(Role.READER)
    Membership.objects.create(index=index, user=keeper, role=Role.ADMIN)
    first, second = (sheet(index, f"zoos;{number};Air", by=keeper) for number in (1, 2))
    assert not codes_managed_by(keeper).filter(key="zoos").exists()
    reverse(first)
    assert filed_under(unit(index, "zoos", 2)) == {"air"}
    reverse(second)
    assert not index.codes.filter(key="zoos").exists() and Code.objects.filter(key="zoos").exists()


def test_units_that_only_a_sheet_asked_for_leave_the_queue(index):
    add_codes(ZOOS, index=index)
    before = set(index.units.exclude(stage=Unit.Stage.OUT).values_list("pk", "stage"))
    by_number = sheet(index, "zoos;2(1);Air", "zoos;;Waste")
    by_id = sheet(index, "zoos;art-2;2;air", header="code;article;part;topics")
    assert index.units.filter(code__key="zoos", entries__isnull=False).count() == 3
    reverse(by_id, by_number)
    assert set(index.units.exclude(stage=Unit.Stage.OUT).values_list("pk", "stage")) == before


def test_an_act_that_two_files_brought_goes_with_the_second(index):
    first = add_codes(ZOOS, index=index).source
    second = add_codes(ZOOS, code("parks", [article(1, "Lawns.")]), index=index).source
    reverse(first)
    assert index.codes.filter(key="zoos").exists()
    reverse(second)
    assert not Code.objects.filter(key__in=["zoos", "parks"]).exists()


def test_a_kept_act_goes_with_the_sheet_that_needed_it(index):
    act = add_codes(ZOOS, index=index).source
    filings = sheet(index, "zoos;1;Air")
    reverse(act)
    assert filed_under(unit(index, "zoos", 1)) == {"air"}
    reverse(filings)
    assert not Code.objects.filter(key="zoos").exists()


def test_a_kept_act_can_be_removed_once_the_expert_has_undone(index, expert, admin, client_of):
    source, client = add_codes(ZOOS, index=index).source, client_of(admin)
    decision = decide(unit(index, "zoos", 1), expert, "air")
    reverse(source)
    with pytest.raises(ValidationError, match="reversed already"):
        request_reversal(source=source, by=admin)
    undo_decision(decision=decision, expert=expert)
    assert "Remove what was kept" in client.get(source.get_absolute_url()).text
    assert "1 decision that its expert undid" in client.get(f"/imports/{source.pk}/reverse/").text
    client.post(f"/imports/{source.pk}/reverse/")
    assert not run_jobs() and not Code.objects.filter(key="zoos").exists()


@pytest.mark.parametrize("key", ["zoos", "chimneys"], ids=["new act", "new edition"])
def test_a_reversal_names_the_flags_that_go(index, expert, admin, client_of, api_of, key):
    act = ZOOS if key == "zoos" else UNFILED
    source = add_codes(act | {"provisions": [*act["provisions"], article(9, "Moats.")]}, index=index).source
    refer(unit=unit(index, key, 9), expert=expert, kind="flagged", comment="Is this garbled?", token=uuid.uuid4())
    assert "Is this garbled?" in client_of(admin).get(f"/imports/{source.pk}/reverse/").text
    assert api_of(admin).get(f"/api/imports/{source.pk}/reversal/").json()["flags"] == 1
    reverse(source)
    assert "Is this garbled?" in client_of(admin).get(source.get_absolute_url()).text


def test_an_index_whose_filings_were_all_reversed_can_be_deleted(db, admin):
    index = make_index(codes=[UNFILED])
    reverse(sheet(index, "chimneys;1;Air"))
    delete_index(index=index, by=admin)
    assert not Unit.objects.exists()


@pytest.mark.parametrize(("corrected", "recheck"), [(None, "reversed"), ("Permits", "reversed"), ("Waste", "")])
def test_a_reversed_topic_that_an_addition_kept_is_rechecked(index, admin, expert, corrected, recheck):
    wrong = sheet(index, "chimneys;1;Waste")
    for key in ("air", "water"):
        filed = unit(index, "chimneys", 1)
        add_topic(index=index, key=key, seen={filed.pk: filed.revision}, expert=admin, token=uuid.uuid4())
    if corrected:
        sheet(index, f"chimneys;1;{corrected}")
    assert unit(index, "chimneys", 1).recheck == ""
    reverse(wrong)
    assert unit(index, "chimneys", 1).recheck == recheck
    decide(unit(index, "chimneys", 1), expert, "air")
    assert unit(index, "chimneys", 1).stage == Unit.Stage.SETTLED


def repeal_date():
    return str(Code.objects.get(key="chimneys").repealed_on)


def test_imported_repeals_can_be_reversed_oldest_first(index):
    first, second = (add_codes(UNFILED | {"repealed": day}, index=index).source for day in ("2020-01-01", "2021-01-01"))
    reverse(first)
    assert (repeal_date(), unit(index, "chimneys", 1).live) == ("2021-01-01", False)
    reverse(second)
    assert (repeal_date(), unit(index, "chimneys", 1).live) == ("None", True)


def test_a_repeal_that_an_admin_corrected_outlives_the_reversal(index, admin):
    source = add_codes(UNFILED | {"repealed": "2020-01-01"}, index=index).source
    set_repeal(code=Code.objects.get(key="chimneys"), on=datetime.date(2021, 1, 1), by=admin)
    reverse(source)
    assert repeal_date() == "2021-01-01"


def test_a_reversal_counts_the_flags_of_another_index_without_showing_them(index, expert, client_of):
    owner = make_user(Role.VISITOR)
    Membership.objects.create(user=owner, index=index, role=Role.ADMIN)
    other = make_index(slug="other", codes=[UNFILED])
    source = add_codes(UNFILED | {"provisions": [*UNFILED["provisions"], article(9, "Moats.")]}, index=index).source
    refer(unit=unit(other, "chimneys", 9), expert=expert, kind="flagged", comment="For our client.", token=uuid.uuid4())
    preview = client_of(owner).get(f"/imports/{source.pk}/reverse/").text
    reverse(source)
    for page in (preview, client_of(owner).get(source.get_absolute_url()).text):
        assert "inboxes of other indexes with their articles: 1." in page
        assert "For our client." not in page


def test_the_preview_counts_experts_filings_that_leave_with_an_edition(index, expert, admin, client_of):
    source = add_codes(UNFILED | {"provisions": [*UNFILED["provisions"], article(9, "Moats.")]}, index=index).source
    for number in (1, 9):
        decide(unit(index, "chimneys", number), expert, "air")
    assert "1 article that an expert filed" in client_of(admin).get(f"/imports/{source.pk}/reverse/").text
