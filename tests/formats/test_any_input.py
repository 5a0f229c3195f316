"""Whatever a file holds, the readers give well-formed codes or a message."""

import contextlib
import re

from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.formats.codes import read_codes
from legalindex.formats.parsed import FormatError
from tests.formats import samples

quick = settings(max_examples=100, derandomize=True, deadline=5000)

MARKUP = [samples.AKN, samples.BWB, samples.FORMEX, samples.OFFICIAL_JOURNAL]
FILES = [
    *(text.encode() for text in MARKUP),
    b'{"id": "a", "date": "2020-01-01", "provisions": [{"id": "1", "text": "One.", "path": ["A"]}]}',
    b'number,heading,text\n1,Scope,"One, two."\n',
    samples.word_file("<w:p><w:r><w:t>Article 1</w:t><w:br/><w:t>One.</w:t></w:r></w:p>"),
    samples.pdf_file([(50, 700, 10, "Article 1"), (50, 680, 10, "Dams need a permit.")]),
    samples.zipped({"a.xml": samples.FORMEX, "b.xml": samples.FORMEX_ANNEX}),
]
PIECES = [
    *("Article ", "Art. ", "§ ", "Section ", "Chapter ", "ANNEX ", "SCHEDULE", "Contents", "Done at ", "Preamble"),
    *("1", "2", "3", "IV", "bis", ".", ":", "—", " ", "(1) ", "“", "”", "((", "))", "Scope", " di della che ", "²"),
    *("\n", "\n", "\n", "\n\n", "\f", "# ", "**", "[a](b)", "|", "---\n", "\x00", "\x01", "....... 4", "►M1"),
]


def check(data):
    with contextlib.suppress(FormatError):
        for code in read_codes(data, "file"):
            assert code.key and code.title
            assert len({each.key for each in code.provisions}) == len(code.provisions)
            for each in code.provisions:
                assert b"\x00" not in "".join([code.title, each.number, each.heading, each.text, *each.path]).encode()
                assert all(0 <= link.start < link.end <= len(each.text) for link in each.links)


@quick
@given(st.sampled_from(FILES), st.integers(0, 2000), st.integers(0, 30), st.binary(max_size=6))
def test_damaged_files(data, start, length, noise):
    start %= len(data)
    check(data[:start] + noise + data[start + length :])


@quick
@given(st.sampled_from(MARKUP), st.data())
def test_elements_in_the_wrong_place(text, data):
    tags = st.sampled_from(sorted(set(re.findall(r"<([\w.-]+)", text))))
    for old, new in data.draw(st.lists(st.tuples(tags, tags), max_size=3)):
        text = re.sub(rf"(</?){re.escape(old)}(?=[ />])", rf"\g<1>{new}", text)
    check(text.encode())


def test_a_control_character_beside_a_footnote_mark():
    [code] = read_codes(samples.OFFICIAL_JOURNAL.replace("Rivers matter", "Rivers\x01matter").encode(), "file")
    assert code.provisions[0].text == "Rivers matter."


def test_a_recital_whose_text_is_all_metadata():
    [code] = read_codes(samples.FORMEX.replace("NP>", "BIB.INSTANCE>").encode(), "file")
    assert (code.provisions[0].kind, code.provisions[0].text) == ("recital", "")


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=60))
def test_text_that_resembles_a_law(pieces):
    check("".join(pieces).encode())


@quick
@given(
    st.lists(
        st.sampled_from(["Chapter 1", "ANNEX I", "(a)", "1.", "Article 2", "Scope", "“", "See:", "Fees."]), max_size=12
    )
)
def test_no_sentence_is_dropped(lines):
    sentences = [f"Sentence {'x' * (n + 1)} applies to every dam." for n in range(len(lines) + 1)]
    text = "\n".join(part for pair in zip(["Article 1", *lines], sentences, strict=True) for part in pair)
    [code] = read_codes(text.encode(), "file")
    read = " ".join(part for each in code.provisions for part in (each.heading, each.text, *each.path))
    assert [sentence for sentence in sentences if sentence not in read] == []
