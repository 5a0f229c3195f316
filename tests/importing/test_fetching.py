import json
from datetime import date

import pytest

from legalindex.sources import connection
from legalindex.sources.connection import SourceError
from legalindex.sources.fetching import fetch, identify
from tests.library import SHARED, needs_shared
from tests.sources.stand_in import ERROR_PAGE, dutch_act, italian_act, manifest

TODAY = date(2026, 6, 1)
LAW, DECREE = "urn:nir:stato:legge:1990-08-07;241", "urn:nir:stato:decreto.legge:1990-08-01;241"
BWB = "BWBR0000001"


def real(name):
    return (SHARED / "formats" / name).read_bytes()


def text_of(asked, on=TODAY):
    return fetch(asked, on=on).code.provisions[0].text


@pytest.mark.parametrize(
    ("asked", "source", "identifier"),
    [
        (f"https://www.normattiva.it/uri-res/N2Ls?{LAW}~art2!vig=", "normattiva", LAW),
        ("Legge 7 agosto 1990, n. 241", "normattiva", LAW),
        ("legge 241/1990", "normattiva", "urn:nir:stato:legge:1990;241"),
        ("art. 3 del d.lgs. n. 152 del 2006", "normattiva", "urn:nir:stato:decreto.legislativo:2006;152"),
        ("codice civile", "normattiva", "urn:nir:stato:regio.decreto:1942-03-16;262:2"),
        ("http://www.normattiva.it/eli/id/1990/08/18/090G0294/CONSOLIDATED", "normattiva", "gu:1990-08-18:090G0294"),
        ("https://wetten.overheid.nl/bwbr0003245/2024-01-01#Hoofdstuk1", "bwb", "BWBR0003245"),
        ("Wet milieubeheer", "bwb", "Wet milieubeheer"),
        (" 32016r0679", "cellar", "32016R0679"),
        (
            "https://eur-lex.europa.eu/legal-content/EN/TXT/?uri=CELEX%3A02016R0679-20160504",
            "cellar",
            "02016R0679-20160504",
        ),
        ("http://data.europa.eu/eli/dir/2024/1385/oj", "cellar", "32024L1385"),
        ("Regulation (EU) 2016/679", "cellar", "32016R0679"),
        ("Besluit (EU) 2020/135", "cellar", "32020D0135"),
        ("https://codex.vlaanderen.be/Zoeken/Document.aspx?DID=1030009&param=inhoud", "vlaamse-codex", "1030009"),
        ("2018032457", "vlaamse-codex", "2018032457"),
        ("Decreet van 5 april 1995 houdende regels", "vlaamse-codex", "decreet van 5 april 1995 houdende regels"),
    ],
)
def test_what_people_type_names_an_act(asked, source, identifier):
    found, name = identify(asked)
    assert (found.key, name) == (source, identifier)


@pytest.mark.parametrize(
    ("asked", "cause"),
    [
        ("legge della Regione Toscana 3 gennaio 2005, n. 1", "regional law"),
        ("the usual one", "names no act"),
        ("", "names no act"),
    ],
)
def test_what_no_source_has_is_refused_without_a_request(sources, asked, cause):
    with pytest.raises(SourceError, match=cause):
        fetch(asked, on=TODAY)
    assert sources.requests == []


def test_a_pasted_address_is_read_and_never_opened(sources):
    with pytest.raises(SourceError, match="has no act"):
        fetch(f"{sources.address}/private/{BWB}", on=TODAY)
    assert sources.requests == [f"repository.officiele-overheidspublicaties.nl/bwb/{BWB}/manifest.xml"]


@pytest.mark.parametrize("shows_link", [True, False], ids=["download", "export"])
def test_normattiva_gives_the_version_of_the_day(sources, shows_link):
    sources.shows_link = shows_link
    sources.italian[DECREE] = {"1990-08-02": italian_act(DECREE, "Altro.")}
    sources.italian[LAW] = {"1990-09-02": italian_act(LAW, "Prima."), "2005-03-08": italian_act(LAW, "Dopo.")}
    assert text_of("legge 241/1990", date(2005, 3, 7)) == "1. Prima."
    assert text_of("legge 241/1990", date(2005, 3, 8)) == "1. Dopo."


def test_normattiva_gives_a_long_article_whole(sources):
    sources.italian[LAW] = {"1990-09-02": italian_act(LAW, "\n".join(["Un comma."] * 600))}
    assert text_of(LAW).endswith("\n600. Un comma.")


@pytest.mark.parametrize(
    ("asked", "text", "cause"),
    [
        ("legge 241/1991", italian_act(LAW, "Testo."), "instead of"),
        ("legge 999/1990", italian_act(LAW, "Testo."), "has no act"),
        (LAW, ERROR_PAGE, "error page"),
        (LAW, italian_act(LAW, "Testo.")[:-30], "cut short"),
    ],
)
def test_normattivas_200_is_not_believed(sources, asked, text, cause):
    sources.italian[LAW] = {"1990-09-02": text}
    with pytest.raises(SourceError, match=cause):
        fetch(asked, on=TODAY)


@pytest.fixture
def bwb(sources):
    sources.files[f"/bwb/{BWB}/manifest.xml"] = manifest(
        ("1990-01-01_0", "1999-12-31", "none"),
        ("2000-01-01_0", "2009-12-31", "xml"),
        ("2010-01-01_1", "2029-12-31", "xml"),
        ("2020-01-01_0", "9999-12-31", "deleted"),
        ("2030-01-01_0", "9999-12-31", "xml"),
    )
    for label in ["2000-01-01_0", "2010-01-01_1", "2030-01-01_0"]:
        sources.files[f"/bwb/{BWB}/{label}/xml/{BWB}_{label}.xml"] = dutch_act(BWB, label)
    return sources


def test_the_bwb_gives_the_version_of_the_day(bwb):
    assert [text_of(BWB, day) for day in (date(2009, 12, 31), TODAY)] == ["2000-01-01_0", "2010-01-01_1"]
    for day, cause in [(date(1995, 1, 1), "not in a form"), (date(1980, 1, 1), "no version")]:
        with pytest.raises(SourceError, match=cause):
            fetch(BWB, on=day)


def test_the_bwb_is_searched_for_a_title(bwb):
    record = "<record><identifier>{}</identifier><title>{}</title></record>".format
    bwb.files["/sru/Search"] = (
        f"<r>{record('BWBR0000002', 'Invoeringswet Proefwet')}{record(BWB, 'Proefwet')}</r>".encode()
    )
    assert fetch("proefwet", on=TODAY).identifier == BWB


@pytest.mark.parametrize(
    ("faults", "cause"),
    [
        ([(200, b"<repository><work/></repository>", {})], "withdrawn, or is not yet"),
        ([(301, b"", {"Location": "/again"})] * 6, "keeps redirecting"),
        ([(500, b'{"code": 1000}', {})] * 3, "answered 500"),
        ([(200, b"<work>", {"Content_Length": 999})] * 3, "cut short"),
        ([(202, b"awswaf", {})], "answered 202"),
        ([(200, b"x" * 3000, {})], "more than"),
        (
            [(200, manifest(("2000-01-01_0", "9999", "xml")), {}), (200, dutch_act("BWBR0000009", "x"), {})],
            "instead of",
        ),
    ],
)
def test_a_fault_says_why(bwb, monkeypatch, faults, cause):
    monkeypatch.setattr(connection, "MOST_BYTES", 2000)
    bwb.faults = list(faults)
    with pytest.raises(SourceError, match=cause):
        fetch(BWB, on=TODAY)
    assert len(bwb.requests) == len(faults)


def test_a_redirect_to_another_host_is_not_followed(bwb):
    bwb.faults = [(302, b"", {"Location": f"{bwb.address}/elsewhere"})]
    with pytest.raises(SourceError, match="outside its own site"):
        fetch(BWB, on=TODAY)
    assert len(bwb.requests) == 1


def test_a_passing_fault_is_tried_again_politely(bwb, monkeypatch):
    waits = []
    monkeypatch.setattr(connection.Connection, "wait", lambda _, seconds: waits.append(seconds))
    bwb.faults = [(409, b"", {}), (503, b"", {})]
    assert text_of(BWB) == "2010-01-01_1"
    assert waits[1:3] == [2, 8] and 0 <= waits[3] <= 0.5


def test_an_outage_says_so():
    with pytest.raises(SourceError, match="cannot be reached"):
        fetch(BWB, on=TODAY)


@needs_shared
def test_real_files_come_through_each_route(sources):
    formex = [real("formex/L_202400903EN.doc.fmx.xml"), real("formex/L_202400903EN.000101.fmx.xml")]
    sources.european = {
        "31958R0001": ("text/html", [real("eurlex-html/regulation-1-1958-old.html")]),
        "32024R0903": ("application/xml;type=fmx4", formex),
        "02014R0910-20241018": ("application/xhtml+xml", [real("eurlex-html/eidas-910-2014-consolidated.xhtml")]),
        "02014R0910-20990101": ("application/xhtml+xml", [b"not yet in force"]),
        "32000R0001": ("text/html", [real("eurlex-html/regulation-1-1958-old.html")]),
    }
    sources.italian[LAW] = {"1990-09-02": real("akn/it-legge-241-1990.xml")}
    sources.files["/bwb/BWBR0018472/manifest.xml"] = manifest(("2025-01-01_0", "9999-12-31", "xml"))
    sources.files["/bwb/BWBR0018472/2025-01-01_0/xml/BWBR0018472_2025-01-01_0.xml"] = real("bwb/awir.xml")
    for asked, articles in {"31958R0001": 8, "32024R0903": 23, "32014R0910": 82, LAW: 51, "BWBR0018472": 83}.items():
        code = fetch(asked, on=TODAY).code
        assert (code.key, sum(provision.kind == "article" for provision in code.provisions)) == (asked, articles)
    for asked, cause in {"32000R0001": "another text", "32001R0001": "has no act"}.items():
        with pytest.raises(SourceError, match=cause):
            fetch(asked, on=TODAY)


def test_the_vlaamse_codex_gives_articles_in_their_chapters(sources):
    def version(number, text, start="2020-01-01T00:00:00Z"):
        return {
            "Id": number,
            "ArtikelNummer": f"{number}.",
            "ArtikelType": "ART",
            "Tekst": text,
            "StartDatum": start,
            "EindDatum": None,
        }

    document = {"Id": 1000001, "Numac": 2020000001, "HeeftInhoud": True, "Datum": "2019-12-05T00:00:00"}
    document |= {"WetgevingDocumentType": "Decreet", "Opschrift": "over het water "}
    articles = [{"ItemType": "A", "Versions": [{"Id": number}]} for number in (1, 2, 3)]
    chapter = {"ItemType": "H", "Titel": "Hoofdstuk 1. Algemeen", "Items": articles}
    whole = {
        "Document": document,
        "Inhoudstafel": {"Items": [{"ItemType": "H", "Titel": None, "Items": [chapter]}]},
        "Inhoud": {
            "ArtikelVersies": [
                {"ArtikelVersie": version(2, "Twee.")},
                {"ArtikelVersie": version(1, "§1. Een:<br>\n1° &nbsp;a;")},
            ],
            "ToekomstigeArtikelVersies": [version(3, "Later.", "2100-01-01T00:00:00")],
        },
    }
    result = {"Id": 1000001, "Datum": "2019-12-05T00:00:00", "Opschrift": "Decreet over het water"}
    for path, body in {
        "v2/WetgevingDocument/1000001/VolledigDocument": whole,
        "v2/WetgevingDocument/numac/2020000001": document,
        "WetgevingDocument/Zoeken": {
            "ResultatenLijst": [result, result | {"Id": 1000002, "Datum": "2021-01-01T00:00:00"}]
        },
    }.items():
        sources.files[f"/api/{path}"] = json.dumps(body).encode()

    for asked in ["1000001", "2020000001", "decreet van 5 december 2019 over het water"]:
        code = fetch(asked, on=TODAY).code
        assert (code.title, code.date) == ("Decreet van 5 december 2019 over het water", date(2020, 1, 1))
        assert [(p.number, p.path, p.text) for p in code.provisions] == [
            ("1", ("Hoofdstuk 1. Algemeen",), "§1. Een:\n1° a;"),
            ("2", ("Hoofdstuk 1. Algemeen",), "Twee."),
        ]
    with pytest.raises(SourceError, match="as it stood on"):
        fetch("1000001", on=date(2019, 12, 31))
    sources.faults = [(200, ERROR_PAGE, {})]
    with pytest.raises(SourceError, match="not expected"):
        fetch("1000001", on=TODAY)
