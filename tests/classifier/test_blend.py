import io
import random
import string
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classifier.blend import base_scorers, pruned, shards
from classifier.blend import training as blend_training
from classifier.blend.kernel_scorers import fit_kernel_scorers
from classifier.blend.kernels import CosineKernel
from classifier.corpus import Topic, Unit
from classifier.examples import truth_of
from classifier.features import Vocabulary
from classifier.model import Model, train


def best(shortlist):
    return shortlist.suggestions[0]


def share_right(units, shortlists):
    return np.mean([best(shortlist).topic in unit.topics for unit, shortlist in zip(units, shortlists, strict=True)])


@pytest.fixture(scope="module")
def decided(write_code):
    units = [unit for code in "abcdef" for unit in write_code(code)]
    return [replace(unit, key=str(number)) for number, unit in enumerate(units)]


@pytest.fixture(scope="module")
def model(decided, topics):
    return train(decided, topics).model


class TestRidge:
    """The short cuts must give what fitting from scratch gives."""

    @pytest.fixture
    def batch(self, decided):
        return Vocabulary.fit(decided[:40])[1]

    def view(self, batch, rows, hidden=()):
        known = batch.take(np.arange(rows))
        kernel = CosineKernel({"words": 1, "pairs": 1}).extended(known)
        return fit_kernel_scorers(
            kernel, self.truth(known), [(np.arange(rows), np.arange(6))], [np.array(hidden, int)]
        )[0]

    def truth(self, batch):
        return truth_of(batch.units, ["water", "air", "waste", "noise", "forests", "fines"])

    def assert_alike(self, one, other, batch):
        ours, theirs = one.score(batch).scores, other.score(batch).scores
        for name in ("ridge", "centroid", "description"):
            np.testing.assert_allclose(ours[name], theirs[name], atol=1e-4)

    def test_hiding_examples(self, batch):
        self.assert_alike(self.view(batch, 40, hidden=range(30, 40)), self.view(batch, 30), batch)

    def test_adding_examples(self, batch):
        new = batch.take(np.arange(30, 40))
        self.assert_alike(self.view(batch, 30).updated(new, self.truth(new)), self.view(batch, 40), batch)


def test_a_held_out_unit_does_not_see_its_own_decision(decided, topics):
    draw = random.Random(1)
    arbitrary = [replace(unit, topics=frozenset([draw.choice(topics[1:]).key])) for unit in decided]
    held_out = train(arbitrary, topics).held_out
    assert sorted(held_out) == list(range(len(decided)))
    # The commonest of these random topics has 22% of the units, and seeds give 23% to 35%. A leak gives nearly all.
    assert share_right(arbitrary, [held_out[row] for row in sorted(held_out)]) < 0.45
    assert np.mean([best(shortlist).score for shortlist in held_out.values()]) < 0.4


def test_reasons_are_the_units_telling_words_and_its_nearest_decided_unit(model, decided):
    twin = decided[6]
    suggestion = best(model.shortlist([Unit("new", f"{twin.text} RIVERS")])[0])
    assert suggestion.topic == "water"
    assert "rivers" in suggestion.words
    assert not {"the", "minister", "shall"} & set(suggestion.words)
    assert suggestion.similar[0] == twin.key
    assert all(decided[int(key)].topics == {"water"} for key in suggestion.similar)


def test_a_text_like_nothing_known_has_no_reasons(model):
    [shortlist] = model.shortlist([Unit("new", "Zzyzx")])
    assert {(one.words, one.similar) for one in shortlist.suggestions} == {((), ())}


def test_an_empty_text_falls_back_on_how_common_topics_are(decided, topics):
    unused = [Topic(f"unused {number}", None, "Unused") for number in range(25)]
    [shortlist] = train(decided[:25], unused + topics).model.shortlist([Unit("new", "")])
    assert best(shortlist).topic == "water"
    assert best(shortlist).score < 0.2
    assert not any(one.ticked for one in shortlist.suggestions)


def test_a_refresh_carries_a_decision_to_the_rest_of_the_code(decided, topics):
    code = [Unit("new", f"Windmill turbines and their blades {end}", key=end) for end in ("turn", "stop")]
    training = train([*decided, *code], topics)
    topic = training.shortlists[len(decided) + 1].suggestions[-1].topic
    code[0] = replace(code[0], topics=frozenset([topic]))
    refreshed = training.model.refresh(code, recent=code[:1])
    assert list(refreshed) == [1]
    assert best(refreshed[1]).topic == topic
    assert best(refreshed[1]).similar[0] == "turn"
    assert best(training.model.shortlist(code)[1]).topic != topic


def test_a_support_document_teaches_but_is_never_shown_or_scored(decided, topics):
    support = Unit("support", "Bees, hives and honey", topics=frozenset(["forests"]), key="secret", support=True)
    training = train([*decided, support, Unit("new", "Keeping bees in hives")], topics)
    suggestion = best(training.shortlists[len(decided) + 1])
    assert suggestion.topic == "forests"
    assert "secret" not in suggestion.similar
    assert len(decided) not in training.held_out


def test_learns_from_a_units_place_in_its_code(topics, write_code):
    def code(name):
        units = write_code(name, 12)
        random.Random(name).shuffle(units)
        return [part for unit in units for part in (unit, replace(unit, text="The previous article applies."))]

    model = train([unit for name in "abcdefgh" for unit in code(name)], topics).model
    new = code("new")
    shortlists = model.shortlist(new)[1::2]
    hits = [
        unit.topics & {one.topic for one in s.suggestions[:2]} for unit, s in zip(new[1::2], shortlists, strict=True)
    ]
    assert sum(map(bool, hits)) >= 11


def test_an_index_too_large_for_one_solve_is_learned_in_shards(monkeypatch, decided, topics, write_code):
    for name, value in {"MAX_EXAMPLES": 50, "OWN_EXAMPLES": 15, "SHARD_EXAMPLES": 40}.items():
        monkeypatch.setattr(shards, name, value)
    model = train(decided, topics).model
    assert len(model.ranker.scorers.views["whole"].shards) > 3
    new = write_code("new")
    shortlists = model.shortlist(new)
    assert share_right(new, shortlists) > 0.9
    assert all(set(best(one).words) <= set(unit.text.split()) for unit, one in zip(new, shortlists, strict=True))


class TestPrunedScorers:
    """What stands in for the exact comparison in a large index."""

    @pytest.fixture(autouse=True)
    def large(self, monkeypatch):
        monkeypatch.setattr(base_scorers, "MAX_EXACT_EXAMPLES", 50)

    def test_it_is_exact_while_nothing_is_cut(self, monkeypatch, decided):
        monkeypatch.setattr(pruned, "TERMS_PER_TOPIC", 10**6)
        batch, ridge = Vocabulary.fit(decided[:40])[1], TestRidge()
        view = ridge.view(batch, 40, hidden=range(30, 40))
        [short] = pruned.prune([view], batch, view.kernel.weights)
        ridge.assert_alike(short, view, batch)
        columns = np.tile(np.arange(6), (40, 1))
        np.testing.assert_allclose(
            short.score(batch).nearest(columns)[1], view.score(batch).nearest(columns)[1], atol=1e-5
        )

    def test_a_saved_one_ranks_explains_and_learns(self, monkeypatch, decided, topics, write_code):
        for name, value in {"TERMS_PER_TOPIC": 40, "TERMS_PER_EXAMPLE": 20, "EXAMPLES_PER_TERM": 5}.items():
            monkeypatch.setattr(pruned, name, value)
        file = io.BytesIO()
        train([*decided, Unit("other", "Windmill blades")], topics).model.save(file)
        file.seek(0)
        model, new = Model.load(file), write_code("new")
        assert isinstance(model.ranker.scorers.views["whole"], pruned.PrunedScorers)
        shortlists = model.shortlist(new)
        assert share_right(new, shortlists) > 0.9
        for unit, first in zip(new, map(best, shortlists), strict=True):
            assert first.words and set(first.words) <= set(unit.text.split())
            assert first.similar and all(first.topic in decided[int(key)].topics for key in first.similar)
        assert best(model.shortlist([Unit("new", "")])[0]).score < 0.5

        taught = Unit("taught", "Windmill blades", topics=frozenset(["noise"]), key="taught")
        first = best(model.refresh([Unit("new", "The blades of a windmill")], recent=[taught])[0])
        assert (first.topic, first.similar[0]) == ("noise", "taught")

    def test_a_held_out_unit_does_not_see_its_own_decision(self, decided, topics):
        test_a_held_out_unit_does_not_see_its_own_decision(decided, topics)


def test_undecided_text_teaches_which_words_go_together():
    draw = random.Random(0)
    subjects = [["".join(draw.choices(string.ascii_lowercase, k=6)) for _ in range(12)] for _ in range(30)]
    topics = [Topic(str(number), None, words[0]) for number, words in enumerate(subjects)]
    library = [Unit("old", " ".join(draw.sample(words, 6))) for words in subjects * 20]
    file = io.BytesIO()
    train(library, topics).model.save(file)
    file.seek(0)
    # None of these has a word of any topic's label.
    new = [Unit("", " ".join(words[1:]), topics=frozenset([str(at)])) for at, words in enumerate(subjects)]
    assert share_right(new, Model.load(file).shortlist(new)) > 0.9


def test_a_few_decisions_are_enough_to_follow_compression(topics):
    def tariff(number):
        """The figures tell the topic, and the words suggest one at random."""
        topic, draw = topics[1 + number % 6].key, random.Random(number)
        figures = random.Random(topic).sample(range(10**9), 20) + draw.sample(range(10**9), 8)
        return Unit(f"code {number}", f"{draw.choice(topics[1:]).description} {figures}", topics=frozenset([topic]))

    new = [tariff(number) for number in range(100, 124)]
    assert share_right(new, train([tariff(number) for number in range(18)], topics).model.shortlist(new)) > 0.9


def test_compression_is_kept_only_where_it_helps(monkeypatch, decided, topics):
    def tariff(number):
        """Only its figures tell the topic, and they are no words."""
        topic = topics[1 + number % 6].key
        figures = random.Random(topic).sample(range(10**9), 8) + random.Random(number).sample(range(10**9), 8)
        return Unit(f"code {number}", f"Tariff {figures}", topics=frozenset([topic]))

    monkeypatch.setattr(blend_training, "COMPRESSION_SAMPLE", 90)
    assert train(decided, topics).model.ranker.compression is None
    new = [tariff(number) for number in range(100, 112)]
    assert share_right(new, train([tariff(number) for number in range(100)], topics).model.shortlist(new)) == 1


def test_one_code_in_several_languages():
    topics = [Topic("water", None, "Water"), Topic("air", None, "Air")]
    texts = {"it": ("I fiumi", "Il fumo"), "nl": ("De rivieren", "De rook"), "sw": ("Mito yetu", "Moshi mzito")}
    units = [
        Unit("a", text, language=language, topics=frozenset([topic.key]))
        for language, pair in texts.items()
        for text, topic in zip(pair, topics, strict=True)
    ]
    asked = [
        Unit("b", "fiume", language="it"),
        Unit("c", "rivier", language="nl-BE"),
        Unit("d", "moshi", language="sw"),
    ]
    assert [best(one).topic for one in train(units, topics).model.shortlist(asked)] == ["water", "water", "air"]


@settings(max_examples=30, deadline=None, derandomize=True, database=None)
@given(
    labels=st.lists(st.sampled_from(["", "1", "Water", "Air law"]), min_size=1, max_size=3),
    kinds=st.lists(
        st.tuples(
            st.sampled_from("ab"),
            st.sampled_from(["", "§ 4", "water", "smoke over the water"]),
            st.none() | st.frozensets(st.sampled_from(["0", "1", "retired"])),
            st.sampled_from([1, 9, 45]),
        ),
        max_size=4,
    ),
)
def test_any_index_gives_each_undecided_unit_a_sound_shortlist(labels, kinds):
    topics = [Topic(str(number), None, label) for number, label in enumerate(labels)]
    units = [Unit(code, text, topics=filed) for code, text, filed, copies in kinds for _ in range(copies)]
    units = [*sorted(units, key=lambda unit: unit.code), Unit("b", "water")]
    training = train(units, topics)
    for shortlists in (training.shortlists, training.model.refresh(units, recent=units[:3])):
        assert list(shortlists) == [row for row, unit in enumerate(units) if unit.topics is None]
        for shortlist in shortlists.values():
            scores = [1, *(one.score for one in shortlist.suggestions), 0]
            assert all(higher >= lower for higher, lower in pairwise(scores))
            assert {one.topic for one in shortlist.suggestions} == {topic.key for topic in topics}
            assert 0 <= shortlist.priority <= 1


def test_only_what_is_probably_right_comes_ticked(topics):
    units = [Unit("a", topics[1].description, topics[1].label), Unit("a", f"Forms, fees, stamps and {topics[2].label}")]
    units[1] = replace(units[1], text=f"{units[1].text} {' '.join(string.ascii_lowercase[at:] for at in range(20))}")
    clear, vague = train(units, topics).shortlists.values()
    assert best(clear).ticked and not best(vague).ticked
    assert all(one.ticked == (one.score >= 0.5) for one in (*clear.suggestions, *vague.suggestions))


class TestBareLabels:
    TOPICS = tuple(Topic(label, None, label) for label in ("Jacht en visserij", "Geurhinder", "Afvalstoffen", "Water"))

    def first(self, *units):
        shortlists = train([replace(unit, language="nl") for unit in units], self.TOPICS).shortlists
        return best(shortlists[0])

    def test_function_words_carry_no_weight(self):
        first = self.first(Unit("a", "Burgemeester en wethouders en raad en griffier meten het water."))
        assert (first.topic, first.words) == ("Water", ("water",))

    @pytest.mark.parametrize(
        ("titles", "topic"),
        [
            ({"code_title": "Wet geurhinder en veehouderij"}, "Geurhinder"),
            ({"code_title": "Afvalstoffenwet"}, "Afvalstoffen"),
            ({"chapters": ("Hoofdstuk 3. Water",)}, "Water"),
        ],
    )
    def test_the_titles_above_an_article_count(self, titles, topic):
        assert self.first(Unit("a", "De afstand bedraagt ten minste honderd meter.", **titles)).topic == topic

    def test_a_labels_best_matches_lend_it_their_words(self):
        matches = [Unit("b", "Geurhinder door stank uit stallen."), Unit("b", "Water in sloten.")]
        assert self.first(Unit("a", "Stank uit stallen."), *matches).topic == "Geurhinder"


def test_topics_without_a_decision_stay_out_of_a_large_trees_solve(monkeypatch, decided, topics):
    monkeypatch.setattr(shards, "MAX_TOPICS", 3)
    tree = [*topics, Topic("bees", None, "Bees and honey"), Topic("wind", None, "Turbines")]
    for most_exact in (50, 7000):
        monkeypatch.setattr(base_scorers, "MAX_EXACT_EXAMPLES", most_exact)
        model = train(decided, tree).model
        first = best(model.shortlist([Unit("new", "Honey from bees")])[0])
        assert (first.topic, set(first.words)) == ("bees", {"honey", "bees"})
        taught = Unit("taught", decided[0].text.split()[0] + " turbines", topics=frozenset(["wind"]))
        assert best(model.refresh([replace(taught, topics=None)], recent=[taught])[0]).topic == "wind"
    assert [len(shard.columns) for shard in model.ranker.scorers.views["whole"].shards] == [6]
    assert best(train([Unit("new", "Honey from bees")], tree).shortlists[0]).topic == "bees"


def test_an_index_taught_in_one_language_goes_by_meaning_in_another(decided, topics):
    """The other language shifts every embedding, and has a word that means something else in the taught one."""
    keys, random = sorted({key for unit in decided for key in unit.topics}), np.random.default_rng(0)

    def embedding(unit, shift):
        vector = np.eye(8)[keys.index(min(unit.topics))] + shift * np.eye(8)[0] + random.normal(0, 0.15, 8)
        return vector.astype(np.float16).tobytes()

    filler = [f"wort{number}" for number in range(300)]
    taught = [replace(unit, language="en", embedding=embedding(unit, 0)) for unit in decided]
    other = [
        replace(
            unit, code=f"other {at}", language="de", text=" ".join([*random.choice(filler, 40), "fine"]), heading=""
        )
        for at, unit in enumerate(decided)
    ]
    other = [replace(unit, embedding=embedding(unit, 1.5)) for unit in other]
    shortlists = train([*taught, *(replace(unit, topics=None) for unit in other)], topics).shortlists
    assert share_right(other, shortlists.values()) > 0.9
