import pytest

from legalindex.formats.parsed import FormatError
from legalindex.formats.trees import read_tree


def tree(rows):
    return read_tree(f"id,parent,label,description\n{rows}".encode(), "topics.csv")


def test_parents_come_before_their_children():
    topics = tree("01.10,01,Rivers,Flowing water\n02,,Air,\n01,,Water,").topics
    assert [(topic.key, topic.parent) for topic in topics] == [("02", None), ("01", None), ("01.10", "01")]
    assert topics[-1].description == "Flowing water"


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("a,,A\nb,T-40,Tenancy", 'line 3: "Tenancy" has parent "T-40"'),
        ("c,a,C\na,b,A\nb,a,B", 'line 3: "A" is under itself'),
        ("a,,A\na,,B", "line 3.*also used at topics.csv, line 2"),
        ("a,,", "line 2: this topic has no label"),
        ("", "no topics"),
    ],
)
def test_a_bad_row_is_named(rows, cause):
    with pytest.raises(FormatError, match=cause):
        tree(rows)
