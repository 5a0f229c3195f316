import io
import json
import re

import openpyxl
import pytest

from legalindex.exporting import subject_index
from legalindex.exporting.registry import Scope, all_exports, download
from legalindex.formats.codes import read_codes
from legalindex.formats.filings import read_filings
from legalindex.formats.jsonl import code_line
from legalindex.formats.trees import read_tree
from legalindex.importing.sheets import FilingImport
from legalindex.importing.trees import import_topics
from legalindex.indexing.filing.parts import split_article
from legalindex.indexing.models import IndexEntry, Origin
from tests.library import TOPICS, UNFILED, add_codes, article, code, decide, make_index, unit

AWKWARD = """id,parent,label,description,notation,synonyms,other_parents,see_also,label_nl
01.10,,=SUM(A1),"Two
lines; ""quoted"" é",1.10,"[""a; b"", ""c""]",,http://example.org/b,Som
http://example.org/b,01.10,'=Quoted,,,-minus,-3,,
-3,,Third,,,,,,
"""
SPLIT = code("split", [article(1, "1. First rule.\n2. Second rule."), article(2, "Nothing to file.")])


def exported(name, form, index=None):
    return b"".join(download(name, form, Scope(index)).pieces)


def lines(name, index):
    return [json.loads(line) for line in exported(name, "jsonl", index).splitlines()]


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx", "skos"])
def test_a_tree_comes_back_whole(db, form):
    first = make_index(topics=AWKWARD, codes=())
    parsed = read_tree(exported("topics", form, first), "tree")
    assert parsed.topics == read_tree(AWKWARD.encode(), "tree").topics
    assert import_topics(parsed=parsed, slug=first.slug).source is None


def test_a_formula_stays_text(db):
    index = make_index(topics=AWKWARD, codes=())
    assert b",'=SUM(A1)," in exported("topics", "csv", index)
    cell = openpyxl.load_workbook(io.BytesIO(exported("topics", "xlsx", index))).active["C2"]
    assert (cell.value, cell.data_type) == ("=SUM(A1)", "s")


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx"])
@pytest.mark.parametrize("name", ["index", "decisions"])
def test_filings_come_back_but_not_the_machines(index, expert, name, form):
    add_codes(SPLIT, index=index)
    decide(unit(index, "rivers", 1), expert, "air")
    decide(unit(index, "split", 2), expert)
    decide(split_article(unit(index, "split", 1))[1], expert, "waste")
    guess = unit(index, "chimneys", 1)
    IndexEntry.objects.create(
        unit=guess, topic=index.topics.get(key="air"), origin=Origin.MACHINE, filed_at=expert.date_joined
    )
    copy = make_index("copy", codes=[UNFILED])
    FilingImport(read_filings(exported(name, form, index), "file"), index=copy, by=None).carry_out("file")

    def content(of):
        found = [line for line in lines(name, of) if line.pop("origin") != "machine"]
        return sorted(json.dumps(line) for line in found)

    assert content(copy) == content(index)
    assert unit(copy, "chimneys", 1).decision is None
    assert unit(copy, "split", 1).divided


@pytest.mark.parametrize("form", ["jsonl", "akn"])
def test_codes_come_back_with_their_topics(index, form):
    links = [{"start": 4, "end": 13, "address": "https://example.org/2"}]
    provisions = [
        article("", "Whereas <b> & so.", path=(), kind="preamble"),
        article(
            1, "See Article 2.\n\n  (a) indented", ["water", "air"], "Scope", ("Title I", "Chapter 1"), links=links
        ),
        article(2, "Nothing.", path=("Title I",), no_topic=True),
    ]
    odd = code("https://example.org/é act", provisions, aliases=["EA"], jurisdiction="NL", date="2020-02-03")
    add_codes(odd, index=index)
    back = read_codes(exported("codes", form, index), "codes")
    assert [code_line(each) for each in back] == lines("codes", index)
    assert back[-1].provisions[1].topics and back[-1].provisions[1].links and back[-1].provisions[2].topics == ()


def test_annif_gets_a_vocabulary_and_a_corpus_that_agree(index):
    vocabulary = exported("topics", "annif", index)
    text, subjects = exported("corpus", "", index).decode().splitlines()[0].split("\t")
    assert (text.startswith("Discharges No person"), f"{subjects}\tWater\n".encode() in vocabulary) == (True, True)
    assert len(read_tree(vocabulary, "vocabulary.tsv").topics) == len(TOPICS.splitlines()) - 1
    assert import_topics(parsed=read_tree(vocabulary, "vocabulary.tsv"), slug=index.slug).source is None


def test_every_export_downloads_by_page_and_api(index, admin, client_of, api_of):
    client, api = client_of(admin), api_of(admin)
    for export in all_exports().values():
        page, call = (
            ("/indexes/environment/manage", "/api/indexes/environment") if export.of_index else ("/admin", "/api")
        )
        for form in export.writers:
            assert client.get(f"{page}/exports/", {"export": export.name, "as": form.name}).getvalue() is not None
            assert form.extension in api.get(f"{call}/exports/{export.name}/", {"to": form.name})["Content-Disposition"]
    assert "<cite>Rivers Act</cite>: 1, 3" in client.get("/indexes/environment/subject-index/").text


def test_a_large_subject_index_comes_in_parts_of_whole_letters(index, admin, client_of, monkeypatch):
    def topics(html):
        return re.findall(r"<dt>\s*(\w+)", html)

    monkeypatch.setattr(subject_index, "ENTRIES_A_PART", 1)
    pages = [client_of(admin).get("/indexes/environment/subject-index/", {"page": page}) for page in (1, 2, 3, "all")]
    letters = [["Appeals"], ["Penalties", "Permits"], ["Water"]]
    assert [topics(page.text) for page in pages] == [*letters, ["Appeals", "Penalties", "Permits", "Water"]]
    file = exported("subject-index", "html", index).decode()
    assert topics(file) == topics(pages[-1].text) and file.rstrip().endswith("</html>")
