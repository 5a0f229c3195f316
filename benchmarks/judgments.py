"""Judgments through the real commands, and the comparison page with each constitution as a jurisdiction."""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.site import SHARED, milliseconds, scratch_site


def main() -> None:
    data = Path(sys.argv[1]) if sys.argv[1:] else SHARED
    gold, corpus = data / "judgments/rulings.jsonl.gz", data / "corpora/constitutions"

    def score(*words: object) -> str:
        return subprocess.check_output([sys.executable, data / "tools/score.py", *map(str, words)], text=True)

    with scratch_site() as site, tempfile.TemporaryDirectory() as folder:
        rulings, found = Path(folder) / "rulings.jsonl", Path(folder) / "found.jsonl"
        score("unlabel", gold, rulings)
        start = time.perf_counter()
        site.run("import_judgments", rulings)
        seconds = time.perf_counter() - start
        found.write_text(site.run("export", "judgments"))
        figures = json.loads(score("judgments", gold, found))
        print(json.dumps(figures | {"rulings a second, whole command": round(figures["judgments"] / seconds)}))

        site.run("import_topics", corpus / "topics.csv", "--index", "c")
        site.run("import_codes", corpus / "train.jsonl.gz", corpus / "test.jsonl.gz", "--index", "c")
        from django.test import Client

        from legalindex.accounts.models import Role
        from legalindex.accounts.services import add_user
        from legalindex.workflows.comparison import TABLES

        (client := Client()).force_login(add_user(name="reader", role=Role.READER))
        for table in TABLES:
            times = milliseconds(lambda table=table: client.get("/indexes/c/compare/", {"table": table}))
            print(
                json.dumps(
                    {"comparison": table, "median ms": round(statistics.median(times)), "slowest": round(max(times))}
                )
            )


if __name__ == "__main__":
    main()
