import random
from dataclasses import replace

import numpy as np
import pytest

from classifier.corpus import CannotEmbed, Unit
from classifier.model import train
from classifier.semantic import files
from classifier.semantic.embedder import Embedder
from classifier.semantic.files import DEFAULT_MODEL
from classifier.semantic.texts import topic_text, unit_text
from tests.classifier.tiny_model import WIDTH, write_tiny_model

pytest.importorskip("onnxruntime", reason="ONNX Runtime has no wheels for this machine")

ONNX = "Xenova/all-MiniLM-L6-v2"


def load(name, store):
    try:
        return Embedder.load(name, store)
    except CannotEmbed as reason:
        if "cannot be read" in str(reason):
            raise
        pytest.skip(str(reason))


@pytest.fixture(scope="module")
def onnx(tmp_path_factory):
    return load(ONNX, tmp_path_factory.mktemp("graphs"))


def vectors(model, *texts):
    return np.array([np.frombuffer(one, np.float16) for one in model.embed(texts)], float)


def test_safetensors_give_what_the_same_model_gives_in_onnx(onnx, tmp_path):
    ours = load("sentence-transformers/all-MiniLM-L6-v2", tmp_path)
    texts = ["No person shall discharge sewage into a river.", "The court may impose a fine.", "", "word " * 1000]
    assert (vectors(onnx, *texts) * vectors(ours, *texts)).sum(axis=1).min() > 0.95


def test_the_default_model_matches_across_languages(tmp_path):
    texts = "The river is polluted.", "Il fiume è inquinato.", "Il giudice è nominato."
    english, same, other = vectors(load(DEFAULT_MODEL, tmp_path), *texts)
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


@pytest.fixture
def tiny(tmp_path):
    """Loads a small random BERT, with these files beside it."""

    def load_with(settings=None):
        write_tiny_model(tmp_path / "model", settings or {})
        return Embedder.load(str(tmp_path / "model"), tmp_path / "graphs")

    return load_with


def modules(*kinds):
    return [
        {"path": f"{at}_{kind}", "type": f"sentence_transformers.models.{kind}"} for at, kind in enumerate(kinds, 1)
    ]


def test_the_graph_is_built_once(tiny, tmp_path):
    first = tiny().embed(["river waste"])
    (graph,) = (tmp_path / "graphs").glob("*.onnx")
    built = graph.stat().st_mtime_ns
    assert Embedder.load(str(tmp_path / "model"), tmp_path / "graphs").embed(["river waste"]) == first
    assert [file.stat().st_mtime_ns for file in (tmp_path / "graphs").glob("*.onnx")] == [built]


def test_reads_beyond_the_models_own_length(tiny):
    model = tiny({"sentence_bert_config.json": {"max_seq_length": 128}})
    opening = "river " * 126
    first, second, both = vectors(model, opening, "court " * 126, opening + "court " * 126)
    assert both @ first < 0.99
    assert both @ (first + second) / np.linalg.norm(first + second) > 0.999


def test_a_whole_codes_title_counts_as_much_as_its_opening(tiny):
    code = Unit("a", "river " * 100, code_title="court", whole_code=True)
    whole, title, opening = vectors(tiny(), unit_text(code), "court", code.text)
    assert whole @ title == pytest.approx(whole @ opening, abs=0.01)


def test_prefixes_go_before_queries_and_texts(tiny):
    plain = tiny().embed(["court river", "fine river"])
    model = tiny({"config_sentence_transformers.json": {"prompts": {"query": "court ", "document": "fine "}}})
    assert [model.embed_query("river"), *model.embed(["river"])] == plain


def test_pooling_and_dense_layers_follow_the_models_settings(tiny, tmp_path):
    from safetensors.numpy import save_file

    (mean,) = vectors(tiny(), "river waste")
    (first,) = vectors(tiny({"1_Pooling/config.json": {"pooling_mode_cls_token": True}}), "river waste")
    assert mean @ first < 0.99
    (tmp_path / "model/2_Dense").mkdir()
    save_file({"linear.weight": -np.eye(4, WIDTH, dtype=np.float32)}, tmp_path / "model/2_Dense/model.safetensors")
    dense = {"activation_function": "torch.nn.modules.linear.Identity"}
    model = tiny({"modules.json": modules("Pooling", "Dense", "Normalize"), "2_Dense/config.json": dense})
    assert vectors(model, "river waste")[0] == pytest.approx(-first[:4] / np.linalg.norm(first[:4]), abs=0.01)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"modules.json": modules("Pooling", "LSTM")}, "LSTM"),
        ({"1_Pooling/config.json": {"pooling_mode_lasttoken": True}}, "pooling_mode"),
        ({"1_Pooling/config.json": {"pooling_mode": "weightedmean"}}, "weightedmean"),
        ({"modules.json": modules("Pooling", "Dense")}, "pytorch_model.bin"),
        ({"config.json": {"model_type": "mpnet"}}, "onnx/model.onnx"),
        ({"tokenizer.json": {}}, "cannot be read"),
    ],
)
def test_a_model_that_cannot_be_run_as_meant_is_refused(tiny, settings, reason):
    with pytest.raises(CannotEmbed, match=reason):
        tiny(settings)


def test_says_when_the_libraries_are_missing(monkeypatch, tmp_path):
    monkeypatch.setattr(files, "LIBRARIES", ("a_library_that_is_not_installed",))
    with pytest.raises(CannotEmbed, match="not available for this kind of computer"):
        Embedder.load(DEFAULT_MODEL, tmp_path)


def test_says_what_is_wrong_with_a_folder(tmp_path):
    with pytest.raises(CannotEmbed, match="is not a folder"):
        Embedder.load(str(tmp_path / "missing"), tmp_path)
    with pytest.raises(CannotEmbed, match=r"needs tokenizer\.json"):
        Embedder.load(str(tmp_path), tmp_path)
