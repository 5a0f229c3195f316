import uuid
from importlib import import_module

import pytest
from django.apps import apps

from legalindex.exporting.registry import Scope, download
from legalindex.indexing.filing.alignment import join_index
from legalindex.indexing.filing.excerpts import excerpt_unit, whole_act_unit
from legalindex.indexing.filing.parts import split_article
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.filing.units import find_units
from legalindex.indexing.models import Unit
from legalindex.legislation.models import Placement
from tests.library import add_codes, article, code, decide, filed_under, make_index, unit


def edition(date, fine):
    articles = [article(1, f"1. Smoke is banned.\n2. The fine is {fine}."), article(2, "Ash is waste.")]
    add_codes(code("fuel", articles, date=date))
    return Placement.objects.get(edition__in_force_from=date, key="art-1")


@pytest.fixture
def index(db):
    return make_index(codes=())


def test_excerpts_stay_as_they_stood_and_bring_no_other_units(index, expert, api_of, client_of):
    old, new = edition("2001-01-01", "ten"), edition("2010-01-01", "twenty")
    first, second, whole = (
        excerpt_unit(index=index, placement=placement, paragraph=label)
        for placement, label in [(old, "2"), (new, "2"), (old, "9")]
    )
    assert [str(each.part) for each in (first, second, whole)] == ["2", "2@2010-01-01", ""]
    assert excerpt_unit(index=index, placement=old, paragraph="(2)") == first
    assert whole_act_unit(index=index, code=old.code) == whole_act_unit(index=index, code=old.code)
    assert (
        "paragraph 2, as of 2010-01-01"
        in client_of(expert).get(f"/indexes/{index.slug}/review/units/{second.pk}/").text
    )
    api = api_of(expert)
    for _ in range(4):
        shown = api.post(f"/api/indexes/{index.slug}/next/").json()
        api.post(f"/api/indexes/{index.slug}/decisions/", shown | {"token": uuid.uuid4(), "topics": ["air"]})
    edition("2020-01-01", "thirty")
    assert list(index.units.values_list("stage", flat=True)) == [Unit.Stage.SETTLED] * 4
    assert text_of(index.units.get(pk=first.pk)) == "2. The fine is ten."


def test_a_full_join_keeps_the_excerpts_beside_the_ordinary_units(index, expert):
    old, new = edition("2001-01-01", "ten"), edition("2010-01-01", "twenty")
    ash = Placement.objects.get(edition=old.edition, key="art-2")
    past, fine, waste = (
        excerpt_unit(index=index, placement=p, paragraph=n) for p, n in [(old, ""), (old, "2"), (ash, "")]
    )
    decide(waste, expert, "waste")
    assert join_index(index=index, code_ids=[old.code_id]) == {old.code_id}
    assert filed_under(unit(index, "fuel", 2)) == {"waste"} and unit(index, "fuel", 1).placement == new
    parts = split_article(unit(index, "fuel", 1))
    assert excerpt_unit(index=index, placement=new, paragraph="2") == parts[1]
    assert excerpt_unit(index=index, placement=old) == past
    assert index.units.get(pk=fine.pk, live=True).address["part"] == "2@2001-01-01"


def test_the_printed_index_spells_an_excerpts_date_out(index, expert):
    old, new = edition("2001-01-01", "ten"), edition("2010-01-01", "twenty")
    for placement in (old, new):
        decide(excerpt_unit(index=index, placement=placement, paragraph="2"), expert, "air")
    printed = b"".join(download("subject-index", "html", Scope(index)).pieces).decode()
    assert "1(2), 1(2) (as of 1 January 2010)" in printed


def test_the_upgrade_unpacks_a_part(index):
    excerpt = excerpt_unit(index=index, placement=edition("2001-01-01", "ten"), paragraph="2")
    index.units.update(paragraph="2@2001-01-01.57")
    import_module("legalindex.indexing.migrations.0013_unpack_parts").unpack_parts(apps, None)
    excerpt.refresh_from_db()
    assert (excerpt.paragraph, excerpt.address["part"]) == ("2", "2@2001-01-01.57")
    assert find_units(index, [("fuel", "art-1", "2@2001-01-01.57")]) == [excerpt]
