import pytest

from classifier.terms import split


@pytest.mark.parametrize(
    ("text", "words"),
    [
        pytest.param("Art. 12-bis, l'ACQUA", ["art", "bis", "acqua"], id="no-numbers-or-single-letters"),
        pytest.param("liberta\u0300 ﬁscale", ["libertà", "fiscale"], id="as-typeset"),
        pytest.param("भारत का संविधान।", ["भारत", "का", "संविधान"], id="vowel-marks"),
        pytest.param("EU水法", ["eu", "水", "法"], id="no-spaces"),
    ],
)
def test_splits_words(text, words):
    assert split(text) == words
