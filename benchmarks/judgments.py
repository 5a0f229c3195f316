"""How well and how fast rulings are read, through the commands: python -m benchmarks.judgments [DATA FOLDER]"""

import json
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.corpora import SHARED
from benchmarks.held_out import parts, scorer
from benchmarks.site import write_lines
from tests.installation import Installation


def main() -> None:
    shared = Path(sys.argv[1]) if len(sys.argv) > 1 else SHARED
    score = scorer(shared)
    judgments = score.read(shared / "judgments" / "rulings.jsonl.gz")
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder) / "data") as site:
        file = write_lines(Path(folder) / "rulings.jsonl", score.unlabel(judgments))
        site.run("export", "judgments")
        start = time.perf_counter()
        site.run("import_judgments", file)
        seconds = time.perf_counter() - start
        found = [json.loads(line) for line in site.run("export", "judgments").splitlines()]
        [(flagged,)] = site.query("SELECT COUNT(*) FROM judgments_judgment WHERE problem <> ''")
    for name, part in parts(judgments).items():
        print(f"{name}:", score.judgments(part, found))
    print(f"The import command took {seconds:.1f} s for {len(judgments)} rulings, and flagged {flagged}.")


if __name__ == "__main__":
    main()
