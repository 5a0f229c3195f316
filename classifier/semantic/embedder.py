"""Texts to embeddings, with a model from the Hugging Face Hub or a folder. No code of the model's is ever run."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from classifier.corpus import CannotEmbed
from classifier.matrices import Scores, one_blas_thread
from classifier.messages import gettext
from classifier.semantic import files
from classifier.semantic.graph import quantised_graph
from classifier.semantic.pooling import Pooling, normalised
from classifier.semantic.texts import PART_BREAK

# A text is read up to here, in passages as long as those that the model was trained on.
MAX_TOKENS = 256
# E5 models need these prefixes, but say so only in their README.
E5_NAME = re.compile(r"\be5\b", re.IGNORECASE)
E5_PROMPTS = {"query": "query: ", "passage": "passage: "}


class Embedder:
    """Its vectors have length one, and come as the bytes of float16. Threads can share it."""

    @classmethod
    def load(cls, name: str, store: Path) -> "Embedder":
        """`name` is a folder, or a model on the Hub, which is downloaded once. Its 8-bit form is kept in `store`."""
        if not files.libraries_installed():
            raise CannotEmbed(
                gettext("Comparing meaning needs ONNX Runtime, which is not available for this kind of computer.")
            )
        # A model that is already here is used as it is, so that new embeddings match the cached ones.
        folder = files.local_folder(name) or files.download(name)
        try:
            if weights := files.weights_in(folder):
                embedder = cls(name, folder, weights, store)
                embedder.embed(["Trial"])
                return embedder
        except CannotEmbed:
            raise
        # The libraries' errors share no narrower class.
        except Exception as fault:
            raise CannotEmbed(
                gettext('The model "{name}" cannot be read. Download it again, or choose another.', name=name)
            ) from fault
        raise CannotEmbed(
            gettext(
                '"{name}" is not a sentence embedding model that can be used here. It needs tokenizer.json, and '
                "either onnx/model.onnx or, for a BERT model, model.safetensors.",
                name=name,
            )
        )

    def __init__(self, name: str, folder: Path, weights: Path, store: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        config = files.read_settings(folder / "config.json")
        reading = files.read_settings(folder / "sentence_bert_config.json")
        self._pooling = Pooling.read(folder)
        self._lower_case = reading.get("do_lower_case", False)
        self._passage_length = min(reading.get("max_seq_length") or MAX_TOKENS, MAX_TOKENS)
        self._query_prefix, self._text_prefix = _prefixes(f"{Path(name).name} {config.get('_name_or_path')}", folder)

        tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        self._tokenizer = tokenizer.compile()
        self._first_token, self._last_token = self._tokenizer.encode("").ids

        options = onnxruntime.SessionOptions()
        # Embedding is background work, and shares its cores with the web server.
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            quantised_graph(weights, config, store),
            options,
            providers=["CPUExecutionProvider"],
            # The fused operator is several times slower than the two that it replaces.
            disabled_optimizers=["SkipLayerNormFusion"],
        )

    def embed(self, texts: Sequence[str]) -> list[bytes]:
        """Texts go one by one, so that none depends on the others in its batch."""
        with one_blas_thread():
            return [_as_bytes(self._mean_of_parts(text)) for text in texts]

    def embed_query(self, query: str) -> bytes:
        """For a search among the vectors of `embed`."""
        return _as_bytes(self._vector(self._query_prefix, query))

    def _mean_of_parts(self, text: str) -> Scores:
        return normalised(np.sum([self._vector(self._text_prefix, part) for part in text.split(PART_BREAK)], axis=0))

    def _vector(self, prefix: str, text: str) -> Scores:
        """The mean of the text's passages, each weighted by its length."""
        opening, closing = [self._first_token, *self._tokens(prefix.rstrip())], [self._last_token]
        room = self._passage_length - len(opening) - len(closing)
        tokens = self._tokens(text)[: room * (MAX_TOKENS // self._passage_length)]
        passages = [tokens[start : start + room] for start in range(0, len(tokens), room)] or [[]]
        vectors = [self._pooling(self._encode(opening + passage + closing)) for passage in passages]
        return normalised(np.average(vectors, axis=0, weights=[len(passage) or 1 for passage in passages]))

    def _tokens(self, text: str) -> list[int]:
        return self._tokenizer.encode(text.lower() if self._lower_case else text, add_special_tokens=False).ids

    def _encode(self, tokens: list[int]) -> Scores:
        """A row for each token."""
        inputs = {
            "input_ids": tokens,
            "position_ids": range(len(tokens)),
            "attention_mask": [1] * len(tokens),
            "token_type_ids": [0] * len(tokens),
        }
        wanted = {given.name: np.array([inputs[given.name]], np.int64) for given in self._session.get_inputs()}
        return self._session.run(None, wanted)[0][0]


def _prefixes(names: str, folder: Path) -> tuple[str, str]:
    """What the model expects before a query, and before any other text."""
    settings = files.read_settings(folder / "config_sentence_transformers.json")
    prompts = {name: prompt for name, prompt in (settings.get("prompts") or {}).items() if prompt}
    if not prompts and E5_NAME.search(names):
        prompts = E5_PROMPTS
    default = prompts.get(settings.get("default_prompt_name"), "")
    return prompts.get("query", default), prompts.get("document") or prompts.get("passage", default)


def _as_bytes(vector: Scores) -> bytes:
    return vector.astype(np.float16).tobytes()
