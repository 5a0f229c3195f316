"""The papers' methods, without the app around them."""

import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.corpora import CORPORA, read_topics, read_units
from classifier.choices import COMPRESSORS, METHODS, Compression
from classifier.corpus import Topic, Unit
from classifier.evaluation.figures import Case, cases_of, gain, hit_rate, measure
from classifier.evaluation.folds import out_of_fold, split
from classifier.examples import Examples, describe, truth_of
from classifier.features import Vocabulary
from classifier.matrices import best_columns, pick
from classifier.model import train
from classifier.scorers.compression_neighbours import BcnScorer, NcdScorer

Rows = Iterator[dict[str, Any]]

# The 2013 paper's classes hold this many excerpts, of 231 to 45,707 bytes and 8,973 on average.
EXCERPTS_A_CLASS = (7, 10, 8, 7, 12, 16, 10)
LONGEST_EXCERPT = 18_000
DRAWS = 3
PAPERS_SIX = ("decision-tree", "naive-bayes", "svm", "amdl", "bcn", "ncd")
# The exact mode takes up to a quarter of a second for each.
COMPARED_ARTICLES = 200


def methods(data: Path) -> Rows:
    """The other methods, trained on each corpus's training file and scored on its test file."""
    for corpus in CORPORA:
        units, topics = _training_file(data, corpus)
        known = [unit for unit in units if unit.topics]
        asked = [unit for unit in read_units(data / "corpora" / corpus / "test.jsonl.gz") if unit.topics]
        for method in METHODS[1:]:
            shortlists = train(known, topics, method=method).model.shortlist(asked)
            cases = [
                Case(unit, unit.topics or frozenset(), found) for unit, found in zip(asked, shortlists, strict=True)
            ]
            yield {
                "corpus": corpus,
                "method": method,
                **_hits(cases),
                "calibration_error": measure(cases, topics).calibration_error,
            }


def calibration(data: Path) -> Rows:
    """The blend's calibration error on pooled out-of-fold predictions. Target: at most 0.05."""
    for corpus in CORPORA:
        units, topics = _training_file(data, corpus)
        cases = cases_of(units, out_of_fold(units, topics), topics)
        yield {"corpus": corpus, **_hits(cases), "calibration_error": measure(cases, topics).calibration_error}


def shortlisting(data: Path) -> Rows:
    """Shortlisting the constitutions' test file with a trained blend. Target: 1,000 articles a second."""
    units, topics = _training_file(data, "constitutions")
    model, new = train(units, topics).model, read_units(data / "corpora" / "constitutions" / "test.jsonl.gz")
    start = time.process_time()
    model.shortlist(new)
    yield {"articles": len(new), "articles_a_cpu_second": len(new) / (time.process_time() - start)}


def fast_against_exact(data: Path) -> Rows:
    """CPU time to shortlist held-out articles of the constitutions. Target: 50 times faster, no less accurate."""
    units, topics = _training_file(data, "constitutions")
    held = set(split(units)[0])
    known = [unit for row, unit in enumerate(units) if unit.topics and row not in held]
    asked = [units[row] for row in sorted(Random(0).sample(sorted(held), COMPARED_ARTICLES))]
    fileable = [topic for topic in topics if topic.fileable]
    keys = [topic.key for topic in fileable]
    vocabulary, batch = Vocabulary.fit(known)
    descriptions, right = vocabulary.read(describe(fileable, topics)), truth_of(asked, keys).toarray()
    for compressor, (method, kind) in product(COMPRESSORS, {"bcn": BcnScorer, "ncd": NcdScorer}.items()):
        row: dict[str, Any] = {"method": method, "compressor": compressor, "examples": len(known), "units": len(asked)}
        for mode in ("fast", "exact"):
            compression = Compression(compressor, exact=mode == "exact")
            scorer = kind.fit(Examples(batch, truth_of(known, keys), fileable, topics, descriptions, 0, compression))
            start = time.process_time()
            hits = pick(right, best_columns(scorer.score(vocabulary.read(asked)), 3))
            row[f"{mode}_ms"] = 1000 * (time.process_time() - start) / len(asked)
            row[mode] = {"hit@1": float(hits[:, 0].mean()), "hit@3": float(hits.max(axis=1).mean())}
        yield row | {"times_faster": row["exact_ms"] / row["fast_ms"]}


def authors(data: Path) -> Rows:
    """Who wrote each of 23 Italian books, leaving one out. Target: bcn and amdl, as they come, at least 80%."""
    folder = data / "corpora" / "italian-authors"
    books = read_units(folder / "books.jsonl.gz")
    topics = read_topics(folder, books)
    settings = [(method, Compression()) for method in ("blend", "bcn", "amdl", "ncd", "svm")]
    settings += [("bcn", Compression("gzip")), ("amdl", Compression("gzip"))]
    for method, compression in settings:
        shortlists = out_of_fold(books, topics, method=method, compression=compression, folds=len(books))
        yield {"method": method, **vars(compression), **_hits(cases_of(books, shortlists, topics))}


def excerpts(data: Path) -> Rows:
    """70 Italian excerpts in 7 classes, by ten-fold cross-validation. Target: the blend is best or level."""
    acts, topics = _training_file(data, "swiss-italian")
    pooled: dict[str, list[Case]] = {method: [] for method in ("blend", *PAPERS_SIX)}
    for seed in range(DRAWS):
        units, classes = _draw_excerpts(acts, topics, Random(seed))
        for method, cases in pooled.items():
            cases += cases_of(units, out_of_fold(units, classes, method=method, folds=10, seed=seed), classes)
    for method, cases in pooled.items():
        lead = gain(pooled["blend"], cases, 1)
        yield {"method": method, "draws": DRAWS, **_hits(cases), "blends_lead": [lead.value, lead.low, lead.high]}


def _draw_excerpts(acts: Sequence[Unit], topics: Sequence[Topic], draw: Random) -> tuple[list[Unit], list[Topic]]:
    """One stretch of text from each act, without any title, as the paper had them."""
    sizes = Counter(min(act.topics or [""]) for act in acts)
    large = sorted(key for key, size in sizes.items() if size >= max(EXCERPTS_A_CLASS))
    keys, units = draw.sample(large, len(EXCERPTS_A_CLASS)), []
    for key, count in zip(keys, EXCERPTS_A_CLASS, strict=True):
        for act in draw.sample([act for act in acts if act.topics == {key}], count):
            length = draw.randint(231, LONGEST_EXCERPT)
            start = draw.randint(0, max(len(act.text) - length, 0))
            units.append(Unit(act.code, act.text[start : start + length], language="it", topics=act.topics))
    return units, [replace(topic, parent=None) for topic in topics if topic.key in keys]


def _training_file(data: Path, corpus: str) -> tuple[list[Unit], list[Topic]]:
    units = read_units(data / "corpora" / corpus / "train.jsonl.gz")
    return units, read_topics(data / "corpora" / corpus, units)


def _hits(cases: Sequence[Case]) -> dict[str, Any]:
    return {"units": len(cases), "hit@1": hit_rate(cases, 1).value, "hit@3": hit_rate(cases, 3).value}
