from dataclasses import replace

import numpy as np
import pytest

from classifier.corpus import Unit
from classifier.drafting import tree as drafting
from legalindex.formats.structure.subjects import subject_of

TEXTS = {
    "en": ["No one may discharge sewage into a river.", "An offence is punished by a fine."],
    "lv": ["Notekūdeņus nedrīkst novadīt upē.", "Par pārkāpumu piemēro naudas sodu."],
    "zh": ["禁止向河流排放污水。", "违法者处以罚款。"],
}


def acts(language, count=4):
    return [Unit(f"{language}{n}", text, language=language) for n in range(count) for text in TEXTS[language]]


def leaves_of(tree):
    return [leaf for branch in tree for leaf in branch.leaves]


@pytest.mark.parametrize("language", TEXTS)
def test_articles_without_headings_are_grouped_and_named_in_their_own_words(language):
    leaves = leaves_of(drafting.draft_tree(acts(language), 2))
    assert [sorted(leaf.units) for leaf in leaves] == [[0, 2, 4, 6], [1, 3, 5, 7]]
    for leaf, text in zip(leaves, TEXTS[language], strict=True):
        assert leaf.key_words and all(words.lower() in text.lower() for words in [leaf.label, *leaf.key_words])


def test_units_beyond_the_sample_join_the_nearest_leaf(monkeypatch):
    monkeypatch.setattr(drafting, "SAMPLE", 10)
    leaves = leaves_of(drafting.draft_tree(acts("en", 20), 2))
    assert [sorted(leaf.units) for leaf in leaves] == [list(range(0, 40, 2)), list(range(1, 40, 2))]


def test_embeddings_group_a_subject_across_languages():
    meanings = [np.array(vector, np.float16).tobytes() for vector in ([1, 0], [0, 1])]
    units = [replace(unit, embedding=meanings[at % 2]) for at, unit in enumerate(acts("en") + acts("lv"))]
    assert [{at % 2 for at in leaf.units} for leaf in leaves_of(drafting.draft_tree(units, 2))] == [{0}, {1}]


@pytest.mark.parametrize("texts", [["Fines."], ["Fines."] * 9, ["Fines.", "", "of the", "12"], ["Fines.", "Rivers."]])
def test_a_tiny_or_monotonous_act_gets_a_tree_with_distinct_labels(texts):
    tree = drafting.draft_tree([Unit("act", text, language="en") for text in texts], 120)
    labels = [each.label for each in [*tree, *leaves_of(tree)]]
    assert all(labels) and len(set(labels)) == len(labels)
    assert sorted(at for leaf in leaves_of(tree) for at in leaf.units) == list(range(len(texts)))


@pytest.mark.parametrize("texts", [[], ["", "12"]])
def test_no_words_give_no_tree(texts):
    assert drafting.draft_tree([Unit("act", text) for text in texts]) == []


@pytest.mark.parametrize(
    ("title", "subject"),
    [
        ("TITLE V. OF THE JUDICIAL POWER", "JUDICIAL POWER"),
        ("CHAPTER ELEVEN. Miscellaneous", "Miscellaneous"),
        ("Second Title", ""),
        ("Vierde Boek Arbitrage", "Arbitrage"),
        ("afdeling Eerste Van executoriaal beslag", "executoriaal beslag"),
        ("§ 7.2 Notificatie", "Notificatie"),
        ("- Capo III-bis Dell'appalto", "appalto"),
        ("(Modalità di pagamento)", "Modalità di pagamento"),
        ("第三章 罚则", "罚则"),
        ("Title to land", "Title to land"),
        ("Civil service", "Civil service"),
        ("Parties", "Parties"),
    ],
)
def test_a_titles_subject(title, subject):
    assert subject_of(title) == subject


def test_the_words_of_a_citation_are_no_key_words():
    cited = "Certificaten, bedoeld in artikel IV, vijfde lid, onderdeel b, van het verdrag."
    likely, others = ([Unit("wet", text, language="nl")] * 4 for text in (cited, "Mest wordt gewogen."))
    assert sorted(drafting.key_words(likely, others)) == ["certificaten", "verdrag"]
