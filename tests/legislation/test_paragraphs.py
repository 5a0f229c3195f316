import pytest
from hypothesis import given
from hypothesis import strategies as st

from legalindex.legislation.paragraphs import paragraphs_of, within


@pytest.mark.parametrize(
    ("text", "addresses"),
    [
        pytest.param("1. A:\n(a) b;\n(i) c;\n(ii) d;\n(b) e.\n2. F.", "1 1-a 1-a-i 1-a-ii 1-b 2", id="nested"),
        pytest.param("(1) A:\n(h) b;\n(i) c;\n(j) d.", "1 1-h 1-i 1-j", id="i-after-h-is-a-letter"),
        pytest.param("1 De wet:\na. b;\n1°. c;\nb. d.\n2 Het.", "1 1-a 1-a-1 1-b 2", id="dutch"),
        pytest.param("1. Uno.\n1-bis. Due:\na) tre.", "1 1bis 1bis-a", id="inserted"),
        pytest.param("§ 1. Een:\n1° a;\n2° b.\n§ 2. Twee.", "1 1-1 1-2 2", id="flemish"),
        pytest.param("First.\n\nSecond:\n(a) b.", "1 2 2-a", id="counted"),
    ],
)
def test_addresses(text, addresses):
    assert [paragraph.address for paragraph in paragraphs_of(text)] == addresses.split()


def test_a_paragraph_comes_with_its_points_and_a_missing_point_gives_its_paragraph():
    paragraphs = paragraphs_of("1. A:\n(a) b;\n(b) c.\n2. D.")
    assert [one.address for one in within(paragraphs, "1")] == ["1", "1-a", "1-b"]
    assert within(paragraphs, "1-z") == within(paragraphs, "1")
    assert within(paragraphs, "9") == []


@given(st.lists(st.sampled_from(["1. ", "(a) ", "(i) ", "§ 2", "- ", "\n", " ", "\r", "Word", "2°", ":"])).map("".join))
def test_no_text_is_lost_and_no_address_comes_twice(text):
    paragraphs = paragraphs_of(text)
    assert "".join("".join(text[one.start : one.end] for one in paragraphs).split()) == "".join(text.split())
    addresses = [one.address for one in paragraphs if one.address]
    assert len(addresses) == len(set(addresses))
