import datetime

import pytest
from django.contrib.auth.models import AnonymousUser

from legalindex.importing.editions import set_repeal
from legalindex.importing.reversals import reverse_import
from legalindex.jobs.kinds import ignore_progress
from legalindex.legislation.changes import changes_in_force, changes_open_to, record_all_changes
from legalindex.legislation.models import Change, Code, Edition
from tests.library import add_codes, article, code

pytestmark = pytest.mark.django_db

DOGS = "Dogs shall be kept on a lead in every public park of the town."
CATS = "Cats may roam freely by day and by night."
BEES = "Hives stand at least ten metres from a dwelling."
GOATS = "No goat shall graze upon a roundabout."


def edition(year, *texts):
    return add_codes(code("pets", [article(n, text) for n, text in enumerate(texts, 1)], date=f"{year}-01-01")).source


def recorded():
    return sorted((each.day.year, each.kind, each.placement.number) for each in Change.objects.all())


def test_each_kind_of_change_is_recorded_and_filled_in_on_upgrade():
    edition(2010, DOGS, CATS, BEES)
    assert recorded() == []
    edition(2020, DOGS.replace("a lead", "a short lead"), BEES, "Ferrets need a licence.", GOATS)
    expected = [
        (2020, "amended", "1"),
        (2020, "new", "3"),
        (2020, "new", "4"),
        (2020, "renumbered", "2"),
        (2020, "repealed", "2"),
    ]
    assert recorded() == expected
    Change.objects.all().delete()
    Edition.objects.update(follows=None)
    record_all_changes(ignore_progress)
    assert recorded() == expected


def test_changes_follow_an_edition_that_arrives_late_and_is_reversed():
    edition(2010, DOGS)
    edition(2020, DOGS, CATS, BEES)
    bees = Change.objects.get(after__number="3")
    between = edition(2015, DOGS, CATS)
    assert recorded() == [(2015, "new", "2"), (2020, "new", "3")]
    reverse_import(source=between, by=None)
    assert recorded() == [(2020, "new", "2"), (2020, "new", "3")]
    assert Change.objects.get(after__number="3") == bees


def test_the_repeal_of_an_act_repeals_each_article_until_it_is_taken_back():
    edition(2010, DOGS, CATS)
    set_repeal(code=Code.objects.get(), on=datetime.date(2021, 5, 1), by=None)
    assert recorded() == [(2021, "repealed", "1"), (2021, "repealed", "2")]
    set_repeal(code=Code.objects.get(), on=None, by=None)
    assert recorded() == []


def test_visitors_learn_nothing_from_a_withdrawn_edition():
    edition(2010, DOGS, CATS, BEES)
    edition(2020, DOGS.replace("a lead", "a short lead"), CATS)
    edition(2099, DOGS, CATS)
    assert not changes_open_to(AnonymousUser())
    Code.objects.update(published=True)
    assert sorted(each.kind for each in changes_in_force(AnonymousUser())) == ["amended", "repealed"]
    Edition.objects.filter(in_force_from__year=2010).update(published=False)
    assert [(each.kind, each.before_is_open) for each in changes_in_force(AnonymousUser())] == [("amended", False)]


def test_an_edition_that_arrives_between_two_others_is_matched_with_both(db):
    first, last = article(1, "Ports are open to every flag."), article(3, "Pilots hold a licence from the board.")
    add_codes(code("ports", [first, last], date="2020-01-01"))
    for date, text in [
        ("2024-01-01", "Captains hand over all residues."),
        ("2022-01-01", "Oily water stays on board."),
    ]:
        add_codes(code("ports", [first, article(2, text, heading="Waste"), last], date=date))
    changes = Change.objects.order_by("in_force_from")
    assert [(each.kind, each.day.year) for each in changes] == [("new", 2022), ("amended", 2024)]


def test_repeal_notes_are_not_taken_for_a_missing_part_of_the_file(db):
    articles = [article(n, text) for n, text in enumerate(["Ports are open.", "Dues.", "Buoys.", "Pilots steer."], 1)]
    add_codes(code("ports", articles, date="2020-01-01"))
    articles[1:3] = [article(n, f"[S. {n} repealed by s. 3 of Act 5 of 2024.]") for n in (2, 3)]
    add_codes(code("ports", articles, date="2024-01-01"))
    assert [each.kind for each in Change.objects.all()] == ["repealed"] * 2
