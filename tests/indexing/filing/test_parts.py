import pytest
from django.core.exceptions import ValidationError

from legalindex.indexing.filing.parts import join_article, main_paragraphs, paragraph_unit, parts_of, split_article
from legalindex.indexing.filing.texts import text_of
from legalindex.indexing.queue.next_unit import open_units
from tests.library import add_codes, article, code, decide, filed_under, make_index, unit
from tests.reviewing import THREE_PARAGRAPHS


@pytest.fixture
def long(db):
    return unit(make_index(codes=[code("fuel", [article(1, THREE_PARAGRAPHS)])]), "fuel", 1)


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (THREE_PARAGRAPHS, ["1", "2", "3"]),
        ("One rule.\nAnother rule.", ["1", "2"]),
        ("In this Act:\n(a) fuel means coal;\n(b) site means land.", ["1-a", "1-b"]),
        ("(1) Prima.\n(1-bis) Seconda.", ["1", "1bis"]),
        ("One rule only.", []),
        ("", []),
    ],
)
def test_a_split_loses_no_word(text, labels):
    spans = main_paragraphs(text)
    assert [span.label for span in spans] == labels
    assert not spans or " ".join(text[span.start : span.end] for span in spans).split() == text.split()


def test_paragraphs_take_the_articles_place_until_they_are_joined(long, expert):
    parts = split_article(long)
    assert set(open_units(long.index)) == set(parts) and split_article(long) == parts
    assert text_of(parts[1]) == "2. A permit lists:\n(a) the site;\n(b) the fuel."
    join_article(long)
    assert list(open_units(long.index)) == [long]
    decide(split_article(long)[0], expert, "air")
    with pytest.raises(ValidationError, match="are filed"):
        join_article(long)


def test_a_named_paragraph_is_made_once(long):
    assert paragraph_unit(long, "(3)") == paragraph_unit(long, "3.")
    assert text_of(paragraph_unit(long, "2-b")) == "(b) the fuel." and paragraph_unit(long, "9") is None


def test_parts_follow_their_text_into_a_new_edition(long, expert):
    smoke, permit, breach = split_article(long)
    for part, topic in [(smoke, "air"), (permit, "permits"), (breach, "penalties")]:
        decide(part, expert, topic)
    add_codes(code("fuel", [article(1, "1. Dark smoke is banned.\n2. A breach is fined.\n3. Ash is waste.")]))
    found = [(part.paragraph, filed_under(part), part.recheck) for part in parts_of(long)]
    assert found == [("1", {"air"}, "amended"), ("2", {"penalties"}, ""), ("3", set(), "")]
    permit.refresh_from_db()
    assert not permit.live and permit.decision
