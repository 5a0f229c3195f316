"""How much faster two workers shortlist a large import than one. Needs DATABASE_URL and CELERY_BROKER_URL."""

import argparse
import json
import tempfile
import time
from pathlib import Path

from benchmarks.generated import Library
from benchmarks.site import INDEX, scratch_site
from tests.installation import Installation, wait_until


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--articles", type=int, default=45_000)
    articles = parser.parse_args().articles
    with scratch_site(4_000, decided=1) as site, tempfile.TemporaryDirectory() as folder:
        site.run("train", "--index", INDEX)
        codes = Library().codes(articles, decided=0, prefix="new")
        (file := Path(folder) / "new.jsonl").write_text("".join(json.dumps(code) + "\n" for code in codes))
        site.run("import_codes", file, "--index", INDEX)
        one, two = _seconds(site, 1), _seconds(site, 2)
    print(json.dumps({"articles": articles, "one worker s": one, "two workers s": two, "ratio": round(one / two, 2)}))


def _seconds(site: Installation, workers: int) -> float:
    """From starting the workers to the last shortlist. The training that would follow is left out."""
    from legalindex.indexing.models import Shortlist
    from legalindex.indexing.queue import open_units
    from legalindex.jobs.models import Job
    from legalindex.learning.scheduling import SHORTLIST, request_batches
    from legalindex.learning.versions import version_in_use
    from legalindex.topics.models import Index

    index = Index.objects.get()
    Job.objects.all().delete()
    Shortlist.objects.all().delete()
    if version := version_in_use(index):
        request_batches(version)
    start = time.perf_counter()
    processes = [site.start("worker", "--queue", SHORTLIST.queue) for _ in range(workers)]
    try:
        wait_until(lambda: not Job.objects.filter(kind=SHORTLIST.name, finished_at=None).exists(), 1800)
        seconds = time.perf_counter() - start
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert not open_units(index).filter(shortlist=None).exists()
    return round(seconds, 1)


if __name__ == "__main__":
    main()
