import gzip

import pytest

from legalindex.formats import limits
from legalindex.formats.codes import read_codes
from legalindex.formats.parsed import FormatError
from legalindex.formats.structure.titles import without_title_warning
from tests.formats.samples import outline, pdf_file, word_file, zipped

WHO = {1: "Whoever", 2: "A town that", 3: "A firm that"}


def paragraph(text, level=None, runs=""):
    numbered = "" if level is None else f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
    return f"<w:p><w:pPr>{numbered}</w:pPr><w:r><w:t>{text}</w:t></w:r>{runs}</w:p>"


def test_word_numbers_are_counted_and_tracked_changes_accepted():
    levels = [("upperRoman", "Chapter %1", ""), ("decimal", "Article %2", '<w:lvlRestart w:val="0"/>')]
    levels.append(("lowerLetter", "(%3)", ""))
    scheme = "".join(
        f'<w:lvl w:ilvl="{n}"><w:numFmt w:val="{form}"/><w:lvlText w:val="{text}"/>{more}</w:lvl>'
        for n, (form, text, more) in enumerate(levels)
    )
    numbering = (
        f'<w:abstractNum w:abstractNumId="7">{scheme}</w:abstractNum>'
        '<w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>'
    )
    changes = "<w:del><w:r><w:t>five</w:t></w:r></w:del><w:ins><w:r><w:t>ten.</w:t></w:r></w:ins>"
    table = f"<w:tbl><w:tr><w:tc>{paragraph('Dam')}</w:tc><w:tc>{paragraph('10')}</w:tc></w:tr></w:tbl>"
    body = [paragraph("General", 0), paragraph("Scope", 1), paragraph("Dams;", 2), paragraph("Weirs.", 2)]
    body += [paragraph("Money", 0), paragraph("Fees", 1), paragraph("It is ", 2, changes), table]
    [code] = read_codes(word_file("".join(body), numbering), "law.docx")
    assert outline(code) == [
        ("art-1", "Scope", ("Chapter I General",), "(a) Dams;\n(b) Weirs."),
        ("art-2", "Fees", ("Chapter II Money",), "(a) It is ten.\nDam | 10"),
    ]


def test_a_pdf_loses_its_running_heads_and_footnotes_but_no_text():
    def page(number):
        return [
            (50, 660, 10, "(a)"),
            (50, 800, 9, "Rivers Gazette"),
            (50, 700, 10, f"Article {number}"),
            (89, 704, 6, "7"),
            (50, 686, 10, f"{WHO[number]} wishes to build a dam in a listed river must ask the minis-"),
            (50, 674, 10, "ter for:"),
            (70, 660, 10, "a permit."),
            (50, 90, 8, f"7 Amended {'again ' * number}in 2020."),
            (290, 40, 9, str(number)),
        ]

    steps = []
    [code] = read_codes(pdf_file(page(1), page(2), [], page(3)), "law.pdf", progress=lambda *step: steps.append(step))
    text = "wishes to build a dam in a listed river must ask the minister for:\n(a) a permit."
    assert outline(code) == [(f"art-{number}", "", (), f"{WHO[number]} {text}") for number in (1, 2, 3)]
    assert without_title_warning(code.warnings) == []
    assert steps[:4] == [(25, 100), (50, 100), (75, 100), (100, 100)]


def test_two_columns_are_read_one_after_the_other():
    words = "the owner of a dam must keep it in good repair and"
    page = [
        (x, 700 - 12 * row, 10, words if row else f"Article {number}")
        for row in range(7)
        for number, x in [(2, 320), (1, 50)]
    ]
    [code] = read_codes(pdf_file(page), "law.pdf")
    assert outline(code) == [(f"art-{number}", "", (), " ".join([words] * 6)) for number in (1, 2)]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (
            'Act,Part,No,Heading,Text,Topics\nWet één,I,Art.1.10,Doel,"Een,\ntwee.",01.10|b\n,,2,,Drie.,',
            "utf-8",
        ),
        (
            "Export\r\nwet;hoofdstuk;artikel;opschrift;tekst;onderwerpen\r\n"
            'Wet één;I;1.10;Doel;"Een,\r\ntwee.";"01.10; b"'
            "\r\n;;;;;\r\nWet één;I;2;;Drie.;",
            "cp1252",
        ),
    ],
)
def test_a_table_with_an_article_a_row(text, encoding):
    [code] = read_codes(text.encode(encoding), "articles")
    assert code.title == "Wet één"
    assert outline(code) == [("art-1.10", "Doel", ("I",), "Een,\ntwee."), ("art-2", "", ("I",), "Drie.")]
    assert [each.topics for each in code.provisions] == [("01.10", "b"), None]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.pdf", pdf_file([]), "has no text"),
        ("a.pdf", pdf_file([(50, 700, 10, "Article 1")])[:-30], "cut short"),
        ("a.pdf", b"%PDF-1.4 nothing %%EOF", "damaged"),
        (
            "a.pdf",
            pdf_file([]).replace(b"trailer<<", b"trailer<</Encrypt<</Filter/Standard/V 1/R 2/P 0>>"),
            "encrypted",
        ),
        ("a.docx", word_file(paragraph("Article 1"))[:-30], "cut short"),
        ("a.doc", b"\xd0\xcf\x11\xe0....", "password"),
        ("a.odt", zipped({"mimetype": "text"}), "Save it as .docx"),
        ("a.png", b"\x89PNG....", "picture"),
        ("a.csv", b"id,parent,label\n1,,Water", "import it as topics"),
        ("a.zip", zipped({"logo.png": "x"}), "no file that could be a law"),
        ("a.zip", zipped({"b": zipped({"c": zipped({"d": zipped({"e": "x"})})})}), "levels of ZIP"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_names_the_cause(name, data, cause):
    with pytest.raises(FormatError, match=f"{name}.*{cause}"):
        read_codes(data, name)


def test_the_unpacked_limit_counts_archives_within_archives(monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 5000)
    with pytest.raises(FormatError, match="unpacks to more than"):
        read_codes(zipped({f"{n}.gz": gzip.compress(b"Article 1\n" + b"a" * 2000) for n in range(3)}), "a.zip")


RAISED = '<w:r><w:rPr><w:vertAlign w:val="superscript"/></w:rPr><w:t>{}</w:t></w:r>'


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("law.md", b"# Article 1\n\nThe risk is 10<sup>-6</sup>"),
        ("law.html", b"<html><body><h1>Article 1</h1><p>The risk is 10<sup>-6</sup></p></body></html>"),
        (
            "law.docx",
            word_file(paragraph("Article 1") + paragraph("The risk is 10", runs=RAISED.format("-") + RAISED.format(6))),
        ),
    ],
    ids=["markdown", "html", "word"],
)
def test_an_exponent_does_not_run_into_its_number(name, data):
    [code] = read_codes(data, name)
    assert code.provisions[-1].text == "The risk is 10⁻⁶"


def test_a_footnote_mark_on_a_number_loses_no_article():
    [code] = read_codes(b"# Article 1<sup>7</sup>\n\nOne.\n\n# Article 2<sup>8</sup> Fees\n\nTwo.", "law.md")
    assert [(each.number, each.text) for each in code.provisions] == [("1", "One."), ("2", "Two.")]


def test_a_footnotes_mark_goes_with_the_brackets_typed_around_it():
    runs = "<w:r><w:t>See the Act(</w:t></w:r><w:r><w:footnoteReference/></w:r><w:r><w:t>) of 1990.</w:t></w:r>"
    body = paragraph("Article 1") + f"<w:p>{runs}</w:p>" + paragraph("Article 2") + paragraph("It ends.")
    (act,) = read_codes(word_file(body), "act.docx")
    assert act.provisions[0].text == "See the Act of 1990."
