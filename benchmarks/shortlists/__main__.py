"""Prints one JSON line for each figure. Name some measures, or get them all, which takes about half an hour."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from itertools import chain
from pathlib import Path

from benchmarks.corpora import SHARED
from benchmarks.shortlists import papers, peers, sizes, workers
from classifier.choices import REFERENCE_USES

STRUCTURE = ["--folds=3", "--method=svm", "--split=both", "--without-titles"]
BOTH_WAYS = ["--references=text-both", "--references=topics-both"]
REFERENCES = [
    ["constitutions", "--method=blend", *BOTH_WAYS],
    ["dutch-acts", "--method=blend", "--method=svm", *BOTH_WAYS],
    ["constitutions", "--method=svm", *(f"--references={use}" for use in REFERENCE_USES)],
]
MEASURES: dict[str, Callable[[Namespace], Iterable[dict]]] = {
    "misses": lambda given: peers.misses(given.data, "--no-semantic"),
    "semantic": lambda given: peers.misses(given.data, "--semantic", *given.model),
    "calibration": lambda given: papers.calibration(given.data),
    "annif": lambda given: peers.beside_annif(given.data, given.annif.resolve()),
    "shortlisting": lambda given: papers.shortlisting(given.data),
    "fast": lambda given: papers.fast_against_exact(given.data),
    "authors": lambda given: papers.authors(given.data),
    "excerpts": lambda given: papers.excerpts(given.data),
    "scale": lambda given: peers.scale(),
    "large": lambda given: sizes.large(),
    "members": lambda given: sizes.members(given.data),
    "methods": lambda given: papers.methods(given.data),
    "structure": lambda given: peers.variants(given.data, "constitutions", *STRUCTURE),
    "references": lambda given: chain.from_iterable(
        peers.variants(given.data, *words, "--folds=3") for words in REFERENCES
    ),
    "refresh": lambda given: workers.apart(workers.refresh, given.data),
    "workers": lambda given: workers.apart(workers.two_workers),
}


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks.shortlists", description=__doc__)
    parser.add_argument("measures", nargs="*", metavar="MEASURE", help=", ".join(MEASURES))
    parser.add_argument("--data", type=lambda path: Path(path).resolve(), default=SHARED, help="default: ../shared")
    parser.add_argument("--annif", type=Path, metavar="VENV", help="has annif[omikuji]; NLTK_DATA must hold punkt_tab")
    parser.add_argument(
        "--semantic-model", dest="model", type=lambda name: ["--semantic-model", name], default=[], metavar="NAME"
    )
    given = parser.parse_args()
    if unknown := set(given.measures) - set(MEASURES):
        parser.error(f"there is no measure {', '.join(unknown)}")
    for name in given.measures or MEASURES:
        if name == "annif" and not given.annif:
            print(json.dumps({"measure": name, "skipped": "it needs --annif"}))
            continue
        for row in MEASURES[name](given):
            rounded = json.loads(json.dumps(row), parse_float=lambda number: round(float(number), 3))
            print(json.dumps({"measure": name} | rounded), flush=True)


if __name__ == "__main__":
    main()
