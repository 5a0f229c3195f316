"""A BERT encoder in NumPy, for models published without ONNX. It spares users the gigabytes of PyTorch."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import softmax

from classifier.corpus import CannotEmbed
from classifier.matrices import Scores
from classifier.messages import gettext


@dataclass(frozen=True)
class Bert:
    config: dict[str, Any]
    weights: dict[str, Scores]

    @classmethod
    def load(cls, file: Path, config: dict[str, Any]) -> "Bert":
        from safetensors.numpy import load_file

        design = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
        if design != ("bert", "gelu", "absolute"):
            raise CannotEmbed(
                gettext(
                    'A model of type "{type}" can be used only in ONNX form. '
                    "Choose one that has an onnx/model.onnx file, or a BERT model.",
                    type=design[0],
                )
            )
        weights = load_file(file).items()
        return cls(config, {name.removeprefix("bert."): np.asarray(array, np.float32) for name, array in weights})

    def __call__(self, tokens: np.ndarray) -> Scores:
        """A row for each token of one text."""
        states = (
            self.weights["embeddings.word_embeddings.weight"][tokens]
            + self.weights["embeddings.position_embeddings.weight"][: len(tokens)]
            + self.weights["embeddings.token_type_embeddings.weight"][0]
        )
        states = self._normalise("embeddings", states)
        for number in range(self.config["num_hidden_layers"]):
            layer = f"encoder.layer.{number}"
            states = self._add(f"{layer}.attention.output", self._attend(f"{layer}.attention.self", states), states)
            states = self._add(f"{layer}.output", _gelu(self._linear(f"{layer}.intermediate.dense", states)), states)
        return states

    def _attend(self, name: str, states: Scores) -> Scores:
        by_head = len(states), self.config["num_attention_heads"], -1
        query, key, value = (
            self._linear(f"{name}.{part}", states).reshape(by_head).swapaxes(0, 1) for part in ("query", "key", "value")
        )
        attention = softmax(query @ key.mT / query.shape[-1] ** 0.5, axis=-1)
        return (attention @ value).swapaxes(0, 1).reshape(states.shape)

    def _add(self, name: str, change: Scores, states: Scores) -> Scores:
        return self._normalise(name, states + self._linear(f"{name}.dense", change))

    def _linear(self, name: str, states: Scores) -> Scores:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normalise(self, name: str, states: Scores) -> Scores:
        deviation = np.sqrt(states.var(axis=1, keepdims=True) + self.config["layer_norm_eps"])
        standard = (states - states.mean(axis=1, keepdims=True)) / deviation
        return standard * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def _gelu(values: Scores) -> Scores:
    """The usual tanh form. It is within 0.001 of the exact one, whose error function would double the time."""
    return 0.5 * values * (1 + np.tanh(0.7978846 * values * (1 + 0.044715 * values * values)))
