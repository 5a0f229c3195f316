"""Importing real files, with references and search included; or how long an import holds up an expert.

Times are of this process's CPU, from the file's bytes to the commit, on a library that starts empty.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path

from benchmarks.corpora import SHARED
from benchmarks.real import RealLibrary
from benchmarks.site import INDEX, fill, scratch_site, write_lines
from tests.faults import Caller
from tests.installation import Installation


def timed(name: str, work: Callable[[], int], unit: str) -> None:
    wall, cpu = time.perf_counter(), time.process_time()
    count = work()
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    print(f"{name:42} {count:7,} {unit:9}{cpu:6.2f} s CPU {wall:6.2f} s wall {count / cpu:8,.0f} a second", flush=True)


def measure(data: Path) -> None:
    from legalindex.exporting.registry import Scope, download
    from legalindex.formats.batch import read_batch
    from legalindex.formats.trees import read_tree
    from legalindex.importing.codes import import_codes
    from legalindex.importing.trees import import_topics
    from legalindex.topics.models import Index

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

    def export(name: str, form: str, slug: str) -> bytes:
        return b"".join(download(name, form, Scope(Index.objects.get(slug=slug))).pieces)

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


def wait_during(site: Installation, articles: int) -> None:
    """An expert decides without a pause under `serve`, while a command imports."""
    fill(site, RealLibrary(), 1000)
    site.run("train", "--index", INDEX)
    token = site.run("add_user", "expert", "--role", "expert", "--token").strip()
    file = write_lines(Path(site.env["LEGALINDEX_DATA"]) / "new.jsonl", RealLibrary().codes(articles, prefix="new"))
    waits = []
    with site.serving(), site.start("import_codes", file, "--index", INDEX) as importing:
        caller, start = Caller(site.port, token), time.perf_counter()
        caller.connection.timeout = None
        while importing.poll() is None:
            asked = time.perf_counter()
            status, decision = caller.next_decision()
            assert (status, caller.decide(decision)) == (200, 201)
            waits.append(time.perf_counter() - asked)
            time.sleep(0.25)
        seconds = time.perf_counter() - start
    assert importing.returncode == 0
    assert site.query("SELECT COUNT(*) FROM indexing_decision WHERE origin = 'expert'") == [(len(waits),)]
    print(f"{articles:,} articles in {seconds:.1f} s; {len(waits)} decisions saved, the slowest in {max(waits):.1f} s")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=SHARED)
    parser.add_argument("--wait", type=int, metavar="ARTICLES", help="time decisions during an import of this size")
    arguments = parser.parse_args()
    with scratch_site() as site:
        if arguments.wait:
            wait_during(site, arguments.wait)
        else:
            measure(arguments.data)
