"""How well and how fast rulings are read: python -m benchmarks.rulings [DATA FOLDER]"""

import sys
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path

from benchmarks.held_out import parts, scorer
from benchmarks.site import SHARED
from legalindex.citations.rulings import read_ruling


def main() -> None:
    shared = Path(sys.argv[1]) if len(sys.argv) > 1 else SHARED
    score = scorer(shared)
    judgments = score.read(shared / "judgments" / "rulings.jsonl.gz")
    start = time.process_time()
    rulings = {judgment["id"]: read_ruling(judgment["ruling"]) for judgment in judgments}
    seconds = time.process_time() - start
    found = [{"judgment": key, "decisions": list(map(asdict, ruling.decisions))} for key, ruling in rulings.items()]
    for name, part in parts(judgments).items():
        print(f"{name}:", score.judgments(part, found))
    flagged = Counter(ruling.problem for ruling in rulings.values() if ruling.problem)
    print(f"{len(rulings) / seconds:.0f} rulings a second; flagged: {dict(flagged)}")


if __name__ == "__main__":
    main()
