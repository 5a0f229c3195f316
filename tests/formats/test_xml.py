import pytest

from legalindex.formats.batch import read_batch
from legalindex.formats.codes import read_codes
from legalindex.formats.parsed import FormatError
from tests.formats.samples import AKN, BWB, FORMEX, FORMEX_ANNEX, OFFICIAL_JOURNAL, outline, zipped


def read(text, **options):
    [code] = read_codes(text.encode(), "law.xml", **options)
    return code


def test_akoma_ntoso():
    code = read(AKN)
    assert (code.key, code.title, code.language, str(code.date)) == (
        "/akn/xx/act/2020/1",
        "Rivers Act",
        "en",
        "2021-02-03",
    )
    assert outline(code) == [
        ("preamble", "", (), "Be it enacted:"),
        ("art-1", "Scope", ("Chapter I General",), "(1) See section 2:\n(a) dams;\n(2)\n(3) Insert:\n9. Quoted."),
        ("schedule-1", "Fees", (), "Dam | 10\nPer year."),
    ]
    [link] = code.provisions[1].links
    assert (code.provisions[1].text[link.start : link.end], link.address) == ("section 2", "#sec_2")


def test_a_normattiva_code_has_its_articles_in_attachments():
    attachments = "".join(
        f'<attachment><doc name="CODICE DELLE ACQUE-art. {number}"><p>{text}</p></doc></attachment>'
        for number, text in [
            ("1", " LIBRO PRIMO \n DEI FIUMI \n \n Art. 1. \n \n (Scopo). \n \n Sono acque: \n 1) i fiumi. \n"),
            ("1 bis", " Art. 1-bis. \n \n <ins>(( (Laghi).))</ins>\n   <ins>((Anche i laghi.))</ins>"),
        ]
    )
    code = read(
        '<akomaNtoso><act><meta><identification><FRBRWork><FRBRalias name="urn:nir" value="urn:nir:x:1"/></FRBRWork>'
        '<FRBRExpression><FRBRlanguage language="ita"/></FRBRExpression></identification></meta>'
        f"<body><article><num>Art. 1.</num><p>Approvato.</p></article></body><attachments>{attachments}</attachments>"
        "</act></akomaNtoso>"
    )
    path = ("CODICE DELLE ACQUE", "LIBRO PRIMO DEI FIUMI")
    assert outline(code)[1:] == [
        ("art-1_2", "Scopo", path, "Sono acque:\n1) i fiumi."),
        ("art-1-bis", "Laghi", path, "Anche i laghi."),
    ]
    assert "Codice delle acque" in code.aliases


def test_bwb():
    code = read(BWB)
    assert (code.key, code.title, code.aliases[-1]) == ("BWBR0000001", "Rivierenwet", "Wet van 1 mei 2020")
    assert outline(code) == [("art-1a", "", ("Hoofdstuk 1 Algemeen",), "1. Zie artikel 2:\na. één dam.")]
    assert code.provisions[0].links[0].address == "jci1.3:c:BWBR0000001&artikel=2"


@pytest.mark.parametrize(("asked", "language", "text"), [("", "nl", "Een."), ("en", "en", "One.")])
def test_a_treaty_is_read_in_one_language(asked, language, text):
    versions = "".join(
        f'<verdrag xml:lang="{each}"><artikel><kop><nr>1</nr></kop><al>{words}</al></artikel></verdrag>'
        for each, words in [("en", "One."), ("nl", "Een.")]
    )
    code = read(f'<toestand bwb-id="BWBV1"><wetgeving>{versions}</wetgeving></toestand>', language=asked)
    assert (code.language, [each.text for each in code.provisions]) == (language, [text])


def test_formex_leaves_out_what_a_consolidation_marks_as_repealed():
    code = read(FORMEX)
    assert code.key == "32020R0007"
    assert outline(code) == [
        ("recital-1", "", (), "Rivers matter."),
        ("art-1", "Scope", (), "1. It covers ‘dams’:\n— large ones."),
        ("art-2", "", (), ""),
    ]


def test_a_formex_download_is_one_code_and_bad_files_are_listed():
    download = {"a.doc.xml": "<DOC/>", "a.1.xml": FORMEX, "a.2.xml": FORMEX_ANNEX, "a.tif": "II*", "cut.xml": BWB[:99]}
    batch = read_batch([("all.zip", zipped(download)), ("empty.txt", b"")])
    assert [outline(code)[-1] for code in batch.codes] == [("annex-i", "Rivers", (), "The Long River.")]
    assert sorted(failure.split()[0] for failure in batch.failures) == ["all.zip/cut.xml,", "empty.txt"]
    with pytest.raises(FormatError, match="cut short"):
        read_codes(zipped(download), "all.zip")


def test_official_journal_html_reads_like_its_formex():
    code = read(OFFICIAL_JOURNAL)
    assert (code.key, code.language, str(code.date)) == ("32020R0007", "en", "2020-05-01")
    assert outline(code) == [
        ("recital-1", "", (), "Rivers matter."),
        ("art-1", "Scope", ("CHAPTER I General",), "It covers dams.\n(a) insert:\nArticle 2\nQuoted."),
        ("annex-i", "Rivers", (), "Long | 10"),
    ]


@pytest.mark.parametrize(
    ("title", "key"),
    [
        ("Council Regulation (EEC) No 2019/93 of 19 July 1993", "31993R2019"),
        ("Commission Implementing Regulation (EU) 2020/1999 of 1 May 2020", "32020R1999"),
        ("Richtlijn 95/46/EG van het Europees Parlement", "31995L0046"),
        ("Decisione n. 1082/2013/UE del Parlamento europeo", "32013D1082"),
    ],
)
def test_an_eu_act_is_keyed_by_its_celex_number(title, key):
    assert read(f"{title}\nArticle 1\nOne.").key == key


@pytest.mark.parametrize(
    ("text", "key", "expected"),
    [
        pytest.param(
            '<Legislation IdURI="http://www.legislation.gov.uk/id/ukpga/2020/1"><Body><P1group><Title>Scope</Title><P1>'
            "<Pnumber>1</Pnumber><P2><Pnumber>1</Pnumber><Text>Insert</Text><BlockAmendment><P1><Text>New.</Text></P1>"
            "</BlockAmendment></P2></P1></P1group></Body></Legislation>",
            "ukpga/2020/1",
            ("art-1", "Scope", (), "(1) Insert\nNew."),
            id="clml",
        ),
        pytest.param(
            '<pLaw xmlns="http://schemas.gpo.gov/xml/uslm"><meta><citableAs>Public Law 1–2</citableAs></meta><main>'
            "<section><num>SEC. 1.</num><heading>SCOPE.</heading><content>All <page>9 STAT. 1</page>dams.</content>"
            "</section></main></pLaw>",
            "/us/pl/1/2",
            ("art-1", "SCOPE.", (), "All dams."),
            id="uslm",
        ),
        pytest.param(
            '<!DOCTYPE NIR SYSTEM "nir.dtd"><NIR><Legge><meta><descrittori><urn valore="urn:nir:x@2020"/></descrittori>'
            '</meta><articolo finevigore="t2"><num>Art. 1</num></articolo><articolo><num>Art. 1</num>'
            "<rubrica>(Scopo)</rubrica><comma><num>1.</num><corpo>Citt&agrave;.</corpo></comma></articolo></Legge></NIR>",
            "urn:nir:x",
            ("art-1", "Scopo", (), "1. Città."),
            id="norme-in-rete",
        ),
        pytest.param(
            "<act><title>Dams Act</title><prov><label>1</label><heading>Scope</heading><para>Dams.</para></prov></act>",
            "dams-act",
            ("art-1", "Scope", (), "Dams."),
            id="common-names",
        ),
    ],
)
def test_other_xml(text, key, expected):
    code = read(text)
    assert (code.key, outline(code)) == (key, [expected])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252", "utf-8-sig"])
def test_xml_saved_in_another_encoding_than_it_declares(encoding):
    assert read_codes(BWB.encode(encoding), "law.xml") == [read(BWB)]


def test_an_external_entity_is_never_read(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("hidden")
    with pytest.raises(FormatError, match="entity") as refusal:
        read(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{secret.as_uri()}">]><a><article><p>&e;</p></article></a>')
    assert "hidden" not in str(refusal.value)


NESTED_ENTITIES = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (AKN[:-40], "cut short"),
        (OFFICIAL_JOURNAL[:-40], "cut short"),
        ("<a>" * 300 + "</a>" * 300, "nested"),
        (f'<!DOCTYPE a [<!ENTITY e0 "ha">{NESTED_ENTITIES}]><a>&e9;</a>', "entity"),
        ("<DOC/>", "only describes a Formex download"),
        (FORMEX_ANNEX, "is an annex"),
        ('<rdf:RDF xmlns:rdf="r"/>', "import it as topics"),
        ("<invoice><total>1</total></invoice>", "no articles"),
        ("<akomaNtoso><judgment/></akomaNtoso>", "not legislation"),
    ],
    ids=lambda value: value[:20],
)
def test_names_the_cause(text, cause):
    with pytest.raises(FormatError, match=cause):
        read(text)
