"""Time, peak memory and queries of every page, API call, command and job, at two sizes of library.

It measures on SQLite, or on PostgreSQL where DATABASE_URL is set, and ends with a list of what it did not measure.
"""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.everything.figures import table
from benchmarks.everything.run import measure


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.everything", description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[10_000, 100_000], metavar="ARTICLES")
    parser.add_argument("--only", default="", metavar="PATTERN", help="time only the rows that match this expression")
    parser.add_argument("--slow", action="store_true", help="evaluate and simulate on the whole index, not a sample")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="save each trained library here, or reuse it")
    options = parser.parse_args()
    results = {}
    for size in sorted(options.sizes):
        # Django can be set up once a process.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
            results[size], missing = process.submit(measure, size, options).result()
    print(table(results))
    if not options.only:
        print("\nNot measured:\n", *(f"- {line}" for line in missing), sep="\n")


if __name__ == "__main__":
    main()
