"""From a vector for each token to one for the text, as a Sentence Transformers model's own settings prescribe."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from classifier.corpus import CannotEmbed
from classifier.matrices import Scores
from classifier.messages import gettext
from classifier.semantic.files import SAFETENSORS, read_settings

Step = Callable[[Scores], Scores]

# In the order in which Sentence Transformers joins them, where a model asks for several.
POOLINGS: dict[str, Step] = {
    "cls": lambda states: states[0],
    "max": lambda states: states.max(axis=0),
    "mean": lambda states: states.mean(axis=0),
}
ACTIVATIONS: dict[str, Step] = {"Identity": lambda vector: vector, "Tanh": np.tanh}


@dataclass(frozen=True)
class Pooling:
    modes: list[Step]
    # Dense layers and normalisations, in their order.
    later_steps: list[Step]

    @classmethod
    def read(cls, folder: Path) -> "Pooling":
        """A model without such settings is pooled by the mean, as Sentence Transformers does."""
        pooling_folder, later_steps = folder / "1_Pooling", []
        for module in read_settings(folder / "modules.json"):
            match _class_name(module["type"]):
                case "Transformer":
                    pass
                case "Pooling":
                    pooling_folder = folder / module["path"]
                case "Dense":
                    later_steps.append(_dense_layer(folder / module["path"]))
                case "Normalize":
                    later_steps.append(normalised)
                case other:
                    raise _unsupported(other)
        return cls(_modes(read_settings(pooling_folder / "config.json")), later_steps)

    def __call__(self, states: Scores) -> Scores:
        vector = np.concatenate([mode(states) for mode in self.modes])
        for step in self.later_steps:
            vector = step(vector)
        return vector


def normalised(vector: Scores) -> Scores:
    return vector / np.linalg.norm(vector).clip(1e-9)


def _modes(settings: dict) -> list[Step]:
    """Older models have a flag for each mode, such as `pooling_mode_cls_token`; newer ones name theirs."""
    if not settings.get("include_prompt", True):
        raise _unsupported("include_prompt: false")
    flags = [name for name, is_on in settings.items() if name.startswith("pooling_mode_") and is_on]
    flagged = sorted(flag.removeprefix("pooling_mode_").split("_token")[0] for flag in flags)
    named = settings.get("pooling_mode") or flagged or "mean"
    modes = [named] if isinstance(named, str) else named
    if unknown := [mode for mode in modes if mode not in POOLINGS]:
        raise _unsupported(f"pooling_mode: {unknown[0]}")
    return [POOLINGS[mode] for mode in modes]


def _dense_layer(folder: Path) -> Step:
    from safetensors.numpy import load_file

    activation = _class_name(read_settings(folder / "config.json").get("activation_function", "Tanh"))
    if activation not in ACTIVATIONS:
        raise _unsupported(activation)
    if not (folder / SAFETENSORS).exists():
        raise _unsupported(f"{folder.name}/pytorch_model.bin")
    weights = load_file(folder / SAFETENSORS)
    return lambda vector: ACTIVATIONS[activation](weights["linear.weight"] @ vector + weights.get("linear.bias", 0))


def _class_name(dotted: str) -> str:
    return dotted.rpartition(".")[2]


def _unsupported(part: str) -> CannotEmbed:
    message = gettext('The model needs "{part}", which this program cannot run. Choose another model.', part=part)
    return CannotEmbed(message)
