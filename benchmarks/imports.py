"""Importing, with references and search included: `python -m benchmarks.imports [DATA] [--articles N]`.

Times are of this process's CPU, from the file's bytes to the commit, on a library that starts empty.
"""

import argparse
import json
import resource
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from benchmarks.generated import Library
from benchmarks.site import SHARED, scratch_site


def timed(name: str, work: Callable[[], int], unit: str) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    count = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name:42} {count:7,} {unit:9}{cpu:6.2f} s CPU {wall:6.2f} s wall {count / cpu:8,.0f} a second", flush=True)


def measure(data: Path, articles: int) -> None:
    from legalindex.formats.batch import read_batch
    from legalindex.formats.filings import read_filings
    from legalindex.formats.trees import read_tree
    from legalindex.topics.models import Index
    from legalindex.workflows.exports import Scope, download
    from legalindex.workflows.filings import FilingImport
    from legalindex.workflows.imports import import_codes, import_topics

    def tree(content: bytes, slug: str) -> int:
        parsed = read_tree(content, slug)
        import_topics(parsed=parsed, slug=slug)
        return len(parsed.topics)

    def codes(files: list[tuple[str, bytes]], slug: str = "", copies: int = 0) -> int:
        read = read_batch(files * (copies or 1)).codes
        for number, code in enumerate(read if copies else ()):
            code.key += f"-{number}"
        import_codes(codes=read, file_name="benchmark", index=Index.objects.filter(slug=slug).first(), confirmed=True)
        return sum(len(code.provisions) for code in read)

    def lines(records: list[dict[str, Any]]) -> list[tuple[str, bytes]]:
        return [("codes.jsonl", "".join(json.dumps(record) + "\n" for record in records).encode())]

    def export(name: str, form: str, slug: str) -> bytes:
        return b"".join(download(name, form, Scope(Index.objects.get(slug=slug))).pieces)

    if data.is_dir():
        corpus = data / "corpora/constitutions"
        tree((corpus / "topics.csv").read_bytes(), "constitutions")
        files = [(file.name, file.read_bytes()) for file in sorted(corpus.glob("*.jsonl.gz"))]
        timed("Constitutions, JSON Lines, with filings", lambda: codes(files, "constitutions"), "articles")
        files = [(file.name, file.read_bytes()) for file in sorted(data.glob("formats/bwb/*.xml"))]
        timed("Dutch acts, XML", lambda: codes(files), "articles")
        timed("The same six times, a civil code's size", lambda: codes(files, copies=6), "articles")
        eurovoc = (data / "formats/topics-table/eurovoc-export-en.csv").read_bytes()
        timed("EuroVoc, CSV", lambda: tree(eurovoc, "eurovoc"), "topics")
        skos = export("topics", "skos", "eurovoc")
        timed("EuroVoc, SKOS", lambda: tree(skos, "eurovoc-skos"), "topics")

    library = Library(topics=400)
    records = list(library.codes(articles, decided=0.5))
    for slug in ("generated", "copy"):
        tree(library.topics_csv().encode(), slug)
    files = lines(records)
    timed("Generated, JSON Lines, with filings", lambda: codes(files, "generated"), "articles")
    timed("The same again", lambda: codes(files, "generated"), "articles")
    for record in records:
        for provision in record["provisions"][::10]:
            provision["text"] += " This sentence is new."
    files = lines(records)
    timed("New editions, a tenth amended", lambda: codes(files, "generated"), "articles")
    timed("Export of the index, CSV", lambda: export("index", "csv", "generated").count(b"\n"), "rows")
    sheet = export("index", "csv", "generated")

    def filings() -> int:
        rows = read_filings(sheet, "index.csv")
        FilingImport(rows, index=Index.objects.get(slug="copy"), by=None).carry_out("index.csv")
        return len(rows)

    timed("Filings, CSV", filings, "rows")
    print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=SHARED)
    parser.add_argument("--articles", type=int, default=10_000)
    arguments = parser.parse_args()
    with scratch_site():
        measure(arguments.data, arguments.articles)
