from django.core.management import call_command

from tests.library import unit
from tests.reviewing import suggest


def test_exporting_suggestions_says_how_many_units_have_none_yet(index, capsys):
    suggest(unit(index, "chimneys", 1), "air")
    call_command("export", "suggestions", index=index.slug)
    written = capsys.readouterr()
    assert len(written.out.splitlines()) == 1
    assert "shortlist: 2. Run train --index environment" in written.err
