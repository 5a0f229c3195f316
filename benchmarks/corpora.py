"""The measuring corpora in the classifier's terms, read as the app reads an index."""

import csv
import gzip
import json
from pathlib import Path

from classifier.corpus import Topic, Unit

SHARED = Path(__file__).parents[2] / "shared"
# Each corpus, and what it files.
CORPORA = {"constitutions": "article", "dutch-acts": "code", "swiss-italian": "code", "eu-acts": "code"}


def read_units(file: Path) -> list[Unit]:
    units = []
    with gzip.open(file, "rt", encoding="utf-8") as lines:
        for code in map(json.loads, lines):
            common = {"code": code["id"], "code_title": code["title"], "language": code["language"]}
            provisions = code["provisions"]
            if code.get("topics"):
                text = "\n".join(line for p in provisions for line in (p["heading"], p["text"]) if line)
                paths = dict.fromkeys(tuple(p["path"][: at + 1]) for p in provisions for at in range(len(p["path"])))
                chapters = tuple(path[-1] for path in paths)
                units.append(
                    Unit(text=text, chapters=chapters, whole_code=True, topics=frozenset(code["topics"]), **common)
                )
                continue
            for p in provisions:
                topics = frozenset(p["topics"]) if p.get("topics") else None
                units.append(
                    Unit(text=p["text"], heading=p["heading"] or "", chapters=tuple(p["path"]), topics=topics, **common)
                )
    return units


def read_topics(folder: Path, units: list[Unit]) -> list[Topic]:
    """Only leaves can be filed in, unless the units are filed higher up too."""
    with (folder / "topics.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    parents = {row["parent"] for row in rows}
    anywhere = any(not parents.isdisjoint(unit.topics or ()) for unit in units)
    return [
        Topic(r["id"], r["parent"] or None, r["label"], r["description"], fileable=anywhere or r["id"] not in parents)
        for r in rows
    ]
