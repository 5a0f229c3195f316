import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.formats.parsed import Provision
from legalindex.legislation.matching import is_repeal_mark, match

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
    pairs = match(numbered(text for _, text in new), numbered(old), settled={})
    assert all(pairs[here] == there for here, (there, _) in enumerate(new) if there is not None)
    assert len(set(pairs.values())) == len(pairs)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[Vervallen per 01-01-2020]", True),
        ("((ARTICOLO ABROGATO DALLA L. 8 MARZO 1975, N. 39))", True),
        ("(weggefallen)", True),
        ("Repealed acts stay in force for pending cases.", False),
        ("The Water Act is repealed.", False),
    ],
)
def test_a_mark_of_repeal_is_told_from_a_rule_about_repeals(text, expected):
    assert is_repeal_mark(Provision("a", "1", "", text)) is expected
