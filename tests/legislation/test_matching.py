import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.formats.parsed import Provision
from legalindex.legislation.matching import match

WORDS = [first + second for first in "bcdfghklm" for second in ("ar", "en", "ix", "ol", "um", "ay")]


def numbered(texts):
    return [Provision(f"art-{number}", str(number), "", " ".join(text)) for number, text in enumerate(texts, 1)]


@settings(max_examples=40)
@given(st.integers(0, 10_000))
def test_articles_are_found_again_after_insertions_repeals_and_small_changes(seed):
    chance = random.Random(seed)
    old = [chance.choices(WORDS, k=25) for _ in range(20)]
    new = [(at, [*text[:10], "amended", *text[11:]] if chance.random() < 0.3 else text) for at, text in enumerate(old)]
    del new[chance.randrange(20)]
    new.insert(chance.randrange(19), (None, chance.choices(WORDS, k=25)))
    pairs = match(numbered(text for _, text in new), numbered(old), settled={}).pairs
    assert all(pairs[here] == there for here, (there, _) in enumerate(new) if there is not None)
    assert len(set(pairs.values())) == len(pairs)


def act(written, keys=None):
    """Articles numbered in order. "Fees:b" has that heading and the text b; texts of two letters share no words."""
    provisions = []
    for number, article in enumerate(written.split(), 1):
        heading, _, name = article.rpartition(":")
        text = "[Repealed]" if name == "-" else " ".join(name + word for word in WORDS[:12])
        provisions.append(Provision(keys[number - 1] if keys else f"art-{number}", str(number), heading, text))
    return provisions


@pytest.mark.parametrize(
    ("old", "new", "continued", "doubts"),
    [
        pytest.param("a b Recycling:c Landfills:d e", "a x b Recycling:y e", [0, None, 1, 2, 4], {}, id="heading"),
        pytest.param("a b c", "a x c", [0, 1, 2], {}, id="number-where-none-has-shifted"),
        pytest.param("a b c d", "a x y d", [0, None, None, 3], {1: 1, 2: 2}, id="neighbours-both-rewritten"),
        pytest.param("a b c d", "a - y d", [0, 1, 2, 3], {}, id="rewritten-beside-a-note"),
        pytest.param("a b c d e", "a x b y e", [0, None, 1, None, 4], {3: 3}, id="number-after-a-shift"),
        pytest.param("a Fees:b c", "a Noise:x c", [0, None, 2], {1: 1}, id="number-against-headings"),
        pytest.param("a Fees:b c", "x a Noise:y c", [None, 0, None, 2], {}, id="plainly-new"),
        pytest.param("a b", "a x y", [0, None, None], {1: 1}, id="insertion-at-the-end"),
        pytest.param("a b c", "x y z", [None] * 3, {0: 0, 1: 1, 2: 2}, id="another-act"),
        pytest.param("a s b s c", "x y a s b s c", [None, None, 0, 1, 2, 3, 4], {}, id="repeated-text"),
        pytest.param("a Scope:b c Scope:d e", "z a c Scope:x e", [None, 0, 2, 3, 4], {}, id="repeated-heading"),
        pytest.param("a b c", "b c a", [1, 2, 0], {}, id="moved"),
        pytest.param("Fees:a b c", "b c Fees:x", [1, 2, None], {2: 0}, id="moved-and-rewritten"),
        pytest.param("a b c", "a - c", [0, 1, 2], {}, id="note-takes-the-place"),
        pytest.param("a - b c", "x a - c", [None, 0, 1, 3], {}, id="note-that-only-shifted"),
        pytest.param("a - c", "a x c", [0, None, 2], {}, id="number-used-again"),
    ],
)
def test_what_counts_as_evidence(old, new, continued, doubts):
    matching = match(act(new), act(old), settled={})
    assert ([matching.pairs.get(at) for at in range(len(continued))], matching.doubts) == (continued, doubts)


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [("Dog-fees:a Bins:b", "Dog-licence-fees:x Dogs:y", {0: 0}), ("a b c", "x y z", {}), ("a b c", "w x y z", {})],
)
def test_in_an_act_rewritten_throughout_a_number_needs_a_like_heading(old, new, pairs):
    assert match(act(new), act(old), settled={}, same_title=True).pairs == pairs


def test_ids_that_hold_while_numbers_shift_are_evidence():
    assert match(act("x a y c", keys="nabc"), act("a b c", keys="abc"), settled={}).pairs == {1: 0, 2: 1, 3: 2}


@pytest.mark.parametrize(
    ("heading", "subject", "continued"),
    [("Licence fees for ferries", "ferries", False), ("Ferries", "ferries", False), ("Charges", "new landfills", True)],
)
def test_the_same_formula_about_another_subject_is_a_question(heading, subject, continued):
    formula = "The Minister may by regulation prescribe the fees payable for a licence to operate {}."
    old, new = act("a b c"), act("a b c")
    old[1].heading, old[1].text = "Licence fees for landfills", formula.format("landfills")
    new[1].heading, new[1].text = heading, formula.format(subject)
    pairs, doubts = match(new, old, settled={})
    assert (pairs.get(1), doubts) == ((1, {}) if continued else (None, {1: 1}))
