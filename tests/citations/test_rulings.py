import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.citations.rulings import INCOMPLETE, NO_DECISION, NO_RULING, read_ruling

RULING = """per questi motivi
  LA CORTE COSTITUZIONALE
  riservata a separata pronuncia la decisione sull'art. 9 della legge 3 marzo 2015, n. 70;
  1) dichiara l'illegittimità costituzionale degli artt. 2, commi 1 e 3, e 5 della legge della
Regione Molise  3 maggio 2019, n. 80 (Modifiche all'art. 7 della legge regionale n. 2 del 2001);
  2) dichiara, ai sensi dell'art. 27 della legge 11 marzo 1953, n. 87, l'illegittimità costituzionale dell'art. 6
della medesima legge regionale, limitatamente alle parole «di cui all'art. 1 della legge n. 4 del 1990»;
  3) dichiara non fondata la questione di legittimità costituzionale dell'art. 8 della legge reg. Molise n. 80 del 2019,
promossa, in riferimento agli artt. 3 e 117, secondo comma, lettera s), Cost., dal Presidente del Consiglio.
  Così deciso in Roma il 4 maggio 2020.
F.to: il Presidente"""


def places(provisions):
    return [
        (each.source_type, each.region, each.number, each.year, each.article, each.paragraph) for each in provisions
    ]


def test_reads_each_decision_with_its_objects_and_parameters():
    ruling = read_ruling(RULING)
    law = ("legge regionale", "Molise", "80", "2019")
    assert [(each.type, places(each.objects)) for each in ruling.decisions] == [
        ("unconstitutional", [(*law, "2", "1"), (*law, "2", "3"), (*law, "5", "")]),
        ("unconstitutional", [(*law, "6", "")]),
        ("unfounded", [(*law, "8", "")]),
    ]
    assert [(each.source_type, each.article, each.paragraph) for each in ruling.decisions[2].parameters] == [
        ("costituzione", "3", ""),
        ("costituzione", "117", "2"),
    ]
    assert ruling.problem == ""


def test_a_converted_decree_brings_its_law_and_keeps_its_parameters():
    [decision] = read_ruling(
        "dichiara non fondata la questione di legittimità costituzionale dell'art. 4 del decreto-legge n. 5 del 2012, "
        "convertito dall'art. 1 della legge n. 35 del 2012, e dell'art. 6 del medesimo decreto, come convertito, "
        "promossa in riferimento all'art. 97 Cost."
    ).decisions
    assert [(each.number, each.article) for each in decision.objects] == [("5", "4"), ("35", ""), ("5", "6")]
    assert [each.article for each in decision.parameters] == ["97"]


def test_spans_count_characters_of_the_whole_judgment_and_leave_out_the_parties():
    text = f"Ritenuto in fatto che il signor Rossi impugna l'art. 1 della legge n. 9 del 1999.\r\n{RULING}"
    ruling = read_ruling(text)
    assert text[ruling.start : ruling.end].startswith("per questi motivi")
    assert text[ruling.start : ruling.end].endswith("Presidente del Consiglio.")
    first = ruling.decisions[0]
    assert text[first.start : first.end].startswith("1) dichiara")
    assert (
        text[first.objects[2].start : first.objects[2].end]
        == "5 della legge della\nRegione Molise  3 maggio 2019, n. 80"
    )


@pytest.mark.parametrize(
    ("words", "kind"),
    [
        ("Dichiara la manifesta infondatezza della questione", "manifestly_unfounded"),
        ("dichiara manifestamente inammissibile la questione", "manifestly_inadmissible"),
        ("dichiara inammissibili le questioni", "inadmissible"),
        ("dichiara cessata la materia del contendere", "moot"),
        ("dichiara estinto il processo", "extinguished"),
        ("ordina la restituzione degli atti", "returned"),
        ("dichiara che non spettava allo Stato", "conflict"),
    ],
)
def test_types(words, kind):
    assert [each.type for each in read_ruling(words).decisions] == [kind]


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        ("Considerato in diritto che il signor Rossi dichiara infondato il ricorso.", NO_RULING),
        ("per questi motivi (pagina mancante)", NO_DECISION),
        ("dichiara l'illegittimità costituzionale della norma impugnata", INCOMPLETE),
    ],
)
def test_what_cannot_be_parsed_is_flagged(text, problem):
    ruling = read_ruling(text)
    assert ruling.problem == problem
    assert "Rossi" not in text[ruling.start : ruling.end]


@settings(max_examples=100, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from([*RULING.split(" "), "(", "»", "&#13;", "\0", RULING]), max_size=25))
def test_spans_nest_in_any_text(words):
    text = " ".join(words)
    ruling = read_ruling(text)
    for decision in ruling.decisions:
        assert 0 <= ruling.start <= decision.start < decision.end <= ruling.end <= len(text)
        assert all(decision.start <= each.start < each.end <= ruling.end for each in decision.objects)


@pytest.mark.parametrize(
    ("cited", "letters"),
    [
        ("all'art. 117, secondo comma, lettera s), Cost.", {"2": "s"}),
        ("all'art. 117, secondo comma, lettere e), l) e s), e terzo comma, Cost.", {"2": "e l s", "3": ""}),
        ("all'art. 117, commi primo e secondo, lett. s), della Costituzione", {"1": "", "2": "s"}),
        ("all'art. 117, comma 2, lettere da g) a m), Cost.", {"2": "g h i l m"}),
        ("alla lettera s) del secondo comma dell'art. 117 Cost.", {"2": "s"}),
        ("agli artt. 117, comma 2, lettera e), e 117, comma 2, lettera b-bis), Cost.", {"2": "e b-bis"}),
    ],
)
def test_a_parameter_keeps_its_letters(cited, letters):
    ruling = f"dichiara non fondata la questione sull'art. 1 della legge n. 9 del 2001, in riferimento {cited}"
    (decision,) = read_ruling(ruling).decisions
    assert {each.paragraph: " ".join(each.letters) for each in decision.parameters} == letters
