"""A Word file gives the words that its page shows."""

import pytest

from legalindex.formats.codes import read_codes
from tests.formats.samples import word_file

NUMBERING = (
    '<w:abstractNum w:abstractNumId="1"><w:lvl w:ilvl="0"><w:lvlText w:val="Article %1"/></w:lvl>'
    '<w:lvl w:ilvl="1"><w:lvlText w:val="(%2)"/></w:lvl></w:abstractNum>'
    '<w:num w:numId="1"><w:abstractNumId w:val="1"/></w:num>'
)
STYLES = (
    '<w:style w:styleId="Note"><w:rPr><w:vanish/></w:rPr></w:style>'
    '<w:style w:styleId="Aside"><w:basedOn w:val="Note"/></w:style>'
    '<w:style w:styleId="H1"><w:name w:val="heading 1"/></w:style>'
    '<w:style w:styleId="H2"><w:name w:val="heading 2"/></w:style>'
)


def run(text, settings=""):
    return f"<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(runs, level=None, mark="", style=""):
    numbered = "" if level is None else f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="1"/></w:numPr>'
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{numbered}<w:rPr>{mark}</w:rPr></w:pPr>{runs}</w:p>'


def field(*instruction, result=None):
    def mark(kind):
        return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'

    typed = "".join(f"<w:r><w:instrText>{part}</w:instrText></w:r>" for part in instruction)
    return mark("begin") + typed + (mark("separate") + run(result) if result else "") + mark("end")


def read(*paragraphs):
    [code] = read_codes(word_file("".join(paragraphs), NUMBERING, STYLES), "act.docx")
    return code


def with_sentence(runs):
    return read(paragraph(run("Limits"), 0), paragraph(run("The limit is ") + runs + run(" a day.")))


def fraction(above, below):
    return f"<w:f><w:fPr/><w:num>{above}</w:num><w:den>{below}</w:den></w:f>"


SQUARE = f"<w:sSup><w:e>{run('r')}</w:e><w:sup>{run('2')}</w:sup></w:sSup>"


@pytest.mark.parametrize(
    ("runs", "shown"),
    [
        (run("50 ") + '<w:r><w:sym w:font="Symbol" w:char="F06D"/><w:t>g/l</w:t></w:r>', "50 µg/l"),
        (run("pH ") + run("\uf0b3", '<w:rFonts w:ascii="Symbol"/>') + run(" 6"), "pH ≥ 6"),
        (run("£ ±°×√∑", '<w:rFonts w:ascii="Symbola"/>'), "£ ±°×√∑"),
        (run("£ ±°´ÖåW", '<w:rFonts w:ascii="Symbol"/>'), "≤ ±°×√∑Ω"),
        (field('SYMBOL 179 \\f "Symbol"') + run("6"), "≥6"),
        (f"<w:oMath>{fraction(run('1'), run('12'))}</w:oMath>", "1/12"),
        (f"<w:oMath>{run('1')}{fraction(run('1'), run('2'))}</w:oMath>", "1 1/2"),
        (f"<w:oMath>{fraction(run('a+b'), f'<w:rad><w:e>{SQUARE}</w:e></w:rad>')}</w:oMath>", "(a+b)/(√r²)"),
        (field("EQ \\f(1,12)"), "1/12"),
        (run("100", "<w:strike/>") + run("500"), "500"),
        (run("100", "<w:dstrike/>") + run("500", '<w:strike w:val="0"/>'), "500"),
        (run("ask Legal ", '<w:rStyle w:val="Aside"/>') + run("500"), "500"),
        (run("500", '<w:rStyle w:val="Note"/><w:vanish w:val="0"/>'), "500"),
        (field("REF limit", result="500"), "500"),
    ],
)
def test_the_words_are_those_on_the_page(runs, shown):
    assert with_sentence(runs).provisions[-1].text == f"The limit is {shown} a day."


def test_what_was_left_out_or_not_understood_is_said():
    code = with_sentence(run("100", "<w:strike/>") + '<w:r><w:sym w:font="Webdings" w:char="F021"/></w:r>')
    assert code.provisions[-1].text == "The limit is \ufffd a day."
    assert 'struck out was left out, such as "100"' in code.warnings[0]
    assert "symbols could not be read" in code.warnings[1]


def test_moved_hidden_and_joined_paragraphs_take_no_number():
    code = read(
        paragraph(f"<w:moveFrom>{run('Fees')}</w:moveFrom>", 0, "<w:moveFrom/>"),
        paragraph(run("Drafting note"), 0, style="Aside"),
        paragraph(run("Duties"), 0),
        paragraph(run("Keep records "), 1, "<w:del/>"),
        paragraph(run("for five "), 1, "<w:del/>"),
        paragraph(run("years."), 1),
        paragraph(run("Report yearly."), 1),
        f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{paragraph(run('Gone'), 1)}</w:tc></w:tr></w:tbl>",
        paragraph(f"<w:moveTo>{run('Fees')}</w:moveTo>", 0, "<w:moveTo/>"),
        paragraph(run("A fee is due.")),
    )
    assert [(each.number, each.heading, each.text) for each in code.provisions] == [
        ("1", "Duties", "(1) Keep records for five years.\n(2) Report yearly."),
        ("2", "Fees", "A fee is due."),
    ]


@pytest.mark.parametrize(
    "runs",
    [
        field(' HYPERLINK "https://laws.exa', 'mple/act" \\l "s2" ', result="that in section 2"),
        f"<w:fldSimple w:instr='HYPERLINK https://laws.example/act#s2'>{run('that in section 2')}</w:fldSimple>",
    ],
)
def test_a_link_field_keeps_its_address(runs):
    provision = with_sentence(runs).provisions[-1]
    [link] = provision.links
    assert (provision.text[link.start : link.end], link.address) == ("that in section 2", "https://laws.example/act#s2")


def test_numbering_fields_are_counted():
    number, body = field(" AUTONUMLGL "), []
    for heading in ("Scope", "Fees", "Appeals"):
        body += [paragraph(number + run(heading), style="H1"), paragraph(number + run("The board decides on this."))]
    assert [(each.number, each.heading, each.text) for each in read(*body).provisions] == [
        (str(n), heading, f"{n}.1. The board decides on this.")
        for n, heading in enumerate(("Scope", "Fees", "Appeals"), 1)
    ]
