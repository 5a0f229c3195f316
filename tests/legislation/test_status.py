"""Articles that the publisher marks as repealed or not yet in force."""

import pytest

from legalindex.formats.codes import read_codes
from legalindex.formats.jsonl import code_line
from legalindex.legislation.models import Code
from legalindex.legislation.queries import as_parsed
from tests.library import add_codes, article, code, make_index

BWB = """<toestand bwb-id="BWBR1"><wetgeving><wettekst>
<artikel status="goed"><kop><nr>1</nr></kop><al>Een.</al></artikel>
<artikel status="vervallen"><kop><nr>2</nr></kop><al>Vervallen</al></artikel>
<hoofdstuk status="nogniet"><artikel><kop><nr>3</nr></kop><al>Drie.</al></artikel></hoofdstuk>
</wettekst></wetgeving></toestand>"""
AKN = """<akomaNtoso><act><meta><identification><FRBRExpression><FRBRdate date="2999-01-01"/></FRBRExpression>
</identification></meta><body><article status="edited"><num>1</num><p>One.</p></article>
<article status="removed"><num>2</num><p>Two.</p></article></body></act></akomaNtoso>"""


@pytest.mark.parametrize(("text", "statuses"), [(BWB, ["", "repealed", "pending"]), (AKN, ["", "repealed"])])
def test_the_status_is_read_and_a_placeholder_is_no_date(text, statuses):
    [read] = read_codes(text.encode(), "act.xml")
    assert ([each.status for each in read.provisions], read.date) == (statuses, None)


def ponds(third, date):
    articles = [article(1, "Ponds are fenced."), article(2, "Ponds are deep.", status="repealed")]
    return code("ponds", [*articles, article(3, "Ponds are lit.", status=third)], date=date, recognised=True)


def test_only_articles_in_force_are_queued(db, admin, client_of):
    index = make_index(codes=[ponds("pending", "2020-01-01")])

    def queued():
        return sorted(index.units.filter(live=True).values_list("placement__number", flat=True))

    assert queued() == ["1"]
    stored = Code.objects.get()
    exported = code_line(as_parsed(stored))
    assert [each.get("status") for each in exported["provisions"]] == [None, "repealed", "pending"]
    for address in (stored.get_absolute_url(), stored.placements.get(number="3").get_absolute_url()):
        page = client_of(admin).get(address, follow=True).text
        assert "This article is not yet in force." in page
        assert "recognised from scanned pages" in page

    add_codes(ponds("", "2021-01-01"), index=index)
    assert queued() == ["1", "3"]
