"""The blend from 70 decisions to 50,000, without the app around it."""

import csv
import io
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

from benchmarks.corpora import read_topics, read_units
from benchmarks.generated import Library
from benchmarks.shortlists.papers import Rows
from classifier.corpus import Topic, Unit
from classifier.examples import truth_of
from classifier.matrices import best_columns, pick
from classifier.model import Model, train

CODE = 200
DECIDED = 50_000
ASKED = 5_000


def members(data: Path) -> Rows:
    """The blend beside the best of its own scorers. Target: not worse, from 70 decisions to 50,000."""
    folder = data / "corpora" / "constitutions"
    units, asked = read_units(folder / "train.jsonl.gz"), read_units(folder / "test.jsonl.gz")
    topics, decided = read_topics(folder, units), [row for row, unit in enumerate(units) if unit.topics]
    for count in (70, 500, len(decided)):
        kept = set(Random(0).sample(decided, count))
        known = [unit if row in kept else replace(unit, topics=None) for row, unit in enumerate(units)]
        yield {"decided": count, **_beside_members(train(known, topics, wanted=()).model, asked)}
    units, topics = _generated()
    yield {"decided": DECIDED, **_beside_members(train(units[:DECIDED], topics).model, units[DECIDED:])}


def large() -> Rows:
    """A trained model of 50,000 decisions at work. Target: 1,000 articles a second."""
    units, topics = _generated()
    file = io.BytesIO()
    train(units[:DECIDED], topics).model.save(file)
    megabytes = file.tell() // 2**20
    file.seek(0)
    model, new, recent = Model.load(file), units[DECIDED:], units[DECIDED : DECIDED + CODE // 10]
    rest = [replace(unit, topics=None) for unit in new[len(recent) : CODE]]
    yield {
        "model_mb": megabytes,
        "articles_a_second": len(new) / _seconds(lambda: model.shortlist(new)),
        "one_text_s": _seconds(lambda: model.shortlist(new[:1])),
        "refresh_s": _seconds(lambda: model.refresh(recent + rest, recent)),
    }


def _beside_members(model: Model, asked: Sequence[Unit]) -> dict[str, Any]:
    scored = np.flatnonzero([bool(unit.topics) for unit in asked])
    batch, scorers = model.vocabulary.read(asked).take(scored), model.ranker.scorers
    right = truth_of(batch.units, model.topics).toarray()
    tables = {
        f"{view} {name}": table
        for view in scorers.views
        for name, table in scorers.views[view].score(batch).scores.items()
    }
    hits = {
        name: pick(right, best_columns(table, 3)) for name, table in (tables | scorers.keywords.scores(batch)).items()
    }
    shortlists = model.shortlist(asked)
    ours = np.array([[one.topic in asked[row].topics for one in shortlists[row].suggestions[:3]] for row in scored])
    figures = {}
    for k in (1, 3):
        rate, name = max((found[:, :k].max(axis=1).mean(), name) for name, found in hits.items())
        figures[f"hit@{k}"] = {"blend": ours[:, :k].max(axis=1).mean(), name: float(rate)}
    return figures


def _generated() -> tuple[list[Unit], list[Topic]]:
    library = Library(topics=2_000)
    units = [
        Unit(code["id"], p["text"], p["heading"], tuple(p["path"]), code["title"], "en", topics=frozenset(p["topics"]))
        for code in library.codes(DECIDED + ASKED, decided=1, size=CODE)
        for p in code["provisions"]
    ]
    topics = [
        Topic(row["id"], row["parent"] or None, row["label"], row["description"], fileable=row["id"] in library.leaves)
        for row in csv.DictReader(io.StringIO(library.topics_csv()))
    ]
    return units, topics


def _seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start
