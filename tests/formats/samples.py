"""Small invented laws in each publisher's format."""

import io
import zipfile

AKN = """<akomaNtoso xmlns="http://docs.oasis-open.org/legaldocml/ns/akn/3.0"><act><meta><identification>
<FRBRWork><FRBRuri value="/akn/xx/act/2020/1"/><FRBRalias name="title" value="Rivers Act"/></FRBRWork>
<FRBRExpression><FRBRdate date="2021-02-03"/><FRBRlanguage language="eng"/></FRBRExpression></identification></meta>
<preamble><p>Be it enacted:</p></preamble><body><chapter><num>I</num><heading>General</heading>
<section><num>1.<authorialNote><p>Amended.</p></authorialNote></num><heading>Scope</heading>
<subsection><num>(1)</num><intro><p>See <ref href="#sec_2">section
 2</ref>:</p></intro><point><num>(a)</num><content><p>dams;</p></content></point></subsection>
<subsection><num>(2)</num></subsection><subsection><num>(3)</num><content><p><mod>Insert:<quotedStructure>
<section><num>9.</num><content><p>Quoted.</p></content></section></quotedStructure></mod></p></content></subsection>
</section></chapter></body><attachments><attachment><heading>Schedule 1</heading><subheading>Fees</subheading><doc>
<mainBody><table><tr><td><p>Dam</p></td><td><p>10<authorialNote><p>Per year.</p></authorialNote></p></td></tr></table>
</mainBody></doc></attachment></attachments></act></akomaNtoso>"""

BWB = """<?xml version="1.0" encoding="UTF-8"?><toestand bwb-id="BWBR0000001" inwerkingtreding="2021-01-01"><wetgeving>
<intitule>Wet van 1 mei 2020, over rivieren</intitule><citeertitel>Rivierenwet<meta-data>x</meta-data></citeertitel>
<wettekst><hoofdstuk><kop><label>Hoofdstuk</label><nr>1</nr><titel>Algemeen</titel></kop>
<artikel><kop><label>Artikel</label><nr>1a</nr></kop><lid><lidnr>1</lidnr>
<al>Zie <intref doc="jci1.3:c:BWBR0000001&amp;artikel=2">artikel 2</intref>:</al>
<lijst><li><li.nr>a.</li.nr><al>één dam.</al></li></lijst></lid></artikel></hoofdstuk>
</wettekst></wetgeving></toestand>"""

FORMEX = """<ACT><BIB.INSTANCE><DOCUMENT.REF FILE="a.doc.xml"/><LG.DOC>EN</LG.DOC></BIB.INSTANCE>
<TITLE><TI><P>Regulation (EU) 2020/7</P><P>on rivers</P></TI></TITLE>
<PREAMBLE><CONSID><NP><NO.P>(1)</NO.P><TXT>Rivers matter<NOTE><P>OJ L 1.</P></NOTE>.</TXT></NP></CONSID></PREAMBLE>
<ENACTING.TERMS><ARTICLE><TI.ART>Article 1</TI.ART><STI.ART>Scope</STI.ART><PARAG><NO.PARAG>1.</NO.PARAG><ALINEA>
<P>It covers <QUOT.START CODE="2018"/>dams<QUOT.END CODE="2019"/>:</P><LIST TYPE="DASH"><ITEM><P>large ones.</P></ITEM>
</LIST></ALINEA></PARAG></ARTICLE><?CLG.MDFO ID="O1" IDREF="C1" ACTION="DELETED"?>
<ARTICLE><TI.ART>Article 2</TI.ART><ALINEA>Gone.</ALINEA></ARTICLE><?CLG.MDFC ID="C1" IDREF="O1"?>
</ENACTING.TERMS></ACT>"""

FORMEX_ANNEX = """<ANNEX><BIB.INSTANCE><DOCUMENT.REF FILE="a.doc.xml"/></BIB.INSTANCE>
<TITLE><TI><P>ANNEX I</P></TI><STI><P>Rivers</P></STI></TITLE><CONTENTS><P>The Long River.</P></CONTENTS></ANNEX>"""

OFFICIAL_JOURNAL = """<?xml version="1.0"?><html><body><p class="oj-hd-lg">EN</p>
<p class="oj-doc-ti">REGULATION (EU) 2020/7</p><p class="oj-doc-ti">of 1 May 2020</p>
<table><tr><td><p>(1)</p></td><td><p>Rivers matter <a href="#ntr1">(1)</a>.</p></td></tr></table>
<p class="oj-ti-section-1">CHAPTER I</p><p class="oj-ti-section-2">General</p>
<p class="oj-ti-art">Article 1</p><p class="oj-sti-art">Scope</p><p>It covers ►M1 dams. ◄</p>
<table><tr><td/><td><p>(a)</p></td><td><p>insert:</p><p class="oj-ti-art">Article 2</p><p>Quoted.</p></td></tr></table>
<p class="oj-note">(1) OJ L 1.</p><p class="oj-doc-ti">ANNEX I</p><p class="oj-doc-ti">Rivers</p>
<table><tr class="oj-table"><td><p>Long</p></td><td><p>10</p></td></tr></table></body></html>"""


def outline(code):
    return [(each.key, each.heading, each.path, each.text) for each in code.provisions]


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return saved.getvalue()


def word_file(body, numbering="", styles=""):
    def part(content):
        return f'<w:part xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">{content}</w:part>'

    return zipped(
        {
            "[Content_Types].xml": "<a/>",
            "word/document.xml": part(body),
            "word/numbering.xml": part(numbering),
            "word/styles.xml": part(styles),
        }
    )


def pdf_file(*pages):
    """Each page is a list of (x, y, type size, text), in the order of drawing."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for page in pages:
        drawn = "".join(f"BT /F {size} Tf {x} {y} Td <{text.encode().hex()}> Tj ET\n" for x, y, size, text in page)
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}endstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{each}\nendobj\n" for n, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF\n".encode()
