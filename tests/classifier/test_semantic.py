import json
import random
from dataclasses import replace

import numpy as np
import pytest

from classifier.corpus import CannotEmbed, Unit
from classifier.model import train
from classifier.semantic import embedder
from classifier.semantic.bert import Bert
from classifier.semantic.embedder import Embedder
from classifier.semantic.texts import DEFAULT_MODEL, topic_text, unit_text

ONNX = "Xenova/all-MiniLM-L6-v2"


def load(name):
    try:
        return Embedder.load(name)
    except CannotEmbed as reason:
        if "cannot be read" in str(reason):
            raise
        pytest.skip(str(reason))


@pytest.fixture(scope="module")
def onnx():
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    return load(ONNX)


def vectors(model, *texts):
    return np.array([np.frombuffer(one, np.float16) for one in model.embed(texts)], float)


def test_safetensors_give_what_the_same_model_gives_in_onnx(onnx):
    ours = load("sentence-transformers/all-MiniLM-L6-v2")
    texts = ["No person shall discharge sewage into a river.", "The court may impose a fine.", "", "word " * 1000]
    assert (vectors(onnx, *texts) * vectors(ours, *texts)).sum(axis=1).min() > 0.95


def test_the_default_model_matches_across_languages():
    texts = "The river is polluted.", "Il fiume è inquinato.", "Il giudice è nominato."
    english, same, other = vectors(load(DEFAULT_MODEL), *texts)
    assert english @ same > 0.8 > 0.4 > english @ other


def test_meaning_files_a_text_that_shares_no_word_with_the_examples(onnx, topics, write_code):
    def embedded(units):
        return [replace(unit, embedding=onnx.embed([unit_text(unit)])[0]) for unit in units]

    draw = random.Random(0)
    units = [unit for code in "abcd" for unit in write_code(code)]
    units = embedded(replace(unit, text=" ".join(draw.sample(unit.text.split(), 8))) for unit in units)
    topics = [replace(topic, embedding=onnx.embed([topic_text(topic)])[0]) for topic in topics]
    model = train(units, topics).model
    new = [Unit("x", "Birch and spruce"), Unit("y", "Jail for convicted criminals"), Unit("z", "Garbage and trash")]
    assert [one.suggestions[0].topic for one in model.shortlist(embedded(new))] == ["forests", "fines", "waste"]

    # A unit whose embedding is missing, or is from another model, is ranked by its words.
    waiting = Unit("w", "Smoke from a chimney")
    plain, foreign = model.shortlist([waiting, replace(waiting, code="v", embedding=b"1234")])
    assert plain.suggestions == foreign.suggestions
    assert plain.suggestions[0].topic == "air"


def test_says_how_to_get_the_extra(monkeypatch):
    monkeypatch.setattr(embedder, "LIBRARIES", ("a_library_that_is_not_installed",))
    with pytest.raises(CannotEmbed, match=r"pip install \"legalindex\[semantic\]\""):
        Embedder.load()


def test_says_what_is_wrong_with_a_folder(tmp_path):
    pytest.importorskip("onnxruntime", reason="the semantic extra is not installed")
    with pytest.raises(CannotEmbed, match="is not a folder"):
        Embedder.load(str(tmp_path / "missing"))
    with pytest.raises(CannotEmbed, match=r"needs tokenizer\.json"):
        Embedder.load(str(tmp_path))
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text(json.dumps({}))
    with pytest.raises(CannotEmbed, match="cannot be read"):
        Embedder.load(str(tmp_path))
    with pytest.raises(CannotEmbed, match="only in ONNX form"):
        Bert.load(tmp_path / "model.safetensors", {"model_type": "mpnet"})
