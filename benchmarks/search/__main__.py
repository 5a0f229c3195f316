"""Search on the constitutions, through /api/search/ as a visitor, beside plain BM25.

`quality` reports nDCG@10, where the articles tagged with a topic are the right answers to its label, its scope note and
a question about it. `speed` copies the constitutions until the library has the number of articles asked for.
Set LEGALINDEX_SEMANTIC_MODEL=default to measure with embeddings, and DATABASE_URL for PostgreSQL.
"""

import argparse
import csv
import gzip
import json
import math
import statistics
import time
from collections import Counter, defaultdict
from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks.corpora import SHARED
from benchmarks.site import p95, scratch_site
from classifier.stop_words import is_stop_word
from classifier.words import stems_of, words_of

CORPUS = SHARED / "corpora/constitutions"
QUESTIONS = Path(__file__).with_name("questions.model-written.csv")
FEWEST_TAGGED = 5
Record = dict[str, Any]
# From a query to the ids of its best articles.
Engine = Callable[[str], list[str]]
# Each query with the id of its topic.
Queries = list[tuple[str, str]]


def read_codes(split: str) -> list[Record]:
    with gzip.open(CORPUS / f"{split}.jsonl.gz", "rt", encoding="utf-8") as lines:
        return list(map(json.loads, lines))


def read_queries(file: Path, topic: str, text: str) -> Queries:
    with file.open(encoding="utf-8") as lines:
        return [(row[text], row[topic]) for row in csv.DictReader(lines) if row[text]]


def import_library(codes: list[Record], *, filed: bool) -> None:
    from legalindex.legislation.models import Code
    from legalindex.search.embedding import embed_library
    from legalindex.topics.models import Index
    from tests.library import add_codes, make_index

    if filed:
        make_index("constitutions", (CORPUS / "topics.csv").read_text(encoding="utf-8"), codes)
    else:
        add_codes(*codes)
    embed_library()
    Code.objects.update(published=True)
    Index.objects.update(published=True)


def product(query: str) -> list[str]:
    from django.test import Client

    answer = Client().get("/api/search/", {"q": query, "page_size": 10}).json()
    return [result["article"] for result in answer["results"]]


def plain_bm25(articles: list[Record], k1: float = 1.2, b: float = 0.75) -> Engine:
    """On heading and text together, with the product's stems and stop words."""

    def terms(text: str) -> list[str]:
        return stems_of([word for word in words_of(text) if not is_stop_word(word, "en")], "en")

    counts = {each["id"]: Counter(terms(f"{each['heading'] or ''} {each['text']}")) for each in articles}
    mean_length = statistics.mean(counted.total() for counted in counts.values())
    postings = defaultdict[str, dict[str, float]](dict)
    for key, counted in counts.items():
        damping = k1 * (1 - b + b * counted.total() / mean_length)
        for term, frequency in counted.items():
            postings[term][key] = frequency / (frequency + damping)

    def best(query: str) -> list[str]:
        scores = defaultdict[str, float](float)
        for term in terms(query):
            idf = math.log1p((len(counts) - len(postings[term]) + 0.5) / (len(postings[term]) + 0.5))
            for key, weight in postings[term].items():
                scores[key] += idf * weight
        return sorted(scores, key=scores.__getitem__, reverse=True)[:10]

    return best


def mean_ndcg(engine: Engine, queries: Queries, tagged: dict[str, set[str]]) -> float:
    discounts = [1 / math.log2(rank + 2) for rank in range(10)]
    return statistics.mean(
        sum(discount for discount, key in zip(discounts, engine(query), strict=False) if key in tagged[topic])
        / sum(discounts[: len(tagged[topic])])
        for query, topic in queries
    )


def tagged_articles(articles: list[Record]) -> dict[str, set[str]]:
    tagged = defaultdict(set)
    for article in articles:
        for topic in article.get("topics") or ():
            tagged[topic].add(article["id"])
    return tagged


def quality(split: str) -> None:
    codes = read_codes(split)
    articles = [article for code in codes for article in code["provisions"]]
    tagged, bm25 = tagged_articles(articles), plain_bm25(articles)

    def report(name: str, queries: Queries) -> None:
        figures = [mean_ndcg(engine, queries, tagged) for engine in (bm25, product)]
        print(f"{name:28}{len(queries):5} queries   BM25 {figures[0]:.3f}   legalindex {figures[1]:.3f}", flush=True)

    notes = read_queries(CORPUS / "topics.csv", "id", "description")
    notes = [(note, topic) for note, topic in notes if len(tagged[topic]) >= FEWEST_TAGGED]
    labels = {topic: label for label, topic in read_queries(CORPUS / "topics.csv", "id", "label")}
    questions = [each for each in read_queries(QUESTIONS, "topic", "question") if tagged[each[1]]]
    print(f"{len(codes)} constitutions, {len(articles):,} articles")
    import_library(codes, filed=False)
    report("by label", [(labels[topic], topic) for _note, topic in notes])
    report("by scope note", notes)
    report("questions, nothing filed", questions)
    import_library(codes, filed=True)
    report("questions, the index filed", questions)


def speed(articles: int) -> None:
    from django.test import Client

    originals, codes, total = read_codes("train") + read_codes("test"), [], 0
    for number in count():
        code = originals[number % len(originals)]
        codes.append(code | {"id": f"copy-{number}", "title": f"{code['title']}, copy {number}"})
        if (total := total + len(code["provisions"])) >= articles:
            break
    import_library(codes, filed=True)
    client = Client()

    def milliseconds(address: str, query: str) -> tuple[float, float]:
        wall, cpu = time.perf_counter(), time.process_time()
        if (status := client.get(address, {"q": query}).status_code) != 200:
            raise SystemExit(f"{address} answered {status} to {query!r}.")
        return 1000 * (time.perf_counter() - wall), 1000 * (time.process_time() - cpu)

    print(f"{total:,} articles. The first search takes {milliseconds('/api/search/', 'law')[1]:.0f} ms of CPU.")
    labels = read_queries(CORPUS / "topics.csv", "id", "label")[::6]
    for name, address, queries in [
        ("labels", "/api/search/", labels),
        ("labels in quotes", "/api/search/", [(f'"{label}"', topic) for label, topic in labels]),
        ("scope notes", "/api/search/", read_queries(CORPUS / "topics.csv", "id", "description")[::6]),
        ("questions", "/api/search/", read_queries(QUESTIONS, "topic", "question")),
        ("questions, on the page", "/search/", read_queries(QUESTIONS, "topic", "question")),
    ]:
        wall, cpu = zip(*(milliseconds(address, query) for query, _topic in queries), strict=True)
        print(
            f"{name:24} p95 {p95(list(wall)):4.0f} ms wall, {p95(list(cpu)):4.0f} ms of this process's CPU", flush=True
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("measure", choices=["quality", "speed"])
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--articles", type=int, default=100_000)
    options = parser.parse_args()
    with scratch_site():
        if options.measure == "quality":
            quality(options.split)
        else:
            speed(options.articles)
