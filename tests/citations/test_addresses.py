import pytest

from legalindex.citations.addresses import citation_at, official_address
from legalindex.citations.find import find_references
from legalindex.citations.resolve import formal_key

NORMATTIVA = "https://www.normattiva.it/uri-res/N2Ls?urn:nir:stato:"


@pytest.mark.parametrize(
    ("language", "wording", "address"),
    [
        ("it", "art. 16-bis della legge 7 agosto 1990, n. 241", f"{NORMATTIVA}legge:1990-08-07;241~art16bis"),
        ("it", "d.lgs. 152/2006", f"{NORMATTIVA}decreto.legislativo:2006;152"),
        ("it", "art. 2043 del codice civile", f"{NORMATTIVA}regio.decreto:1942-03-16;262:2~art2043"),
        ("it", "legge regionale 3 maggio 2004, n. 9", ""),
        ("nl", "Richtlijn 95/46/EG", "https://eur-lex.europa.eu/legal-content/NL/TXT/?uri=CELEX:31995L0046"),
        ("en", "Regulation (EU) No 1025/2012", "https://eur-lex.europa.eu/legal-content/EN/TXT/?uri=CELEX:32012R1025"),
        ("nl", "artikel 5 van de Waterwet", ""),
    ],
)
def test_official_addresses(language, wording, address):
    assert official_address(find_references(wording, language=language)[0], language) == address


@pytest.mark.parametrize(
    ("address", "key", "article", "paragraph"),
    [
        ("jci1.3:c:BWBR0005537&hoofdstuk=3&artikel=3:40&lid=2", "id BWBR0005537", "3:40", "2"),
        ("urn:nir:stato:legge:1990-08-07;241~art17-com3", "legge 1990 241", "17", "3"),
        (
            "/akn/it/act/decretoLegislativo/stato/2005-03-07/82/!main#art_2-bis",
            "decreto.legislativo 2005 82",
            "2-bis",
            "",
        ),
        ("http://data.europa.eu/eli/reg/2016/679/oj", "eu.regulation 2016 679", "", ""),
        ("CELEX:32016R0679", "eu.regulation 2016 679", "", ""),
        ("http://www.legislation.gov.uk/id/ukpga/1998/42/section/4/2", "id ukpga/1998/42", "4", "2"),
        ("/akn/za/act/1947/36/eng/~sec_3", "id /akn/za/act/1947/36", "3", ""),
    ],
)
def test_reads_publishers_addresses(address, key, article, paragraph):
    citation = citation_at(address, 0, 1)
    assert (formal_key(citation.act), citation.article, citation.paragraph) == (key, article, paragraph)


def test_only_web_addresses_are_offered():
    assert official_address(citation_at("javascript:alert(1)", 0, 1), "en") == ""
    assert official_address(citation_at("https://law.example/act", 0, 1), "en") == "https://law.example/act"
