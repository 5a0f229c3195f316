from legalindex.search.passages import Clue, Subject, passage_of
from legalindex.search.terms import term_of
from tests.library import article, code, make_index

FILLER = "The State shall promote the welfare of the people in every way that it can.\n"


def subject(*words):
    return Subject(Clue(((term_of(word, "en"),),), 1) for word in words)


def test_a_passage_is_where_the_words_meet():
    text = "A permit. " + "Other words. " * 60 + "The Café needs permits. " + "More words. " * 60
    passage = passage_of(text, subject("cafe", "permit"), "en")
    assert [passage.text[start:end] for start, end in passage.marks] == ["Café", "permits"]
    assert passage.text.startswith("…") and passage.text.endswith("…") and len(passage.text) < 330
    assert [text[start:end] for start, end in passage.all_marks] == ["permit", "Café", "permits"]


def test_a_topic_and_a_search_show_the_paragraph_on_the_subject(db, client, admin):
    about = "Nobody shall foul the <b> water of a spring, whoever may own the land around it."
    make_index(codes=[code("charter", [article(1, f"{FILLER * 90}{about}\n{FILLER * 9}", ["water"])])])
    client.force_login(admin)
    for address in "/indexes/environment/topics/water/", "/indexes/environment/topics/media/", "/search/?q=water":
        excerpt, around = client.get(address).text.split('class="passage"')[1].split("<details", 1)
        assert "foul the &lt;b&gt; <mark>water</mark>" in excerpt and "welfare" not in excerpt
        assert "welfare" in around and "<mark>water</mark>" in around and "Read the whole text" in around
