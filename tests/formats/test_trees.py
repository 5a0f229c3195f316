from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.formats.parsed import FormatError
from legalindex.formats.trees import read_tree
from tests.library import SHARED, needs_shared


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


def paths(text):
    topics = {topic.key: topic for topic in read_tree(text.encode(), "tree").topics}

    def path(topic):
        return f"{path(topics[topic.parent])}/{topic.label}" if topic.parent else topic.label

    return [path(topic) for topic in topics.values()]


@pytest.mark.parametrize(
    "text",
    [
        "Our tree\n\nName;Parent\nLand;\nSoil;Land\nClay;Soil\nSea;",
        "code,label\n1,Land\n1.1,Soil\n1.1.1,Clay\n2,Sea",
        "id,onder,label\na,,Land\nb,a,Soil\nc,b,Clay\nd,,Sea",
        "id,level,label\na,1,Land\nb,2,Soil\nc,3,Clay\nd,1,Sea",
        "Level 1,Level 2,Level 3\nLand,Soil,Clay\nSea,,",
        "Level 1,Level 2,Level 3\nLand,,\n,Soil,\n,,Clay\nSea,,",
        "Domain\tCategory\tSubcategory\nLand\tSoil\tClay\nSea",
        "path,description\nLand > Soil > Clay,Heavy\nSea,",
        "Land/Soil\nLand/Soil/Clay\nSea",
        "Land\n  Soil\n    Clay\nSea",
        "Land\r\n\tSoil\r\n\t\tClay\r\nSea",
        "- Land\n  - Soil\n    - Clay\n- Sea",
        "# Land\n## Soil\n* Clay\n# Sea",
        "1. Land\n1.1 Soil\n1.1.1 Clay\n2. Sea",
        "1\tLand\n1.1\tSoil\n1.1.1\tClay\n2\tSea",
        "Land,,\n,Soil,\n,,Clay\nSea,,",
    ],
)
def test_each_layout_gives_the_same_tree(text):
    assert paths(text) == ["Land", "Land/Soil", "Land/Soil/Clay", "Sea"]


def test_annifs_vocabulary_keeps_languages_and_skips_retired_subjects():
    text = "uri,notation,label_fi,label_en\nhttp://x.org/1,7,vesi,water\nhttp://x.org/2,,,"
    (topic,) = read_tree(text.encode(), "subjects.csv").topics
    assert (topic.key, topic.label, topic.notation, topic.labels) == ("http://x.org/1", "water", "7", {"fi": "vesi"})


@pytest.mark.parametrize("label", ["A", "a"])
def test_annifs_tsv_is_not_taken_for_turtle(label):
    assert paths(f"<http://x.org/1>\t{label}\n<http://x.org/2>\tB\n") == [label, "B"]
    skos = "http://www.w3.org/2004/02/skos/core#"
    assert paths(f'<http://x.org/1>\n\ta <{skos}Concept>;\n\t<{skos}prefLabel> "{label}" .') == [label]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n<a> s:prefLabel 'A", "line 2: this is not valid Turtle"),
        (
            "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
            "<a> s:prefLabel 'A'; s:broader <b> . <b> s:prefLabel 'B'; s:broader <a> .",
            "form a loop",
        ),
        ("<akomaNtoso><act/></akomaNtoso>", "not a SKOS tree"),
        ("a,,Water\nb,a,Rivers", "no header row"),
        ("1\t\tWater\n2\t1\tRivers", "no header row"),
        ('{"id": "rivers", "provisions": []}', "line 1: this is not a topic"),
    ],
)
def test_a_wrong_file_is_refused_with_its_cause(text, cause):
    with pytest.raises(FormatError, match=cause):
        read_tree(text.encode(), "tree")


@settings(max_examples=150)
@given(
    st.lists(st.sampled_from([*',;\t\n\n\n >/"-#', "id", "label", "parent", "level 1", "level 2", "path", "a", "1"]))
)
def test_any_text_gives_a_sound_tree_or_a_message(pieces):
    with suppress(FormatError):
        seen = {None}
        for topic in read_tree("".join(pieces).encode(), "tree").topics:
            assert topic.parent in seen and topic.key not in seen and topic.label
            seen.add(topic.key)


@needs_shared
@pytest.mark.parametrize(
    ("file", "topics", "with_several_parents"),
    [
        ("skos/dpv-purposes.ttl", 122, 11),
        ("topics-table/dpv-purposes.csv", 122, 11),
        ("skos/it-legal-status.rdf", 80, 0),
        ("skos/yso-archaeology.rdf", 130, 0),
    ],
)
def test_published_trees(file, topics, with_several_parents):
    found = read_tree((SHARED / "formats" / file).read_bytes(), file).topics
    assert (len(found), sum(bool(topic.other_parents) for topic in found)) == (topics, with_several_parents)


def test_a_subtopic_column_may_come_first_and_an_unknown_column_is_named():
    tree = read_tree(b"Subonderwerp;Hoofdonderwerp;Eigenaar\nRiolering;Afval;JdV", "tree.csv")
    assert [(topic.label, bool(topic.parent)) for topic in tree.topics] == [("Afval", False), ("Riolering", True)]
    assert '"Eigenaar"' in tree.warnings[0]
