"""Shortlists for a new index: from bare labels, after 100 decisions, across languages and under a large thesaurus.

python -m benchmarks.first_hour [MEASURE ...] [--data FOLDER] [--vectors FOLDER]

It prints one JSON line for each figure. Embedding the corpora takes some minutes, so --vectors keeps the result.
"""

import json
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.corpora import SHARED, read_topics, read_units
from benchmarks.generated import Library
from benchmarks.shortlists.peers import timed
from benchmarks.site import INDEX
from classifier.corpus import Topic, Unit
from classifier.model import train
from classifier.semantic.embedder import Embedder
from classifier.semantic.files import DEFAULT_MODEL
from classifier.semantic.texts import topic_text, unit_text
from classifier.simulation import Replay, from_empty
from tests.installation import Installation

Rows = Iterator[dict[str, Any]]
TIMED_ARTICLES = 1000
THESAURUS_TOPICS, THESAURUS_DECISIONS, THESAURUS_ARTICLES = 20_000, 500, 2_000


@dataclass
class Corpora:
    data: Path
    vectors: Path

    @cached_property
    def embedder(self) -> Embedder:
        return Embedder.load(DEFAULT_MODEL, self.vectors / "graphs")

    def units(self, corpus: str, part: str, semantic: bool) -> list[Unit]:
        units = read_units(self.data / "corpora" / corpus / f"{part}.jsonl.gz")
        return self._embedded(units, unit_text, f"{corpus}.{part}") if semantic else units

    def topics(self, corpus: str, units: list[Unit], semantic: bool, bare: bool = False) -> list[Topic]:
        topics = read_topics(self.data / "corpora" / corpus, units)
        if bare:
            topics = [replace(topic, description="") for topic in topics]
        name = f"{corpus}.{'labels' if bare else 'topics'}"
        return self._embedded(topics, topic_text, name) if semantic else topics

    def _embedded(self, items: list, text_of: Callable[[Any], str], name: str) -> list:
        file = self.vectors / f"{name}.npy"
        if not file.exists():
            np.save(file, [np.frombuffer(one, np.float16) for one in self.embedder.embed(list(map(text_of, items)))])
        return [replace(item, embedding=row.tobytes()) for item, row in zip(items, np.load(file), strict=True)]


def bare_labels(corpora: Corpora) -> Rows:
    """The constitutions with no scope notes and no decisions. Target: hit@3 .60 on words, .69 with embeddings."""
    for semantic in (False, True):
        known, test = (corpora.units("constitutions", part, semantic) for part in ("train", "test"))
        topics = corpora.topics("constitutions", known, semantic, bare=True)
        yield {"semantic": semantic, **_scored(_undecided(known), test, topics)}


def first_decisions(corpora: Corpora) -> Rows:
    """The constitutions after 100 decisions in the desk's own order, with embeddings. Target: hit@3 .84."""
    known, test = (corpora.units("constitutions", part, semantic=True) for part in ("train", "test"))
    units, topics = known + test, corpora.topics("constitutions", known, semantic=True)
    askable = {row for row, unit in enumerate(known) if unit.topics}
    scored = {row for row, unit in enumerate(test, len(known)) if unit.topics}
    replay = Replay.hiding(askable | scored, units, topics).begin("informative", askable)
    for point in from_empty(replay, scored, (0, 100)):
        yield {"decisions": point.decisions, "hit@1": point.hit1, "hit@3": point.hit3}


def across_languages(corpora: Corpora) -> Rows:
    """Taught on Swiss acts in Italian, with embeddings. Target: hit@3 .85 in German and in French."""
    known = corpora.units("swiss-italian", "train", semantic=True)
    topics = corpora.topics("swiss-italian", known, semantic=True)
    for part in ("test.de", "test.fr"):
        yield {"part": part, **_scored(known, corpora.units("swiss-italian", part, semantic=True), topics)}


def embedding_speed(corpora: Corpora) -> Rows:
    """An even sample of the constitutions' articles. Target: 80 a CPU second."""
    units = corpora.units("constitutions", "train", semantic=False)
    texts = [unit_text(unit) for unit in units[:: len(units) // TIMED_ARTICLES]]
    embedder, start = corpora.embedder, time.process_time()
    embedder.embed(texts)
    yield {"texts_a_cpu_second": len(texts) / (time.process_time() - start)}


def thesaurus(corpora: Corpora) -> Rows:
    """`train` with 500 decisions under 20,000 generated topics. Target: within 1.5 GB."""
    library = Library(topics=THESAURUS_TOPICS)
    codes = library.codes(THESAURUS_ARTICLES, decided=THESAURUS_DECISIONS / THESAURUS_ARTICLES, size=100)
    with tempfile.TemporaryDirectory() as scratch, Installation(Path(scratch) / "data") as site:
        tree_file, codes_file = Path(scratch) / "topics.csv", Path(scratch) / "codes.jsonl"
        tree_file.write_text(library.topics_csv())
        codes_file.write_text("\n".join(map(json.dumps, codes)))
        site.run("import_topics", tree_file, "--index", INDEX)
        site.run("import_codes", codes_file, "--index", INDEX)
        yield timed(site, "train", "--index", INDEX)


def _undecided(units: Sequence[Unit]) -> list[Unit]:
    return [replace(unit, topics=None) for unit in units]


def _scored(known: list[Unit], test: list[Unit], topics: list[Topic]) -> dict[str, float]:
    shortlists = train(known + _undecided(test), topics, wanted=range(len(known), len(known) + len(test))).shortlists
    cases = [(unit.topics, shortlists[row].suggestions) for row, unit in enumerate(test, len(known)) if unit.topics]
    figures = {
        f"hit@{depth}": np.mean([any(one.topic in right for one in found[:depth]) for right, found in cases])
        for depth in (1, 3)
    }
    ticks = [one.topic in right for right, found in cases for one in found if one.ticked]
    return figures | {"ticks_a_unit": len(ticks) / len(cases), "ticks_right": sum(ticks) / max(len(ticks), 1)}


MEASURES = {
    "labels": bare_labels,
    "decisions": first_decisions,
    "languages": across_languages,
    "embedding": embedding_speed,
    "thesaurus": thesaurus,
}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.first_hour", description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    parser.add_argument("--data", type=Path, default=SHARED, help="default: ../shared")
    parser.add_argument("--vectors", type=Path, help="a folder in which to keep embeddings between runs")
    given = parser.parse_args()
    if unknown := set(given.measures) - set(MEASURES):
        parser.error(f"there is no measure {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as scratch:
        corpora = Corpora(given.data, given.vectors or Path(scratch))
        for name in given.measures or MEASURES:
            for row in MEASURES[name](corpora):
                rounded = json.loads(json.dumps(row), parse_float=lambda number: round(float(number), 3))
                print(json.dumps({"measure": name} | rounded), flush=True)


if __name__ == "__main__":
    main()
