"""A library in the state that 0.2.0 left it in."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.utils import timezone

from legalindex.importing.editions import catch_up
from legalindex.importing.fetching.models import Retrieval
from legalindex.importing.reversals import reverse_import
from legalindex.indexing.filing.alignment import align_units
from legalindex.jobs.running import finish_upgrade
from legalindex.legislation.models import Code, Edition, Import, Placement, Statement
from legalindex.publishing.services import publish_edition
from tests.library import add_codes, article, code, decide, unit


def upgrade():
    Statement.objects.all().delete()
    import_module("legalindex.legislation.migrations.0015_stored_details").record_statements(apps, None)
    finish_upgrade()


def test_overwritten_details_go_to_their_editions(db):
    add_codes(code("dogs", [article(1, "One year.")], aliases=["A"], jurisdiction="nl", date="2010-01-01"))
    second = add_codes(code("dogs", [article(1, "Two years.")], date="2020-01-01")).source
    coming = add_codes(code("dogs", [article(1, "Ten years.")], date="2099-01-01")).source
    pk = str(Code.objects.get().pk)
    for source, before in [
        (second, {"aliases": ["A"], "jurisdiction": "nl"}),
        (coming, {"aliases": ["A", "B"], "repealed_on": None}),
    ]:
        Import.objects.filter(pk=source.pk).update(overwritten={"codes": {pk: before}})
    Code.objects.update(aliases=["A", "B", "C"], jurisdiction="be", repealed_on="2099-06-01")
    Edition.objects.update(embargoed=False)
    upgrade()
    details = Code.objects.values_list("aliases", "jurisdiction", "repealed_on")
    assert details.get() == (["A", "B"], "be", None) and Edition.objects.get(embargoed=True).source == coming
    reverse_import(source=second, by=None)
    assert details.get() == (["A"], "nl", None)


def test_repeal_notes_leave_the_queue_unless_somebody_has_filed_them(index, expert):
    add_codes(code("zoos", [article(1, "Zebras."), article(2, "[Repealed]"), article(3, "[Deleted]")]), index=index)
    Placement.objects.update(repealed=False)
    align_units(index=index, code_ids=[Code.objects.get(key="zoos").pk])
    decide(unit(index, "zoos", 3), expert, "air")
    upgrade()
    assert [unit(index, "zoos", number).live for number in (1, 2, 3)] == [True, False, True]


def test_an_edition_withdrawn_by_hand_stays_so_and_its_admin_is_told(admin, client_of, monkeypatch):
    day = timezone.localdate() + timedelta(days=3)
    for key in ("dogs", "cats"):
        add_codes(*(code(key, [article(1, f"From {date}.")], date=date) for date in ("2010-01-01", str(day))))
    Code.objects.update(published=True)
    for published in (True, False):
        publish_edition(edition=Edition.objects.get(code__key="dogs", in_force_from=day), published=published, by=admin)
    Edition.objects.update(embargoed=False)
    upgrade()
    assert "Publish the withdrawn edition of Dogs Act" in client_of(admin).get("/", follow=True).text
    monkeypatch.setattr(timezone, "localdate", lambda *arguments: day)
    catch_up()
    assert dict(Code.objects.values_list("key", "edition__published")) == {"dogs": False, "cats": True}


@pytest.mark.parametrize(("fetched_for", "in_force"), [(None, "Ten"), ("2020-01-01", "Ten"), ("2005-01-01", "Two")])
def test_a_code_with_the_date_of_its_decree_is_replaced_only_by_a_later_version(db, fetched_for, in_force):
    def version(years, date):
        articles = [article(1, "The code is approved."), article(1, f"{years} years for theft.", id="annexed-1")]
        return code("urn:nir:stato:regio.decreto:1930-10-19;1398", articles, title="Penal Code", date=date)

    add_codes(version("Ten", "1931-07-01"))
    if fetched_for:
        Import.objects.update(file_name="Normattiva: codice penale")
        Retrieval.objects.create(code=Code.objects.get(), as_of=fetched_for)
    add_codes(code("urn:nir:stato:legge:1990-08-07;241", [article(1, "Reasons are given.")], date="2020-09-15"))
    upgrade()
    assert [str(each.day) for each in Edition.objects.order_by("pk")] == ["None", "2020-09-15"]
    add_codes(version("Two", "2010-01-01"))
    assert Placement.objects.get(current=True, key="annexed-1").wording.text.startswith(in_force)
