"""Which act, and which version of it, each source gives."""

import gzip
import json
import time
from datetime import date
from email.utils import formatdate

import pytest

from legalindex.importing.fetching.models import Retrieval
from legalindex.importing.fetching.services import fetch_codes
from legalindex.legislation.models import Placement
from legalindex.sources import connection
from legalindex.sources.connection import SourceError
from legalindex.sources.days import day_in
from legalindex.sources.fetching import fetch, identify
from tests.installation import wait_until
from tests.library import SHARED, needs_shared
from tests.sources.stand_in import dutch_act, european_act, italian_act, manifest

TODAY = date(2026, 6, 1)
BWB = "BWBR0000001"
PENAL_CODE, CONSTITUTION = "urn:nir:stato:regio.decreto:1930-10-19;1398", "urn:nir:stato:costituzione"
HTML = "application/xhtml+xml"


@pytest.mark.parametrize(
    ("asked", "identifier"),
    [
        (CONSTITUTION, CONSTITUTION),
        ("codice di procedura civile", "urn:nir:stato:regio.decreto:1940-10-28;1443:1"),
        ("c.p.p.", "urn:nir:stato:decreto.del.presidente.della.repubblica:1988-09-22;447"),
        (
            "urn:nir:presidente.repubblica:decreto:2001-06-06;380",
            "urn:nir:stato:decreto.del.presidente.della.repubblica:2001-06-06;380",
        ),
        ("http://data.europa.eu/eli/dec_framw/2002/584/oj", "32002F0584"),
        ("Council Framework Decision 2002/584/JHA", "32002F0584"),
        ("https://eur-lex.europa.eu/legal-content/EN/TXT/?uri=OJ:L_202401689", "OJ:L_202401689"),
        ("https://eur-lex.europa.eu/legal-content/EN/TXT/?uri=CELEX%3A12016E%2FTXT", "12016E/TXT"),
        ("http://data.europa.eu/eli/treaty/teu_2016/oj", "12016M/TXT"),
        ("TFEU", "12016E/TXT"),
    ],
)
def test_names_an_act(asked, identifier):
    assert identify(asked)[1] == identifier


@pytest.mark.parametrize(
    "address",
    [
        f"https://wetten.overheid.nl/{BWB}/2016-05-04#Artikel1",
        f"https://wetten.overheid.nl/jci1.3:c:{BWB}&z=2024-01-01&g=2016-05-04",
        f"https://www.normattiva.it/uri-res/N2Ls?{PENAL_CODE}!vig=2016-05-04",
        "http://www.normattiva.it/eli/id/1990/08/18/090G0294/CONSOLIDATED/20160504",
        "https://eur-lex.europa.eu/eli/reg/2016/679/2016-05-04",
        "https://eur-lex.europa.eu/legal-content/EN/TXT/?uri=CELEX%3A02016R0679-20160504",
    ],
)
def test_an_address_has_a_day(address):
    assert (day_in(address), day_in(PENAL_CODE)) == (date(2016, 5, 4), None)


@pytest.fixture
def bwb(sources):
    versions = {"2000-01-01_0": "2009-12-31", "2010-01-01_0": "2019-12-31"}
    sources.files[f"/bwb/{BWB}/manifest.xml"] = manifest(*((label, end, "xml") for label, end in versions.items()))
    sources.files |= {f"/bwb/{BWB}/{label}/xml/{BWB}_{label}.xml": dutch_act(BWB, label) for label in versions}
    return sources


@pytest.mark.django_db
def test_the_day_in_an_address_is_used_unless_another_is_given(bwb):
    address = f"https://wetten.overheid.nl/{BWB}/2005-01-01"
    assert "the day in its address" in fetch_codes([address])[0][-1]
    assert "shows another version" in fetch_codes([address], days=[date(2015, 1, 1)])[0][-1]
    assert [each.as_of.year for each in Retrieval.objects.order_by("pk")] == [2005, 2015]


def test_a_repealed_dutch_act_is_called_that(bwb):
    with pytest.raises(SourceError, match="repealed, and was last in force on 2019-12-31"):
        fetch(BWB, on=TODAY)
    assert fetch(BWB, on=date(2019, 12, 31)).code.repealed_on == date(2020, 1, 1)


@pytest.mark.django_db
def test_an_older_version_of_an_italian_code_leaves_todays_in_force(sources):
    def version(day, text):
        alias = f'<FRBRalias name="eli" value="eli/id/1930/10/26/030U1398/CONSOLIDATED/{day}"/></FRBRWork>'
        dated = f'{alias}<FRBRExpression><FRBRdate date="1931-07-01"/></FRBRExpression>'
        return italian_act(PENAL_CODE, text).replace(b"</FRBRWork>", dated.encode())

    sources.italian[PENAL_CODE] = {"1990-01-01": version(19900101, "Prima."), "2020-01-01": version(20200101, "Dopo.")}
    fetch_codes([PENAL_CODE])
    fetch_codes([PENAL_CODE], days=[date(2000, 1, 1)])
    assert Placement.objects.get(current=True).wording.text == "1. Dopo."


@needs_shared
def test_the_real_constitution_comes_by_name(sources):
    data = gzip.decompress((SHARED / "cases" / "normattiva-costituzione.xml.gz").read_bytes())
    sources.italian[CONSTITUTION] = {"2023-10-22": data}
    code = fetch("Costituzione", on=TODAY).code
    assert (code.key, code.title, code.date) == (
        CONSTITUTION,
        "COSTITUZIONE DELLA REPUBBLICA ITALIANA",
        date(2023, 10, 22),
    )


@pytest.mark.parametrize(
    ("asked", "celex", "title"),
    [
        ("32011D0833", "32011D0833", "COMMISSION DECISION of 12 December 2011 on the reuse of documents (2011/833/EU)"),
        ("32016R0679", "32016R0679", "ROZPORZĄDZENIE PARLAMENTU EUROPEJSKIEGO I RADY (UE) 2016/679"),
        ("32002F0584", "32002F0584", "Council Decision 2002/584/JHA on the arrest warrant"),
        ("TFEU", "12016E/TXT", "Consolidated version of the Treaty on the Functioning of the European Union"),
        (
            "https://eur-lex.europa.eu/legal-content/EN/TXT/?uri=uriserv%3AOJ.L_.2016.119.01.0001.01.ENG&toc=OJ:L:2016:119:TOC",
            "32016R0679",
            "Regulation (EU) 2016/679 on personal data",
        ),
        ("OJ:L_202401689", "32024R1689", "Regulation (EU) 2024/1689 on artificial intelligence"),
    ],
)
def test_cellar_is_believed_about_the_number(sources, asked, celex, title):
    sources.european[celex] = (HTML, [european_act(title)])
    sources.journal |= {"oj/L_202401689": "32024R1689", "uriserv/OJ.L_.2016.119.01.0001.01.ENG": "32016R0679"}
    found = fetch(asked, on=TODAY)
    assert (found.code.key, found.identifier, "32002D0584" in found.code.aliases) == (celex, celex, False)


def test_cellar_falls_back_to_an_earlier_text_and_says_so(sources):
    text = HTML, [european_act("Regulation (EU) 2016/679 on data")]
    sources.european = {"32016R0679": text, "02016R0679-20200101": (404, []), "02016R0679-20220101": (406, [])}
    assert "as adopted" in fetch("32016R0679", on=TODAY).notes[0]
    sources.european["02016R0679-20180101"] = text
    found = fetch("32016R0679", on=TODAY)
    assert found.code.date == date(2018, 1, 1) and "on 2022-01-01. The text of 2018-01-01" in found.notes[0]


def test_the_vlaamse_codex_is_searched_to_its_last_page(sources):
    sources.flemish = [{"Id": 1000000 + n, "Datum": "2019-12-05", "Opschrift": f"Decreet {n}"} for n in range(250)]
    sources.flemish[-1]["Opschrift"] = "Waterdecreet"
    sources.files["/api/v2/WetgevingDocument/1000249/VolledigDocument"] = json.dumps(
        {"Document": {"Id": 1000249, "HeeftInhoud": False}}
    ).encode()
    with pytest.raises(SourceError, match="lists 1000249"):
        fetch("Waterdecreet", on=TODAY)


def test_retry_after_is_heeded(bwb, monkeypatch):
    waits = []
    monkeypatch.setattr(connection, "_closed_until", {})
    monkeypatch.setattr(connection.Connection, "_sleep", lambda _, seconds: waits.append(round(seconds, -1)))
    bwb.faults = [(429, b"", {"Retry_After": 30}), (503, b"", {"Retry_After": formatdate(time.time() + 3600)})]
    for _ in range(2):
        with pytest.raises(SourceError, match="left alone for 60 minutes"):
            fetch(BWB, on=TODAY)
    assert (max(waits), len(bwb.requests)) == (30, 2)


def test_a_source_that_hangs_holds_up_no_other_work_and_can_be_stopped(sources, installation):
    def on_the_site(statements):
        imports = (
            "from legalindex.accounts.models import User; from legalindex.jobs.services import *;"
            "from legalindex.importing.fetching.services import request_fetch;"
            "from legalindex.legislation.references.relinking import RELINK;"
            "admin = User.objects.get_or_create(username='ada')[0];"
            "fetch = lambda act: request_fetch(asked=[act], on=None, language='', index=None, by=admin);"
        )
        installation.run("shell", "-c", imports + statements)

    def states():
        return installation.query("SELECT state FROM jobs_job WHERE kind IN ('fetch', 'relink') ORDER BY id")

    sources.hanging = True
    installation.run("export", "references")
    on_the_site("fetch('BWBR0000001'); fetch('BWBR0000002'); request_job(RELINK)")
    with installation.start("worker", "--queue", "long") as worker:
        try:
            wait_until(lambda: sources.requests and states() == [("running",), ("waiting",), ("done",)])
            on_the_site("cancel_job(Job.objects.get(kind='fetch', state='running'))")
            wait_until(lambda: "BWBR0000002" in sources.requests[-1], 20)
            assert len(sources.requests) == 2
        finally:
            worker.kill()
