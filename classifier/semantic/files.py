"""A model's files, in a folder or from the Hugging Face Hub. Light to import: no NumPy here."""

import json
from collections.abc import Collection
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from classifier.corpus import CannotEmbed
from classifier.messages import gettext

DEFAULT_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Its model.safetensors and tokenizer.json.
DEFAULT_MODEL_MEGABYTES = 480
LIBRARIES = ("huggingface_hub", "onnx", "onnxruntime", "safetensors", "tokenizers")
ALREADY_QUANTISED = "onnx/model_quantized.onnx"
SAFETENSORS = "model.safetensors"
# In the order of preference.
WEIGHTS = (ALREADY_QUANTISED, SAFETENSORS, "onnx/model.onnx", "model.onnx")
# All that is needed beside the weights, as patterns of file names.
SETTINGS = ("tokenizer.json", "modules.json", "*config*.json", f"*_Dense/{SAFETENSORS}")


def libraries_installed() -> bool:
    return all(map(find_spec, LIBRARIES))


def read_settings(file: Path) -> Any:
    return json.loads(file.read_bytes()) if file.exists() else {}


def local_folder(name: str) -> Path | None:
    """Where the model is, if it needs no download."""
    from huggingface_hub import try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    try:
        cached = try_to_load_from_cache(name, "tokenizer.json")
    except ValueError:
        return None
    return Path(cached).parent if isinstance(cached, str) and weights_in(Path(cached).parent) else None


def weights_in(folder: Path) -> Path | None:
    usable = _usable([name for name in WEIGHTS if (folder / name).exists()], folder)
    return folder / usable[0] if usable and (folder / "tokenizer.json").exists() else None


def download(name: str) -> Path:
    """The weights come last, so a folder that has them is whole."""
    from huggingface_hub import list_repo_files, snapshot_download

    try:
        offered = list_repo_files(name)
        folder = Path(snapshot_download(name, allow_patterns=list(SETTINGS)))
        for weights in _usable(offered, folder)[:1]:
            folder = Path(snapshot_download(name, allow_patterns=[*SETTINGS, weights, f"{weights}_data"]))
    # Network errors come in the classes of whichever HTTP library this version of the Hub's client uses.
    except Exception as fault:
        if name == DEFAULT_MODEL:
            raise CannotEmbed(
                gettext("The language model could not be downloaded. Check this server's internet connection.")
            ) from fault
        raise CannotEmbed(
            gettext(
                '"{name}" is not a folder, and could not be downloaded from the Hugging Face Hub. Check the name and '
                "the connection, or download the model elsewhere and give its folder.",
                name=name,
            )
        ) from fault
    return folder


def _usable(offered: Collection[str], folder: Path) -> list[str]:
    """Safetensors hold no graph, and BERT's is the only one that can be built here."""
    config = read_settings(folder / "config.json")
    design = config.get("model_type"), config.get("hidden_act"), config.get("position_embedding_type", "absolute")
    is_bert = design == ("bert", "gelu", "absolute")
    return [name for name in WEIGHTS if name in offered and (is_bert or name != SAFETENSORS)]
