import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.citations.find import find_in_act, find_references
from legalindex.citations.numbers import number_key
from legalindex.citations.paragraphs import paragraph_labels
from legalindex.formats.parsed import Provision


def short(citation):
    """Such as "5(2)@legge 241/1990": the article or division, its paragraph, and any other act."""
    place = (f"{citation.since}-" if citation.since else "") + (citation.article or citation.division)
    place += f"({citation.paragraph})" if citation.paragraph else ""
    if (act := citation.act) is None:
        return place
    serial = f"{act.number}/{act.year}" if act.number else act.date
    name = " ".join(filter(None, [act.kind, act.region, serial])) if serial else act.label
    return f"{place}@{name or '?'}"


# fmt: off
DUTCH = [
    ("bedoeld in artikel 7, tweede lid", "7(2)"),
    ("de artikelen 5a, 6, eerste en derde lid, en 8 tot en met 10", "5a; 6(1); 8; 8-10"),
    ("artikel 3:40 van de Algemene wet bestuursrecht is van toepassing", "3:40@Algemene wet bestuursrecht"),
    ("de wegen, bedoeld in voorschrift 2.1, tweede lid", "voorschrift 2.1(2)"),
    ("artikel 2.1, onder c. juncto artikel 2.12 van de Woningwet", "2.1@Woningwet; 2.12@Woningwet"),
    ("artikel 3:40 lid 2 BW", "40(2)@Burgerlijk Wetboek Boek 3"),
    ("titel 5 van Boek 7 van het Burgerlijk Wetboek", "titel 5@Burgerlijk Wetboek Boek 7"),
    ("artikel 4.1.1, §2, 3°, van het decreet van 5 april 1995 houdende regels", "4.1.1(2)@decreet 1995-04-05"),
    ("artikel 2/1 van het besluit van de Vlaamse Regering van 1 juni 1995",
     "2/1@besluit.van.de.vlaamse.regering 1995-06-01"),
    ("artikel 2 van de Waterwet en artikel 3 van die wet", "2@Waterwet; 3@Waterwet"),
    ("artikel 6 van Verordening (EU) 2016/679", "6@eu.regulation 679/2016"),
    ("Richtlijnen 95/46/EG en 2002/58/EG", "@eu.directive 46/1995; @eu.directive 58/2002"),
    ("artikel 5 van de statuten", "5@?"),
    ("het loon, bedoeld in artikel 42, van de werknemer", "42"),
    ("artikel 15 ter zake van hoofdstuk 3 en bijlage II", "15; hoofdstuk 3; bijlage ii"),
    ("artikel 4, 10 procent van de waarde", "4"),
    ("De Waterwet wordt als volgt gewijzigd:\nA\nArtikel 3 vervalt.", "@Waterwet; 3@Waterwet"),
    ("a. wet: de Waterwet;\nb. heffing: die van artikel 7 van de wet.", "@Waterwet; 7@Waterwet"),
    ("de Waterwet (hierna: Ww) en artikel 7 Ww, zie de Ww", "@Waterwet; 7@Waterwet; @Waterwet"),
    ("a. wet: de Waterwet;\nb. loon: artikel 7 van de Wet op de loonbelasting 1964 of de Wet op het hoger onderwijs.",
     "@Waterwet; 7@Wet op de loonbelasting 1964; @Wet op het hoger onderwijs"),
    ("de artikelen H 10, eerste lid, onderdeel e, en I 6", "H 10(1); I 6"),
    ("artikel 2 van het Energiedecreet van 8 mei 2009", "2@decreet 2009-05-08"),
    ("het lid van de raad verkoopt artikelen", ""),
]
ITALIAN = [
    ("ai sensi dell'art. 12-bis", "12-bis"),
    ("artt. 4, 8, comma 4, 11, commi 1 e 2, e 22 della legge 7 agosto 1990, n. 241",
     "4@legge 241/1990; 8(4)@legge 241/1990; 11(1)@legge 241/1990; 22@legge 241/1990"),
    ("il secondo comma dell’articolo 127 della Costituzione", "127(2)@Costituzione"),
    ("D.Lgs. n. 152/06, art. 3", "3@decreto.legislativo 152/2006"),
    ("articoli da 3 a 7 del d.P.R. n. 380 del 2001",
     "3@decreto.del.presidente.della.repubblica 380/2001; 3-7@decreto.del.presidente.della.repubblica 380/2001"),
    ("il decreto-legge 1° marzo 2022, n. 17 e la legge n. 1/2020, salvo l'art. 2 del medesimo decreto",
     "@decreto.legge 17/2022; @legge 1/2020; 2@decreto.legge 17/2022"),
    ("art. 2 della legge della Regione Emilia-Romagna 3 maggio 2004, n. 9", "2@legge.regionale Emilia-Romagna 9/2004"),
    ("art. 5 del testo unico delle leggi sanitarie, approvato con regio decreto 27 luglio 1934, n. 1265",
     "5@regio.decreto 1265/1934; @regio.decreto 1265/1934"),
    ("l'art. 2043 c.c. e il regolamento (CE) n. 1907/2006", "2043@Codice civile; @eu.regulation 1907/2006"),
    ("artt. 3 della Costituzione e 10 della legge cost. n. 3 del 2001",
     "3@Costituzione; 10@legge.costituzionale 3/2001"),
    ("1. Alla legge n. 5 del 2001 sono apportate le seguenti modificazioni:\n"
     "a) l'articolo 2 è abrogato.\n2. Resta l'art. 9.",
     "@legge 5/2001; 2@legge 5/2001; 9"),
    ("il decreto legislativo n. 82 del 2005, di seguito denominato «Codice». Vale l'art. 3 del Codice.",
     "@decreto.legislativo 82/2005; 3@decreto.legislativo 82/2005"),
    ("l'articolo 24a capoverso 2 LStrI", "24a(2)@LStrI"),
    ("art. 4 e 30 giorni", "4"),
    ("art. 42 CC e articoli 61 e 65 OM", "42@CC; 61@OM; 65@OM"),
    ("articolo 5 paragrafo 5 lettere b, c ed e–i UE-IVDR", "5(5)@UE-IVDR"),
    ("articoli 3 rispettivamente 7‒10 OLL 5", "3@OLL 5; 7@OLL 5; 7-10@OLL 5"),
    ("l'art. 12 t.u.l.p.s., l'art. 67 l. fall. e l'art. 9 stesso decreto", "12@t.u.l.p.s.; 67@l. fall.; 9@?"),
    ("articolo 452-quaterdieces del codice penale", "452-quaterdieces@Codice penale"),
    ("articolo 2, punti 33), 34) e 35) del regolamento UE 2015/751", "2@eu.regulation 751/2015"),
    ("la legge n. 5 del 2001, e in particolare l'articolo 4. Resta l'art. 9", "@legge 5/2001; 4@legge 5/2001; 9"),
    ("i metodi dell'allegato II.2", "allegato ii.2"),
    ("la legge tutela gli articoli sportivi", ""),
]
ENGLISH = [
    ("subject to Articles 4 to 6", "4; 4-6"),
    ("section 74(1), (2) or 76A", "74(1); 76A"),
    ("subsection (3) of section 31 of the Bail Act 2000", "31(3)@Bail Act 2000"),
    ("section 5 (which applies section 9) of the Water Act 1991", "5@Water Act 1991; 9"),
    ("under section 8, sections 3 and 4 of the Crimes Act 1961 apply", "8; 3@Crimes Act 1961; 4@Crimes Act 1961"),
    ("the Water Act 1991 and section 3 of that Act", "@Water Act 1991; 3@Water Act 1991"),
    ("section 12 of that Act", "12@?"),
    ("section 12 of the deed", "12@?"),
    ("paragraph 3 of Schedule 1 to the Water Act 1991", "schedule 1@Water Act 1991"),
    ("Article 6(1) of Regulation (EC) No 1049/2001", "6(1)@eu.regulation 1049/2001"),
    ("section 2 of the Health Act, 1977 (Act No. 63 of 1977)", "2@act 63/1977"),
    ("33 U.S.C. 2211(b)", "2211@Title 33, United States Code"),
    ("See section 4 of the 1991 Act.\n“the 1991 Act” means the Water Act 1991;",
     "4@Water Act 1991; @Water Act 1991; @Water Act 1991"),
    ("(1) The Water Act 1991 is amended as follows.\n(2) In section 4, omit “river”.",
     "@Water Act 1991; 4@Water Act 1991"),
    ("Section 4 is amended by omitting “river”.", "4@?"),
    ("The following provisions of the Water Act 1991 apply:\n(a) section 3:\n(b) section 6.",
     "@Water Act 1991; 3@Water Act 1991; 6@Water Act 1991"),
    ("a claim under section 3 of title 42 is not affected", "3@Title 42, United States Code"),
    ("42 U.S.C. 288-1(a). See sections 4-6", "288-1@Title 42, United States Code; 4; 4-6"),
    ("Article 81 EC", "81@EC"),
    ("articles weighing 5 kg, and this Act", ""),
]
GERMAN = [
    ("Für Beete gilt § 2 Absatz 1.", "2(1)"),
    ("nach §§ 3, 5 Absatz 2 und 7 bis 9 dieses Gesetzes", "3; 5(2); 7; 7-9"),
    ("nach den Artikeln 2 Buchstabe b und 7 Absatz 1 sowie den Artikeln 9–12", "2; 7(1); 9; 9-12"),
    ("§ 823 Abs. 1 Satz 2 BGB und Art. 21 OR", "823(1)@BGB; 21@OR"),
    ("§ 280 I BGB", "280(1)@BGB"),
    ("§ 13 des Bürgerlichen Gesetzbuchs", "13@Bürgerlichen Gesetzbuchs"),
    ("Artikel 2 der Verordnung des EDI vom 12. Mai 2010 über Wasser", "2@verordnung 2010-05-12"),
    ("Artikel 27 des Gesetzes", "27@?"),
    ("Artikel 5, § 2 des Dekrets vom 1. März 2004", "5(2)@dekret 2004-03-01"),
    ("die Meldung nach Artikel 4 der Behörde vorlegen", "4"),
    ("Artikel 6 der Richtlinie 92/43/EWG", "6@eu.directive 43/1992"),
    ("Das Wassergesetz wird wie folgt geändert:\nIn § 3 wird das Wort „See“ gestrichen.",
     "@Wassergesetz; 3@Wassergesetz"),
    ("der Absatz von Artikeln des täglichen Bedarfs", ""),
]
FRENCH = [
    ("aux art. 13, al. 2, et 14 à 16", "13(2); 14; 14-16"),
    ("l’art. 4, al. 1, let. b, OLT 5 et l’art. 8 Cst.", "4(1)@OLT 5; 8@Cst."),
    ("les articles L. 111-1 à L. 111-4 du code de la santé publique",
     "L. 111-1@code de la santé; L. 111-1-L. 111-4@code de la santé"),
    ("le deuxième alinéa de l'article 1er de la loi n° 78-17 du 6 janvier 1978", "1er(2)@loi 17/1978"),
    ("l'article 5, § 2, alinéa 1er, 3°, de l'arrêté royal du 1er mars 2000", "5(2)@arrete.royal 2000-03-01"),
    ("la loi du 5 mai 2014 et l'article 3 de la même loi", "@loi 2014-05-05; 3@loi 2014-05-05"),
    ("l'article 6, paragraphe 1, du règlement (UE) 2016/679", "6(1)@eu.regulation 679/2016"),
    ("l'article 2 de la présente loi et l'article 7 de la convention", "2; 7@?"),
    ("des articles de sport", ""),
]
SPANISH = [
    ("los artículos 5.2 y 7 a 9 de esta ley", "5(2); 7; 7-9"),
    ("el apartado 3 del artículo 21 de la Ley 39/2015, de 1 de octubre", "21(3)@ley 39/2015"),
    ("el artículo 149.1.18.ª de la Constitución Española", "149(1)@Constitución Española"),
    ("el artículo 4 bis del Real Decreto Legislativo 2/2015", "4 bis@decreto.legislativo 2/2015"),
    ("el art. 1902 del Código Civil y el art. 24 CE", "1902@Código Civil; 24@CE"),
    ("el artículo 27, fracción II, de la Ley General de Salud", "27@Ley General de Salud"),
    ("el artículo 6 del Reglamento (UE) 2016/679", "6@eu.regulation 679/2016"),
    ("los artículos de consumo", ""),
]
# fmt: on
TABLES = {"nl": DUTCH, "it": ITALIAN, "en": ENGLISH, "de": GERMAN, "fr": FRENCH, "es": SPANISH}
ROWS = [(language, *row) for language, rows in TABLES.items() for row in rows]


@pytest.mark.parametrize(("language", "wording", "cited"), ROWS)
def test_finds(language, wording, cited):
    found = "; ".join(map(short, find_references(wording, language=language)))
    assert found == cited


@pytest.mark.parametrize(
    ("language", "wording", "cited"),
    [
        ("nl", "1 Een.\n2 Twee.\n3 Zie het vorige lid en ook het vorige artikel.", "8(2); 7"),
        ("nl", "§ 1. Een.\n§ 2. Zie paragraaf 1.", "8(1)"),
        ("it", "Uno.\nDue.\nVedi il comma precedente, salvo l'articolo successivo.", "8(2); 9"),
        ("en", "1. One.\n2. Two.\n3. See sub-Article 2 of this Article.", "8(2)"),
        ("en", "1. One.\n2. Two.\n3. See Sub-Articles 1 and 2 of this Article.", "8(1)"),
        ("en", "(1) One.\n(2) Despite subsection (1), the preceding section applies.", "8(1); 7"),
    ],
)
def test_relative_forms_take_their_numbers_from_the_act(language, wording, cited):
    provisions = [Provision(n, n, "", wording if n == "8" else "") for n in "789"]
    assert "; ".join(map(short, find_in_act(provisions, language=language)[1])) == cited


@pytest.mark.parametrize(
    ("language", "wording", "paragraph", "below"),
    [
        ("en", "Article 2(2)(b)(ii)", "2", "b-ii"),
        ("en", "paragraph (b) of subsection (2) of section 5", "2", "b"),
        ("en", "section 5(1)(a) or (b)(ii)", "1", "a"),
        ("nl", "artikel 2, eerste lid, onderdeel b, onder 3°", "1", "b-3"),
        ("it", "art. 2, comma 3, lettera m-bis), numero 2)", "3", "mbis-2"),
        ("it", "art. 2, commi 1 e 3, lettera a)", "1", ""),
        ("de", "§ 2 Absatz 1 Satz 2 Nummer 3 Buchstabe a", "1", "3-a"),
        ("fr", "art. 2, al. 1, let. b, ch. 4", "1", "b-4"),
        ("es", "artículo 2.1.c)", "1", "c"),
    ],
)
def test_the_way_down_to_the_deepest_point(language, wording, paragraph, below):
    (citation,) = find_references(wording, language=language)
    assert (citation.paragraph, citation.below) == (paragraph, below)


@pytest.mark.parametrize(("cited", "printed"), [("L. 111-1", "L111-1"), ("1er", "1"), ("5.º", "5"), ("288–1", "288-1")])
def test_one_number_is_spelled_in_several_ways(cited, printed):
    assert number_key(cited) == number_key(printed)


def test_a_chapter_title_says_which_act_is_amended():
    amending = Provision("2", "2", "", "Section 4 is repealed.", ("Part 2 Amendments to the Water Act 1991",))
    assert [short(each) for each in find_in_act([amending], language="en")[0]] == ["4@Water Act 1991"]


def test_the_same_decree_runs_on_through_an_amending_act():
    texts = [
        "Artikel 3 van het decreet van 5 april 1995, gewijzigd bij het decreet van 1 juni 2001, wordt vervangen door:",
        "In artikel 4 van hetzelfde decreet wordt het woord 'kan' vervangen door 'moet'.",
    ]
    found = find_in_act([Provision("", "", "", text) for text in texts], language="nl")
    assert [short(each) for each in found[1]] == ["4@decreet 1995-04-05"]


def test_the_same_french_decree_runs_on_through_a_repeal():
    texts = [
        "À l'article 1er de l'arrêté royal du 5 avril 1995, les modifications suivantes sont apportées :",
        "L'article 3 du même arrêté est abrogé.",
        "Dans l'article 4 du même arrêté, le mot « peut » est remplacé par le mot « doit ».",
    ]
    found = find_in_act([Provision("", "", "", text) for text in texts], language="fr")
    assert [short(each[0]) for each in found[1:]] == ["3@arrete.royal 1995-04-05", "4@arrete.royal 1995-04-05"]


def test_a_decree_named_after_its_act_may_call_that_the_act():
    found = find_in_act([Provision("1", "1", "", "artikel 4 van de wet")], language="nl", title="Waterbesluit")
    assert [short(each) for each in found[0]] == ["4@Waterwet"]


def test_a_language_without_a_grammar_has_no_citations():
    assert find_references("article 5", language="sw") == []


def test_paragraphs_are_labelled_or_counted():
    assert paragraph_labels("1. One:\na) first;\n2-bis. Two.") == ["1", "", "2bis"]
    assert paragraph_labels("Uno:\na) primo.\nDue.") == ["1", "", "2"]
    assert paragraph_labels("(1) Eins:\n1. a,\n2. b,\n3. c.\n(2) Zwei.") == ["1", "", "", "", "2"]


WORDS = sorted({word for _, wording, _ in ROWS for word in re.findall(r"\w+|\W", wording)} | {"İ", "ſ", "٣", "²"})


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(WORDS) | st.sampled_from([row[1] for row in ROWS]), max_size=30),
    st.sampled_from(["", " "]),
)
def test_spans_lie_in_the_text_and_never_overlap(words, between):
    text = between.join(words)
    for language in TABLES:
        edges = [edge for each in find_references(text, language=language) for edge in (each.start, each.end)]
        assert edges == sorted(edges)
        assert all(0 <= edge <= len(text) for edge in edges)


def calls_made(text, language):
    count = 0

    def note(*_):
        nonlocal count
        count += 1

    sys.setprofile(note)
    try:
        find_references(text, language=language)
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    ("language", "piece"),
    [
        ("nl", "artikel 1, eerste lid, van die wet en "),
        ("nl", "1 het vorige lid wordt vervangen door\n"),
        ("it", "artt. 1, 2 della legge n. 1/1990 e 3, "),
        ("en", "section 1 (see section 2) or that section and "),
        ("de", "§ 1 Absatz 2 des Gesetzes vom 1. Mai 2000 über Wasser und "),
        ("fr", "l'art. 1, al. 2, de la loi sur l'eau et son "),
        ("es", "artículo 1.2.a) de la Ley 1/2000 y "),
    ],
)
def test_work_grows_in_step_with_generated_text(language, piece):
    assert calls_made(piece * 1600, language) < 4.4 * calls_made(piece * 400, language)
