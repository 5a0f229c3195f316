import pytest
from django.core.management import CommandError, call_command

from legalindex.legislation.models import Code, Import

pytestmark = pytest.mark.django_db
RULE = (
    "No person shall let {} into a river, a lake or the ground without a permit that the agency has given in writing."
)
FIRST = f"Chapter 1. General\n\nArticle 1\n{RULE.format('oil')}\n\nArticle 2\n{RULE.format('salt')}\n\n"
SECOND = f"Chapter 2. Farms\n\nArticle 3\n{RULE.format('manure')}\n\nArticle 4\n{RULE.format('silage')}\n"


@pytest.fixture
def run(tmp_path):
    def import_text(text, *options):
        (file := tmp_path / "sent.txt").write_text(text)
        call_command("import_codes", file, *options)

    import_text(f"Rivers Act 2020\n\n{FIRST}{SECOND}")
    return import_text


@pytest.mark.parametrize("part", [FIRST, SECOND, SECOND.replace("writing", "time")], ids=["first", "later", "amended"])
def test_a_chapter_alone_becomes_an_act_only_when_that_is_asked(run, part):
    with pytest.raises(CommandError, match='a part of "Rivers Act 2020"'):
        run(part)
    assert Code.objects.count() == 1
    run(part, "--as-new")
    run(part)
    assert Code.objects.count() == 2


def test_another_text_without_a_title_is_a_new_act(run):
    run("Chapter 2. Ships\n\nArticle 3\nShips keep their waste on board.\n\nArticle 4\nMasters keep a record.\n")
    assert Code.objects.count() == 2


def test_bytes_that_are_not_text_are_replaced_in_a_file_name_and_refused_in_a_name(tmp_path):
    (file := tmp_path / "caf\udce9.txt").write_text(f"Inns Act 2020\n\n{FIRST}")
    call_command("import_codes", file)
    assert Import.objects.get().file_name == "caf\ufffd.txt"
    with pytest.raises(CommandError, match="not text"):
        call_command("password_link", "zo\udceb")
