"""Small trees to start from. Each is a YAML file here, written by a language model in the interface's languages."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

STARTERS = ("general-provisions", "areas-of-law")
LANGUAGES = ("en", "nl", "it")
# Becomes the scope note of each top topic, which no suggestion depends on, so that the mark stays with the tree.
_MARK = {
    "en": "The names and scope notes in this branch are model-written. No lawyer has checked them.",
    "nl": "De namen en toelichtingen in deze tak zijn door een taalmodel geschreven. Geen jurist heeft ze nagekeken.",
    "it": "Nomi e note di questo ramo sono scritti da un modello linguistico. Nessun giurista li ha rivisti.",
}


@dataclass(frozen=True)
class Starter:
    name: str
    language: str
    title: str
    # As `export topics` writes them.
    topics: list[dict[str, Any]]


@cache
def starter(name: str, language: str) -> Starter:
    tree = yaml.safe_load((files(__name__) / f"{name}.yaml").read_text("utf-8"))
    topics: list[dict[str, Any]] = []
    for parent, branch in tree["branches"].items():
        topics.append({"id": parent, "parent": None, "label": branch[language], "description": _MARK[language]})
        for key, leaf in branch["topics"].items():
            label, _colon, note = leaf[language].partition(" | ")
            topics.append({"id": key, "parent": parent, "label": label, "description": note})
    return Starter(name, language, tree["title"][language], topics)
