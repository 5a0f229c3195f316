"""A library in the state that 0.2.0 left it in."""

from importlib import import_module

from django.apps import apps

from legalindex.importing.reversals import reverse_import
from legalindex.indexing.filing.alignment import align_units
from legalindex.jobs.running import finish_upgrade
from legalindex.legislation.models import Code, Edition, Import, Placement, Statement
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
