"""Texts to embeddings, with a model from the Hugging Face Hub or a folder. No code of the model's is ever run."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from classifier.corpus import CannotEmbed
from classifier.matrices import Scores, one_blas_thread
from classifier.messages import gettext
from classifier.semantic.bert import Bert
from classifier.semantic.texts import DEFAULT_MODEL

LIBRARIES = ("huggingface_hub", "onnxruntime", "safetensors", "tokenizers")
# Fastest first.
WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx", "model.safetensors")
SETTINGS = ("tokenizer.json", "config.json", "sentence_bert_config.json", "1_Pooling/config.json")
MOST_TOKENS = 256


@dataclass(frozen=True)
class Embedder:
    tokenizer: Any
    # From one text's token numbers to a row for each token.
    encoder: Callable[[np.ndarray], Scores]
    first_token_only: bool

    @classmethod
    def load(cls, name: str = DEFAULT_MODEL) -> "Embedder":
        """`name` is a folder or a model on the Hub, which is downloaded once."""
        if not all(map(find_spec, LIBRARIES)):
            raise CannotEmbed(
                gettext(
                    "Ranking by meaning needs an optional part of the program. "
                    'Install it with: pip install "legalindex[semantic]"'
                )
            )
        folder = Path(name).expanduser() if Path(name).expanduser().is_dir() else _download(name)
        weights = _weights_in(folder)
        if not weights:
            raise CannotEmbed(
                gettext(
                    '"{name}" is not a sentence embedding model. It needs tokenizer.json and one of: {files}.',
                    name=name,
                    files=", ".join(WEIGHTS),
                )
            )
        try:
            embedder = cls._open(folder, weights)
            embedder.embed(["Trial"])
        except CannotEmbed:
            raise
        # The three libraries' errors share no narrower class.
        except Exception as fault:
            raise CannotEmbed(
                gettext('The model "{name}" cannot be read. Download it again, or choose another.', name=name)
            ) from fault
        return embedder

    @classmethod
    def _open(cls, folder: Path, weights: Path) -> "Embedder":
        from tokenizers import Tokenizer, Truncation

        config, limits, pooling = (_settings(folder / name) for name in SETTINGS[1:])
        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = None
        tokenizer.truncation = Truncation(max_length=min(limits.get("max_seq_length") or MOST_TOKENS, MOST_TOKENS))
        encoder = _onnx(weights) if weights.suffix == ".onnx" else Bert.load(weights, config)
        return cls(tokenizer.compile(), encoder, pooling.get("pooling_mode_cls_token", False))

    @one_blas_thread()
    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """Vectors of length one, as float16. Texts go one by one, so that none depends on the others in its batch."""
        embeddings = []
        for text in texts:
            states = self.encoder(np.array(self.tokenizer.encode(text).ids, np.int64))
            vector = states[0] if self.first_token_only else states.mean(axis=0)
            embeddings.append((vector / np.linalg.norm(vector)).astype(np.float16).tobytes())
        return embeddings


def _settings(file: Path) -> dict[str, Any]:
    return json.loads(file.read_bytes()) if file.exists() else {}


def _weights_in(folder: Path) -> Path | None:
    found = (folder / name for name in WEIGHTS if (folder / name).exists() and (folder / "tokenizer.json").exists())
    return next(found, None)


def _download(name: str) -> Path:
    from huggingface_hub import list_repo_files, snapshot_download, try_to_load_from_cache

    try:
        # A model that is already here is used as it is, so that new embeddings match the cached ones.
        cached = try_to_load_from_cache(name, "tokenizer.json")
        if isinstance(cached, str) and _weights_in(Path(cached).parent):
            return Path(cached).parent
        offered = list_repo_files(name)
        weights = [file for file in WEIGHTS if file in offered][:1]
        return Path(snapshot_download(name, allow_patterns=[*SETTINGS, *weights, *(f"{one}_data" for one in weights)]))
    # Network errors come in the classes of whichever HTTP library this version of the Hub's client uses.
    except Exception as fault:
        raise CannotEmbed(
            gettext(
                '"{name}" is not a folder, and could not be downloaded from the Hugging Face Hub. Check the name and '
                "the connection, or download the model elsewhere and give its folder.",
                name=name,
            )
        ) from fault


def _onnx(file: Path) -> Callable[[np.ndarray], Scores]:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    # Embedding is background work, and shares its cores with the web server.
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(file, options, providers=["CPUExecutionProvider"])
    names = [given.name for given in session.get_inputs()]

    def encode(tokens: np.ndarray) -> Scores:
        inputs = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        return session.run(None, {name: inputs[name][None] for name in names})[0][0]

    return encode
