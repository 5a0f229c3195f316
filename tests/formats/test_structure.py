import textwrap

import pytest

from legalindex.formats.codes import read_codes, read_pasted, read_plain_text
from legalindex.formats.parsed import FormatError


def read(text, name="law.txt"):
    [code] = read_codes(textwrap.dedent(text).encode(), name)
    return code


def articles(code):
    return [provision for provision in code.provisions if provision.kind == "article"]


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        pytest.param("Art. 1.\nUno.\nArt. 1 bis.\nDue.\n((Art. 2.))\nTre.", "1 1-bis 2", id="italian"),
        pytest.param("Article premier\nUn.\nArticle 2\nDeux.", "1 2", id="french"),
        pytest.param("Article L. 121-1\nUn.\nArticle L. 121-2\nDeux.", "L. 121-1 L. 121-2", id="french-code"),
        pytest.param("§ 1 Zweck\n(1) Eins.\n§ 1a Ziel\nZwei.\n§ 2 Ende\nDrei.", "1 1a 2", id="german"),
        pytest.param("§ 1. Algemeen\nArtikel 1:1\nEen.\n§ 2. Slot\nArtikel 1:2\nTwee.", "1:1 1:2", id="dutch"),
        pytest.param("1. Title\nOne.\n2. Changes\nAs below.\nArticle 7\nNew.", "1 2", id="cited-in-bare"),
        pytest.param("Enig artikel\nDeze wet treedt in werking.", "1", id="sole"),
        pytest.param("SEC. 1. TITLE.\nOne.\nSEC. 101. FUNDS.\nTwo.", "1 101", id="american"),
        pytest.param("1. Scope\n1. One.\n2. Two.\n3. Three.\n2. Fees\n1. One.\n2. Two.\n3. Three.", "1 2", id="bare"),
        pytest.param("Article 1\nOne.\nArticle 2 shall apply.\nArticle 2(1) too.\nArticle 2\nTwo.", "1 2", id="cited"),
        pytest.param(
            "Article 1\nInsert:\n‘Article 1a\nNew.\nArticle 2\nOld.’\nArticle 2\nTwo.", "1 2", id="quoted-amendment"
        ),
        pytest.param(
            "Artikel 1\nEr wordt ingevoegd:\nArtikel 7a\nNieuw.\nArtikel 7b\nOok.\nArtikel 2\nSlot.",
            "1 2",
            id="unquoted-amendment",
        ),
        pytest.param("Artikel I\nA\nArtikel 5\nNieuw.\nArtikel II\nSlot.", "I II", id="roman-amending-act"),
        pytest.param(
            "Article 1\nHe says: “I swear.\nArticle 2\nTwo.\nArticle 3\nSo help me.”\nArticle 4\nFour.",
            "1 2 3 4",
            id="quotation-left-open",
        ),
        pytest.param("Artikel 12\nEen.\nArtikel 23\nTwee.\nArtikel 3\nDrie.", "1 2 3", id="footnote-marks"),
        pytest.param("1. Scope\nOne.\n2. Fees\nTwo.\nSCHEDULE 1\nArticle 1\nA.\nArticle 2\nB.", "1 2", id="schedule"),
    ],
)
def test_finds_the_laws_own_articles(text, numbers):
    assert " ".join(article.number for article in articles(read(text))) == numbers


ACT = """\
Rivers Act 2020
Contents
Article 1 Scope
Article 2 Permits
Article 4 Fees
Parliament enacts as follows:
PART I
General
Chapter 1 Scope of the Act
Article 1 Scope
This Act applies to rivers.
Chapter 2 Permits
Article 2 Permits
1. A permit is needed:
(a) to dam a river;
PART II Money
Article 4 Fees
The fee is ten crowns.
Done at Riverton, 1 May 2020.
ANNEX I
Listed rivers
The Long River.
"""


@pytest.mark.parametrize(
    "data",
    [
        ACT.encode(),
        ACT.replace("\n", "\r\n\r\n").encode("utf-16"),
        ACT.replace("Article ", "Article\xa0").replace("\n", " \r").encode("cp1252"),
    ],
    ids=["utf-8", "utf-16", "cp1252"],
)
def test_keeps_every_part_of_an_act_in_its_place(data):
    [code] = read_codes(data, "law.txt")
    assert (code.key, code.title, code.language) == ("rivers-act-2020", "Rivers Act 2020", "en")
    assert [(each.key, each.heading, each.path, each.text) for each in code.provisions] == [
        ("preamble", "", (), "Rivers Act 2020\nParliament enacts as follows:"),
        ("art-1", "Scope", ("PART I General", "Chapter 1 Scope of the Act"), "This Act applies to rivers."),
        ("art-2", "Permits", ("PART I General", "Chapter 2 Permits"), "1. A permit is needed:\n(a) to dam a river;"),
        ("art-4", "Fees", ("PART II Money",), "The fee is ten crowns."),
        ("closing", "", (), "Done at Riverton, 1 May 2020."),
        ("annex-i", "Listed rivers", (), "The Long River."),
    ]
    [warning] = code.warnings
    assert warning.startswith("Check the numbering of the articles: 2 is followed by 4. A gap is normal")


def test_a_heading_may_stand_above_its_number():
    code = read("Citation\n1. This Order is the Dams Order.\nPermits\n2.—(1) A permit is needed.\n(2) It is free.")
    assert [(each.heading, each.text) for each in code.provisions] == [
        ("Citation", "This Order is the Dams Order."),
        ("Permits", "(1) A permit is needed.\n(2) It is free."),
    ]


def test_a_websites_button_shows_the_headings_and_is_dropped():
    headings = ["State", "Religion", "Flag", "Anthem"]
    text = "".join(f"{n}. {each}\nShare\n1. One.\n2. Two.\n3. Three.\n" for n, each in enumerate(headings, 1))
    expected = [(each, "1. One.\n2. Two.\n3. Three.") for each in headings]
    assert [(each.heading, each.text) for each in read(text).provisions] == expected


def test_joins_wrapped_lines_and_drops_running_heads():
    sentences = [
        f"{who} wishes to build a dam in a river that is listed under Article 9 must ask the minister first."
        for who in ("Whoever", "A town that", "A firm that")
    ]
    pages = [f"Gazette\nArticle {n}\n{textwrap.fill(each, 36)}\nPage {n} of 3" for n, each in enumerate(sentences, 1)]
    assert [each.text for each in read("\f".join(pages)).provisions] == sentences


def test_normattivas_marks_and_notes_go_but_the_text_after_them_stays():
    text = (
        "Art. 1.\n(( (Scopo) ))\nLa legge ((tutela le acque)) della Repubblica (lettera a)). ((5))\n"
        "-------------\nAGGIORNAMENTO (5)\nLa L. 1 ha disposto che si applica.\nIl resto della legge."
    )
    [article] = read(text).provisions
    assert article.heading == "Scopo"
    assert article.text == "La legge tutela le acque della Repubblica (lettera a)).\nIl resto della legge."


def test_markdown_gives_its_front_matter_links_and_tables():
    code = read(
        """\
        ---
        title: "Rivers Act"
        id: 01.10
        date: 2020-05-01
        ---
        #Water
        ##### 1. **Scope**
        **1.** (1) See [section *2*](#s2).
        ##### 2. **Fees**
        | Dam | 10 |
        |---|---|
        """,
        "law.md",
    )
    first, second = code.provisions
    assert (code.key, code.title, str(code.date)) == ("01.10", "Rivers Act", "2020-05-01")
    assert (first.heading, first.text, second.text) == ("Scope", "(1) See section 2.", "Dam | 10")
    assert [(first.text[link.start : link.end], link.address) for link in first.links] == [("section 2", "#s2")]


def test_untitled_texts_are_not_editions_of_each_other():
    assert read_pasted("Article 1\nRivers.").codes[0].key != read_pasted("Article 1\nForests.").codes[0].key
    assert read_pasted("Article 1\nRivers.", title="Rivers Act").codes[0].key == "rivers-act"


def test_text_without_articles_is_no_code_but_still_has_words():
    with pytest.raises(FormatError, match="no articles were found"):
        read("Dear minister,\nThe river is dry.")
    assert read_plain_text(b"Dear minister,\nThe river is dry.", "letter.txt") == "Dear minister,\nThe river is dry."


def test_a_subtitle_that_says_annex_again_begins_no_second_annex():
    text = "# Artikel 1\nEen.\n# Bijlage 2\n## bij de Wet\nBijlage behorend bij artikel 1 van de Wet\n\nGrens: 5."
    [_, annex] = read(text, "law.md").provisions
    assert annex.number == "2" and annex.text.endswith("Grens: 5.")
