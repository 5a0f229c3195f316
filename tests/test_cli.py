import re
from importlib.metadata import version

from django.core.management import get_commands

from legalindex.cli import main


def printed(monkeypatch, capsys, *words):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    monkeypatch.setattr("sys.argv", ["legalindex", *words])
    main()
    return capsys.readouterr().out


def test_the_help_names_every_command_of_ours(monkeypatch, capsys):
    own = {name for name, app in get_commands().items() if app == "legalindex"}
    assert len(own) > 10 and own <= set(re.findall(r"\w+", printed(monkeypatch, capsys, "--help")))


def test_the_version_is_ours_and_not_that_of_django(monkeypatch, capsys):
    assert printed(monkeypatch, capsys, "--version").strip() == version("legalindex")
