"""Small invented laws with the clutter that publishers' pages and XML have around them."""

import pytest

from legalindex.formats.codes import read_pasted
from tests.formats.samples import word_file
from tests.formats.test_world import act, articles, numbers, read

RULE = "Whoever wishes to ring a bell in the town at night must first ask the mayor for leave."
TWO = "<p>Article 1</p><p>Bells ring.</p><p>Article 2</p><p>Parks close.</p>"
MENU = "<a href='/c'>Constitution</a><br><a href='/d'>Codes</a><br><p>Search</p><p>Help</p>"


def page(body, title=""):
    return f"<html><head><title>{title}</title></head><body>{body}</body></html>"


def paragraphs(*texts):
    return "".join(f"<p>{text}</p>" for text in texts)


TITLES = {
    "below-a-menu": (page(f"{MENU}<h2>Bells Act 2020</h2>{TWO}"), "Bells Act 2020"),
    "in-a-header": (page(f"<header><b>Town hall</b><h1>Bells Act 2020</h1></header>{TWO}"), "Bells Act 2020"),
    "after-the-sites-number": (
        page(paragraphs("Código electrónico", "Ley 7/2019, de campanas.") + TWO, "A-1 Ley 7/2019, de campanas."),
        "Ley 7/2019, de campanas.",
    ),
    "bold-inside-a-link": (
        page("<p>Casa Civil</p><p><a href='/l'><b>Lei nº 12, de 5 de junho de 2013.</b></a></p>" + TWO, "L12"),
        "Lei nº 12, de 5 de junho de 2013.",
    ),
    "above-the-main-part": (
        page(f"<h1>Bundesgesetz<br>über Glocken</h1><main>{TWO * 1}{paragraphs(RULE)}</main>"),
        "Bundesgesetz über Glocken",
    ),
    "subject-below": (
        page(
            f"<h1>2000. évi II. törvény</h1><h2>a harangokról<sup class='fn'>1</sup></h2>{TWO}",
            "2000. évi II. törvény - Tár",
        ),
        "2000. évi II. törvény a harangokról",
    ),
    "kind-last": (
        page(
            paragraphs("Įstatymas paskelbtas: 1996", "2020", "<b>LIETUVOS</b>", "<b>VARPŲ</b>", "<b>ĮSTATYMAS</b>")
            + TWO
        ),
        "LIETUVOS VARPŲ ĮSTATYMAS",
    ),
    "named-after-the-enacting-words": (
        page(paragraphs("DECRETO Nº 9.", "LA ASAMBLEA,", "DECRETA la siguiente:", "LEY DE CAMPANAS") + TWO),
        "DECRETO Nº 9. LEY DE CAMPANAS",
    ),
    "among-metadata": (page(paragraphs("SFS nr: 2010:55", "Rubrik: Klocklag (2010:55)") + TWO), "Klocklag (2010:55)"),
    "in-a-table": (page(f"<table><tr><th>名稱：</th><td>商港法</td></tr></table>{TWO}"), "商港法"),
    "only-in-its-clause": (
        page(
            paragraphs("ACT", "To provide for bells.")
            + TWO
            + paragraphs("Article 3", "This Act is called the Bells Act, 2005.")
        ),
        "Bells Act, 2005",
    ),
}


@pytest.mark.parametrize(("text", "title"), TITLES.values(), ids=TITLES)
def test_finds_the_title(text, title):
    code = read(text, "law.html")
    assert (code.title, code.warnings) == (title, [])


@pytest.mark.parametrize(
    "text", [page(TWO), page(TWO, "Portal"), f"ZAKON\n{act('Article 1')}", "number,text\n1,Bells ring."]
)
def test_a_missing_or_doubtful_title_gives_a_warning(text):
    [warning] = read(text).warnings
    assert "Check the title" in warning


def test_a_typed_title_needs_no_warning():
    assert read_pasted(act("Article 1"), title="Bells").codes[0].warnings == []


CLUTTER = {
    "buttons": "<p>Article {0}</p><p>Bells ring.</p><p><a href='#top'>Back to top</a></p>",
    "links-to-details": "<div><p>Article {0}. Bells ring.</p></div><a href='/about/{0}'>About this</a><br>",
    "for-screen-readers": "<h2 class='sr-only'>§ 0</h2><h5>§ {0}."
    "<span class='sr-only'>Paragraph</span></h5><p>Bells ring.</p>",
    "footnotes": "<h6>Art. {0}<sup><a href='#n'>7</a></sup></h6><p>Bells ring.</p><div class='footnotes'>7 New.</div>",
    "folding-signs": "<span class='a'><span class='collapsed'>+</span>"
    "<span class='t'>Article {0}</span><span class='b'>Bells ring.</span></span>",
}


@pytest.mark.parametrize("article", CLUTTER.values(), ids=CLUTTER)
def test_a_pages_controls_are_no_part_of_its_articles(article):
    contents = "".join(f"<li><a href='javascript:go({n})'>Article {n}</a></li>" for n in "12345")
    code = read(page(f"<ul>{contents}</ul>{''.join(map(article.format, '12345'))}<p>© Town hall</p>"), "law.html")
    assert [(each.number, each.heading, each.text) for each in code.provisions] == [
        (n, "", "Bells ring.") for n in "12345"
    ]


NUMBERINGS = {
    "a-law-inside-article-one": (
        "Čl. I\n" + act(*(f"§ {n}" for n in range(1, 13)), "Čl. II"),
        "|".join(map(str, range(1, 13))),
    ),
    "articles-as-chapters": (
        "ARTICLE I\n" + act("SECTION 1.", "SEC. 2.", "SEC. 3.", "ARTICLE II\nSEC. 4.", "SEC. 5."),
        "1|2|3|4|5",
    ),
    "decimal-insertion": ("".join(f"{n}. {RULE}\n" for n in (1, 2, 2.1, 3, 4, 5)), "1|2|2.1|3|4|5"),
    "decimal-paragraphs": ("".join(f"{n}. Bells\n{n}.1. {RULE}\n" for n in (1, 2, 3)), "1|2|3"),
    "after-a-footnotes-mark": (f"1. {RULE}\n4[2. {RULE}]\n3. {RULE}", "1|2|3"),
    "each-chapter-from-one": (act("1 kap. Klockor\n1 §", "2 §", "2 kap. Parker\n1 §", "2 §"), "1|2|1|2"),
}


@pytest.mark.parametrize(("text", "expected"), NUMBERINGS.values(), ids=NUMBERINGS)
def test_finds_the_acts_own_numbering(text, expected):
    code = read(f"Bells Act\n{text}")
    assert (numbers(code), code.doubts, code.warnings) == (expected, [], [])


def test_numbered_headings_between_articles_are_chapters_but_the_end_of_a_list_is_not():
    code = read("1. A harangok\n1. § Szól:\n1. Reggel\n2. Délben\n3. Este\n2. § Áll.\n2. A kertek\n3. § Zárva.")
    assert [each.path for each in articles(code)] == [("1. A harangok",), ("1. A harangok",), ("2. A kertek",)]
    assert articles(code)[0].text.endswith("3. Este")


@pytest.mark.parametrize(
    ("article", "headings"),
    [
        ("{1}\nČlanak {0}.\n{2}\n", ["Bells", "Parks"]),
        ("{0}. {1}.—{2}\n", ["Bells.", "Parks."]),
        ("ARTÍCULO {0}. CAMPANAS. {2}\n", ["CAMPANAS.", "CAMPANAS."]),
    ],
)
def test_a_heading_may_stand_above_a_bare_number_or_run_into_the_text(article, headings):
    code = read("Bells Act\n" + article.format(1, "Bells", RULE) + article.format(2, "Parks", RULE))
    assert [(each.heading, each.text) for each in articles(code)] == [(heading, RULE) for heading in headings]


XML = {
    "numbered-chapter": "<u><no>1</no><t>제1장 종</t></u><u><no>1</no><t>제1조</t>"
    "<p>Bells ring.</p></u>"
    "<u><no>2</no><t>제2장 뜰</t></u><u><no>2</no><t>제2조</t><p>Bells ring.</p></u>",
    "sections-in-a-schedule": "<S><L>1</L><T>Bells ring.</T></S><S><L>2</L><T>Bells ring.</T></S>"
    "<Schedule><H>Related</H><S><L>3</L><T>Other.</T></S></Schedule>",
    "head-as-an-attribute": "".join(f"<x name='§ {n}'><t>Bells ring.</t></x>" for n in "12"),
    "html-as-a-string": "".join(f"<x><n>Article {n}</n><t>&lt;p&gt;Bells ring.&lt;/p&gt;</t></x>" for n in "12"),
}


@pytest.mark.parametrize("body", XML.values(), ids=XML)
def test_reads_the_habits_of_unknown_xml(body):
    code = read(f"<d><LongTitle>An Act on bells</LongTitle><ShortTitle>Bells Act</ShortTitle>{body}</d>", "law.xml")
    assert code.title == "Bells Act"
    assert [(each.number, each.text) for each in articles(code)] == [("1", "Bells ring."), ("2", "Bells ring.")]


@pytest.mark.parametrize(
    "article",
    [
        "<font><font><font><p>Article {}<p>Bells ring.</p>",
        "<law-article><law-number>Article {}</law-number><law-text>Bells ring.</law-text></law-article>",
    ],
)
def test_reads_unclosed_fonts_and_a_sites_own_elements(article):
    code = read(page("".join(map(article.format, range(1, 101)))), "law.html")
    assert [each.text for each in code.provisions] == ["Bells ring."] * 100


def test_a_sentence_with_the_number_of_a_note_is_no_heading():
    code = read(f"Bells Act\nBells\nArt. 1.- {RULE} (1)\nParks\nArt. 2.- {RULE} (2)")
    assert [(each.heading, each.text) for each in articles(code)] == [
        ("Bells", f"{RULE} (1)"),
        ("Parks", f"{RULE} (2)"),
    ]


def test_quotation_marks_given_by_their_windows_numbers_are_shown():
    body = "".join(f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>" for text in ("Article 1", "Say &#147;bell&#148;."))
    assert read(word_file(body), "law.docx").provisions[0].text == "Say “bell”."
