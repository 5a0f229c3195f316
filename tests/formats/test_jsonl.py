import datetime
import gzip
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from legalindex.formats import limits
from legalindex.formats.codes import read_codes
from legalindex.formats.jsonl import code_line
from legalindex.formats.parsed import KINDS, FormatError, Link, ParsedCode, Provision

ARTICLE = {"id": "1", "number": "1", "heading": "Scope", "path": ["Part I"], "text": " Città\u2028 è\r\n"}
CODE = {"id": "water", "title": "Water Act", "language": "en", "provisions": [ARTICLE]}


def lines(*codes):
    return "\n".join(json.dumps(code, ensure_ascii=False) for code in codes).encode()


@pytest.mark.parametrize(
    "data",
    [
        pytest.param(lines(CODE), id="plain"),
        pytest.param(gzip.compress(lines(CODE), mtime=0), id="gzip"),
        pytest.param(lines(CODE).decode().encode("utf-16"), id="utf-16"),
        pytest.param(b"\xef\xbb\xbf\r\n" + lines(CODE) + b"\r\n\r\n", id="windows"),
        pytest.param(json.dumps([CODE], indent=2).encode(), id="array"),
        pytest.param(lines(CODE, CODE | {"unknown": 1}), id="repeated"),
    ],
)
def test_every_way_of_saving_gives_the_same_code(data):
    assert [code_line(code) for code in read_codes(data, "codes")] == [CODE]


@pytest.mark.parametrize(
    ("filing", "topics"),
    [({}, None), ({"topics": []}, None), ({"no_topic": True}, ()), ({"topics": ["a", 4, "a"]}, ("a", "4"))],
)
def test_tells_undecided_from_no_topic(filing, topics):
    [code] = read_codes(lines(CODE | filing | {"provisions": [ARTICLE | filing]}), "codes")
    assert code.topics == code.provisions[0].topics == topics


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        (lines(CODE)[:-9], "not valid JSON"),
        (b'{"a":' * 5000, "not valid JSON"),
        (lines({"id": "x"}), "not a code"),
        (lines(CODE | {"id": " "}), 'no "id"'),
        (lines(CODE | {"title": "Other"}), "also used at codes.jsonl, line 1"),
        (lines(CODE | {"date": "01/02/2024"}), "year first"),
        (lines(CODE | {"provisions": [ARTICLE, ARTICLE]}), 'two provisions have the id "1"'),
        (lines(CODE | {"provisions": [ARTICLE | {"kind": "poem"}]}), "not a kind"),
        (lines(CODE | {"topics": ["a"], "no_topic": True}), "both"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_line_is_named(second_line, cause):
    with pytest.raises(FormatError, match=f"codes.jsonl, line 2.*{cause}"):
        read_codes(lines(CODE) + b"\n" + second_line, "codes.jsonl")


def test_the_stated_language_wins_over_the_given_one_which_wins_over_a_guess():
    unstated = {"id": "x", "provisions": [{"text": "Het verzoek wordt bij de minister van justitie ingediend."}]}
    assert read_codes(lines(CODE | {"language": "EN-gb"}), "f", language="it")[0].language == "en"
    assert read_codes(lines(unstated), "f", language="it")[0].language == "it"
    assert read_codes(lines(unstated), "f")[0].language == "nl"


def test_unstorable_characters_are_replaced_without_moving_offsets():
    [code] = read_codes(rb'{"id": "x", "provisions": [{"text": "a\u0000b\ud800c"}]}', "f")
    assert code.provisions[0].text == "a\ufffdb\ufffdc"


def test_provisions_without_ids_get_distinct_ones():
    [code] = read_codes(lines(CODE | {"provisions": [{"number": "5a", "text": ""}] * 2}), "f")
    assert [provision.key for provision in code.provisions] == ["art-5a", "art-5a_2"]


def test_refuses_gzip_that_is_cut_short_or_too_large(monkeypatch):
    with pytest.raises(FormatError, match="cut short"):
        read_codes(gzip.compress(lines(CODE))[:-12], "f.gz")
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 20)
    with pytest.raises(FormatError, match="unpacks to more than"):
        read_codes(gzip.compress(lines(CODE)), "f.gz")


texts = st.text(st.characters(codec="utf-8", exclude_characters="\x00"), max_size=20)
filings = st.none() | st.lists(st.sampled_from(["01.10", "b"]), unique=True).map(tuple)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(texts, texts, st.lists(texts, max_size=2), st.sampled_from(KINDS), filings)
def test_an_exported_line_reads_back_without_loss(number, text, path, kind, topics):
    provision = Provision("p", number, text, f"see {text}", tuple(path), kind, topics, (Link(0, 3, "#p"),))
    code = ParsedCode("c", "T", [provision], "it", (text,), "it", datetime.date(2020, 1, 2), topics, "f, line 1")
    assert read_codes(lines(code_line(code)), "f") == [code]
