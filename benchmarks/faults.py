"""Kills, outages and concurrent work at length. It fails if a decision is lost or doubled, or a job never finishes."""

import argparse
import json
import tempfile
from pathlib import Path

from tests.concurrent_mix import run_mix
from tests.faults import kill_at_random, outages
from tests.installation import Installation


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--outages", action="store_true", help="stop a PostgreSQL and a Redis of its own instead")
    parser.add_argument("--mix", type=int, metavar="SECONDS", help="decide during imports and tree edits instead")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.outages:
            print(json.dumps(outages(Path(folder))))
            return
        with Installation(Path(folder)) as site:
            if options.mix:
                print(json.dumps(run_mix(site, seconds=options.mix, articles=4000)))
            else:
                print(json.dumps(kill_at_random(site, kills=options.kills, articles=6000, seed=1)))


if __name__ == "__main__":
    main()
