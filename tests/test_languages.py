"""The catalogues are whole, and a language changes the words of a page but nothing that a browser acts on."""

import ast
import datetime
import gettext
import os
import re
import shutil
from pathlib import Path

import lxml.html
import pytest
from django import forms
from django.conf import settings
from django.core.management import call_command
from django.db import transaction
from django.template import engines
from django.utils import translation

from legalindex.formats.codes import read_codes
from legalindex.formats.parsed import FormatError
from legalindex.jobs.models import Job
from legalindex.web.middleware import FOR_PROGRAMS
from tests.addresses import fill, routes
from tests.library import decide, make_index, run_jobs, unit

ROOT = Path(__file__).parent.parent
TRANSLATED = [language for language, _ in settings.LANGUAGES if language != "en"]
WORDS = {"slug": "environment", "codes": "rivers", "articles": "art-1", "topics": "water"}
MARKS = re.compile(r"%\(\w+\)[sd]|%[sd%]|\{\w+\}|</?\w+")
NUMBERS = re.compile(r"[\d\s.,%-]+")


@pytest.fixture(autouse=True)
def _english_afterwards():
    """A request leaves its language active in the thread."""
    yield
    translation.deactivate()


def catalogue(language):
    return settings.LOCALE_PATHS[0] / language / "LC_MESSAGES" / "django.po"


def entries(language):
    """Each entry of the .po file but its header, by keyword."""
    for block in catalogue(language).read_text("utf-8").split("\n\n")[1:]:
        fields = re.findall(r'^(msg\S+) ((?:".*"\n?)+)', block, re.MULTILINE)
        yield {keyword: ast.literal_eval(f"({text})") for keyword, text in fields}


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated_with_its_placeholders_and_compiled(language):
    with catalogue(language).with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)._catalog
    written = {}
    for entry in entries(language):
        key = "\x04".join(entry[keyword] for keyword in ("msgctxt", "msgid") if keyword in entry)
        english = [entry[keyword] for keyword in ("msgid", "msgid_plural") if keyword in entry]
        translated = [text for keyword, text in entry.items() if keyword.startswith("msgstr")]
        for form, (original, text) in enumerate(zip(english, translated, strict=True)):
            assert text and set(MARKS.findall(text)) == set(MARKS.findall(original)), key
            written[(key, form) if len(english) > 1 else key] = text
    del compiled[""]
    assert len(written) > 1000
    assert compiled == written, "run `make messages`"


def messages(language):
    return {(entry.get("msgctxt"), entry["msgid"], entry.get("msgid_plural")) for entry in entries(language)}


@pytest.mark.skipif(not shutil.which("xgettext") and not os.environ.get("CI"), reason="needs GNU gettext")
def test_the_catalogues_hold_exactly_the_messages_in_the_source(tmp_path, monkeypatch, settings):
    catalogued = {language: messages(language) for language in TRANSLATED}
    # makemessages writes beside the source, so it gets a copy.
    for folder in ("classifier", "legalindex", "templates"):
        shutil.copytree(ROOT / folder, tmp_path / folder, ignore=shutil.ignore_patterns("locale", "__pycache__"))
    monkeypatch.chdir(tmp_path)
    settings.LOCALE_PATHS = [tmp_path / "locale"]
    call_command("makemessages", locale=["nl"], verbosity=0)

    in_source = messages("nl")
    for language in TRANSLATED:
        assert catalogued[language] == in_source, f"run `make messages`, and translate what is new in {language}"


def test_the_browser_chooses_until_the_reader_does(db, new_page, live_server):
    page = new_page(base_url=live_server.url, locale="nl-BE", java_script_enabled=False)
    page.goto("/?from=here")
    assert page.get_by_role("heading", level=1).inner_text() == "Wetgeving op onderwerp"

    page.get_by_role("button", name="Italiano").click()
    page.wait_for_selector("html[lang=it]")
    assert page.url.endswith("/?from=here")
    assert page.get_by_role("heading", level=1).inner_text() == "La normativa per materia"


@pytest.mark.parametrize(
    ("language", "read"),
    [
        ("en", "1234.50 12.5% 12,345 2 January 2024"),
        ("nl", "1234,50 12,5% 12\xa0345 2 januari 2024"),
        ("it", "1234,50 12,5% 12\xa0345 2 gennaio 2024"),
    ],
)
def test_only_numbers_for_reading_follow_the_language(language, read):
    values = {"x": 1234.5, "share": 0.125, "id": 12345, "day": datetime.date(2024, 1, 2)}
    render = engines["django"].from_string
    with translation.override(language):
        assert render("{{ x }} {{ id }} {{ share|floatformat:3 }}").render(values) == "1234.5 12345 0.125"
        assert render("{{ x|decimals:2 }} {{ share|percent:1 }} {{ id|intcomma }} {{ day }}").render(values) == read
        assert forms.DateInput().format_value(values["day"]) == "2024-01-02"


def acted_on(page):
    """Addresses, and every attribute that holds only numbers."""
    return sorted(
        (name, value)
        for element in page.xpath("//main//*")
        for name, value in element.items()
        if name in ("href", "action", "hx-get", "hx-post") or (NUMBERS.fullmatch(value) and name != "title")
    )


def test_every_page_keeps_its_addresses_and_numbers(index, admin, client_of):
    decide(unit(index, "chimneys", 1), admin, "air")
    assert not run_jobs()
    Job.objects.update(state=Job.State.RUNNING, progress=0.25)
    client, compared = client_of(admin), []

    for route, _ in routes():
        found = {}
        if f"/{route}".startswith(FOR_PROGRAMS):
            continue
        for language, _ in settings.LANGUAGES:
            with transaction.atomic():
                answer = client.get(fill(route, WORDS), headers={"Accept-Language": language})
                content = answer.getvalue()
                transaction.set_rollback(True)
            assert answer.status_code < 500, (route, language)
            if answer.status_code != 200 or b"<main" not in content:
                break
            page = lxml.html.fromstring(content)
            found[language] = acted_on(page)
            assert page.get("lang") == language and found[language] == found["en"], (route, language)
            assert len(page.xpath("//footer//button[@name='language']")) == len(TRANSLATED), route
        compared += found.get("en", [])
    assert ("value", "0.25") in compared and len(compared) > 300


def test_topics_follow_each_reader_though_the_tree_is_shared(admin, client_of):
    index = make_index(topics="id,label,label_nl,label_it\nwaste,Waste,Afval,Rifiuti\n", codes=())
    for language, label in [("nl", "Afval"), ("it", "Rifiuti"), ("en", "Waste")]:
        address = index.topics.get().get_absolute_url()
        page = lxml.html.fromstring(client_of(admin).get(address, headers={"Accept-Language": language}).text)
        assert page.find(".//h1").text_content().strip() == label


def test_a_bad_file_is_explained_in_the_readers_language():
    with translation.override("it"), pytest.raises(FormatError, match=r"legge\.txt è vuoto"):
        read_codes(b" ", "legge.txt")


def test_the_classifier_refuses_in_the_language_of_whoever_asked(admin, client_of):
    client, dutch = client_of(admin), {"Accept-Language": "nl"}
    order = {"methods": ["svm"], "split": "code"}
    address = client.post(f"/indexes/{make_index(codes=()).slug}/manage/evaluations/", order, headers=dutch).url
    run_jobs()
    assert "het register heeft er 0" in client.get(address, headers=dutch).text
