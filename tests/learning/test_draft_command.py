import json

import pytest
from django.core.management import CommandError, call_command

from legalindex.topics.models import Topic
from tests.drafting import ACTS
from tests.library import add_codes, make_index


def drafted(capsys, *options):
    call_command("draft_topics", *options)
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_the_librarys_acts_give_a_tree_that_can_be_imported(db, capsys, tmp_path):
    add_codes(*ACTS)
    lines = drafted(capsys, "--topics", "4")
    labels = {line["id"]: line["label"] for line in lines}
    leaves = {line["label"]: line for line in lines if "articles" in line}
    assert list(leaves) == ["Discharges", "Smoke", "Penalties", "Appeals"]
    assert labels[leaves["Smoke"]["parent"]] == "Pollution" and "chimney" in leaves["Smoke"]["description"]
    assert sorted(leaves["Smoke"]["articles"], key=str) == sorted(
        ({"code": act["id"], "article": "art-2"} for act in ACTS), key=str
    )
    assert not Topic.objects.exists()
    (tmp_path / "draft.jsonl").write_text("\n".join(map(json.dumps, lines)))
    call_command("import_topics", tmp_path / "draft.jsonl", "--index", "new")
    assert dict(Topic.objects.values_list("key", "label")) == labels


@pytest.mark.parametrize(("unit", "count"), [("article", 8), ("code", 2)])
def test_an_index_is_drafted_from_its_own_acts_in_its_own_units(db, capsys, unit, count):
    add_codes(*ACTS[2:])
    make_index(codes=ACTS[:2], unit=unit)
    articles = [each for line in drafted(capsys, "--index", "environment") for each in line.get("articles", ())]
    assert len(articles) == count and {each["code"] for each in articles} == {"farms", "mines"}
    assert all((each["article"] is None) == (unit == "code") for each in articles)


def test_a_model_that_cannot_be_had_leaves_the_words(db, capsys, settings, tmp_path):
    settings.SEMANTIC_MODEL = str(tmp_path)
    add_codes(*ACTS)
    call_command("draft_topics")
    printed = capsys.readouterr()
    assert "Penalties" in printed.out and "by words alone" in printed.err


def test_an_empty_library_is_refused(db):
    with pytest.raises(CommandError, match="Add the legislation first"):
        call_command("draft_topics")
