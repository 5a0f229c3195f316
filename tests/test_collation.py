"""Alphabetical order and the direction of text follow the language of the law."""

import re

import pytest

from legalindex.collation import initial, sort_key
from tests.library import article, code, make_index

SWEDISH = ["Avfall", "Öar", "Åkrar", "zoner", "Älvar"]
IN_ORDER = ["Avfall", "zoner", "Åkrar", "Älvar", "Öar"]


@pytest.mark.parametrize(
    ("language", "words", "letters"),
    [
        ("pl", ["Lody", "Ławy", "Vademecum", "Zysk", "Żaby"], "L Ł V Z Ż"),
        ("cs", ["Cla", "Hory", "Chmel", "Inzerce"], "C H CH I"),
        ("de", ["1848", "Ämter", "Arbeit", "Ýmir", "Вода"], "# A A Y В"),
    ],
)
def test_each_language_has_its_own_alphabet(language, words, letters):
    assert sorted(set(words), key=lambda word: sort_key(word, language)) == words
    assert [initial(word, language) for word in words] == letters.split()


def test_topics_and_titles_are_listed_in_the_language_of_the_acts(db, admin, client_of, api_of):
    topics = "id,label\n" + "".join(f"t{at},{word}\n" for at, word in enumerate(SWEDISH))
    every_topic = [article(1, "Text.", [f"t{at}" for at in range(5)])]
    make_index(
        topics=topics, codes=[code(f"c{at}", every_topic, title, language="sv") for at, title in enumerate(SWEDISH)]
    )

    def order_in(address, pattern=None):
        return list(dict.fromkeys(re.findall(pattern or "|".join(SWEDISH), client_of(admin).get(address).text)))

    assert order_in("/indexes/environment/subject-index/", r"<dt>\s*(\w+)") == IN_ORDER
    assert order_in("/indexes/environment/subject-index/", r"<cite>(\w+)") == IN_ORDER
    assert order_in("/indexes/environment/topics/t0/") == IN_ORDER
    assert order_in("/codes/") == IN_ORDER
    assert [each["title"] for each in api_of(admin).get("/api/codes/").json()["results"]] == IN_ORDER


def test_the_desk_shows_arabic_from_right_to_left(transactional_db, admin, page_of):
    make_index(codes=[code("ports", [article(1, "يمنع رمي النفايات في البحر.")], language="ar")])
    page = page_of(admin)
    page.goto("/indexes/environment/review/")
    assert page.locator("#wording").evaluate("element => getComputedStyle(element).direction") == "rtl"
