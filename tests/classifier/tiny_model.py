"""A BERT with random weights and five words, laid out as Sentence Transformers publishes its models."""

import json

import numpy as np

WIDTH = 16
TOKENS = ["[UNK]", "[CLS]", "[SEP]", "river", "waste", "court", "fine", "forest"]
CONFIG = {
    "model_type": "bert",
    "hidden_act": "gelu",
    "hidden_size": WIDTH,
    "num_hidden_layers": 1,
    "num_attention_heads": 2,
    "layer_norm_eps": 1e-12,
}
TOKENIZER = {
    "version": "1.0",
    "added_tokens": [],
    "pre_tokenizer": {"type": "Whitespace"},
    "post_processor": {"type": "BertProcessing", "cls": ["[CLS]", 1], "sep": ["[SEP]", 2]},
    "model": {"type": "WordLevel", "vocab": {token: at for at, token in enumerate(TOKENS)}, "unk_token": "[UNK]"},
}
LAYER = "encoder.layer.0"


def write_tiny_model(folder, settings):
    """`settings` has the content of further JSON files, by name."""
    from safetensors.numpy import save_file

    for name, content in ({"config.json": CONFIG, "tokenizer.json": TOKENIZER} | settings).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(json.dumps(content))
    random = np.random.default_rng(0)
    rows = {"word": len(TOKENS), "position": 256, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": random.normal(size=(rows[name], WIDTH)) for name in rows}
    attention = [f"attention.self.{part}" for part in ("query", "key", "value")]
    for name in (*attention, "attention.output.dense", "intermediate.dense", "output.dense"):
        weights[f"{LAYER}.{name}.weight"] = random.normal(0, 0.1, (WIDTH, WIDTH))
        weights[f"{LAYER}.{name}.bias"] = np.zeros(WIDTH)
    for name in ("embeddings", f"{LAYER}.attention.output", f"{LAYER}.output"):
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    save_file({name: array.astype(np.float32) for name, array in weights.items()}, folder / "model.safetensors")
