import uuid

import pytest
from django.core.exceptions import ValidationError

from legalindex.indexing.filing.adding import add_topic
from legalindex.indexing.filing.blindness import is_secret
from legalindex.indexing.filing.decisions import Stale
from legalindex.indexing.filing.undoing import undo_decision
from legalindex.indexing.models import Decision, ReviewSettings, Unit
from legalindex.indexing.queue.inbox import refer
from legalindex.topics import edits
from legalindex.topics.services import update_index
from tests.library import FILED, add_codes, article, decide, filed_under, make_user, unit
from tests.topics.editing import PARTS, to_refile


@pytest.fixture
def add(index, admin):
    def add_to(key, *units, token=None):
        seen = {each.pk: each.revision for each in units}
        return add_topic(index=index, key=key, seen=seen, expert=admin, token=token or uuid.uuid4())

    return add_to


@pytest.mark.parametrize("leaves_only", [True, False])
def test_a_split_topic_stays_to_be_refiled_until_one_of_its_parts_is_added(index, edit, add, leaves_only):
    update_index(index=index, leaves_only=leaves_only)
    edit(edits.split, key="water", parts=PARTS)
    for key in ("air", "waste"):
        assert add(key, unit(index, "rivers", 1)).replaced == []
    assert (filed_under(unit(index, "rivers", 1)), to_refile(index)) == ({"water", "air", "waste"}, ["1", "3"])
    assert [topic.key for topic in add("lakes", unit(index, "rivers", 1)).replaced] == ["water"]
    assert (filed_under(unit(index, "rivers", 1)), to_refile(index)) == ({"lakes", "air", "waste"}, ["3"])


def test_merged_and_retired_topics_come_back_beside_the_added_one(index, edit, undo, add):
    made = [edit(edits.retire, key="water"), edit(edits.merge, key="penalties", into="permits")]
    add("air", unit(index, "rivers", 3))
    assert (filed_under(unit(index, "rivers", 3)), to_refile(index)) == ({"permits", "air"}, ["1", "3"])
    for each in made:
        undo(each)
    assert filed_under(unit(index, "rivers", 3)) == {"water", "penalties", "air"}


def test_adding_answers_neither_an_amendment_nor_a_flag(index, expert, add):
    amended = article(1, "No person shall discharge sewage or oil into a river, a lake or the sea.", None, "Discharges")
    add_codes(FILED | {"provisions": [amended, *FILED["provisions"][1:]]}, index=index)
    refer(unit=unit(index, "rivers", 2), expert=expert, kind="flagged", token=uuid.uuid4(), comment="Is this right?")
    add("air", unit(index, "rivers", 1), unit(index, "rivers", 2))
    assert unit(index, "rivers", 1).recheck == Unit.Recheck.AMENDED
    assert unit(index, "rivers", 2).stage == Unit.Stage.INBOX


def test_a_repeated_form_saves_once_and_a_stale_one_saves_nothing(index, expert, add):
    first, second, token = unit(index, "rivers", 1), unit(index, "rivers", 2), uuid.uuid4()
    assert add("air", first, token=token).decisions == add("air", first, token=token).decisions
    with pytest.raises(Stale):
        add("air", first, second, token=token)
    decide(second, expert, "appeals")
    with pytest.raises(Stale):
        add("waste", unit(index, "rivers", 1), second)
    assert (filed_under(first), filed_under(second)) == ({"water", "air"}, {"appeals"})


def test_adding_is_never_the_second_answer_in_double_review(index, expert, add):
    ReviewSettings.objects.update_or_create(index=index, defaults={"double_percent": 100})
    decide(unit(index, "chimneys", 1), expert, "air")
    with pytest.raises(ValidationError, match="in double review"):
        add("air", unit(index, "chimneys", 1))
    add("permits", unit(index, "chimneys", 2))
    assert unit(index, "chimneys", 2).stage == Unit.Stage.DOUBLE_REVIEW


def test_an_article_that_was_ticked_before_double_review_began_still_needs_two_answers(index, expert, add):
    add("permits", unit(index, "chimneys", 2))
    ReviewSettings.objects.update_or_create(index=index, defaults={"double_percent": 100})
    add("waste", unit(index, "chimneys", 2))
    withdrawn = decide(unit(index, "chimneys", 2), expert, "water")
    undo_decision(decision=withdrawn, expert=expert)
    assert withdrawn in Decision.objects.filter(is_secret())
    first = decide(unit(index, "chimneys", 2), expert, "air")
    secrets = Decision.objects.filter(is_secret())
    assert first in secrets and unit(index, "chimneys", 2).decision not in secrets
    assert filed_under(unit(index, "chimneys", 2)) == {"permits", "waste"}
    decide(unit(index, "chimneys", 2), make_user(), "air")
    assert (unit(index, "chimneys", 2).stage, filed_under(unit(index, "chimneys", 2))) == (Unit.Stage.SETTLED, {"air"})
