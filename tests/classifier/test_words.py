import pytest

from classifier.compounds import split_compound
from classifier.stop_words import is_stop_word
from classifier.words import stems_of, words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        pytest.param("Art. 12-bis, l'ACQUA", ["art", "12", "bis", "l", "acqua"], id="numbers"),
        pytest.param("पानी और भूमि।", ["पानी", "और", "भूमि"], id="hindi"),
        pytest.param("நிலம் மற்றும் நீர்", ["நிலம்", "மற்றும்", "நீர்"], id="tamil"),
        pytest.param("ver\xadgunning İMAR", ["vergunning", "imar"], id="typesetting"),
        pytest.param("EU水法", ["eu", "水", "法"], id="no-spaces"),
    ],
)
def test_finds_words(text, words):
    assert words_of(text) == words


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("pt-BR", "autorização", "autorizações"),
        ("fr", "œuvre", "oeuvres"),
        ("lv", "Łøı", "loi"),
        ("ar", "تُغلق", "تغلق"),
        ("he", "חֹק", "חק"),
        ("de", "Straße", "STRASSEN"),
    ],
)
def test_forms_of_a_word_share_a_stem(language, one, other):
    assert stems_of(words_of(one), language) == stems_of(words_of(other), language)


def test_stop_words_belong_to_a_language():
    assert is_stop_word("die", "de")
    assert not is_stop_word("die", "en")
    assert not is_stop_word("act", "en")


@pytest.mark.parametrize(
    ("language", "word", "parts"),
    [
        ("nl", "milieuvergunning", ["milieu", "vergunning"]),
        ("nl", "geluidshinder", ["geluid", "hinder"]),
        ("nl", "vergunning", ["vergunning"]),
        ("de", "umweltschutzgesetz", ["umwelt", "schutz", "gesetz"]),
        ("en", "milieuvergunning", ["milieuvergunning"]),
    ],
)
def test_splits_compounds(language, word, parts):
    known = ["milieu", "vergunning", "ver", "gunning", "geluid", "hinder", "umwelt", "schutz", "gesetz", word]
    assert split_compound(word, language, dict.fromkeys(known, 1)) == parts
