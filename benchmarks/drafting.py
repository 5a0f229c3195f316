"""A tree drafted for the constitutions: python -m benchmarks.drafting [--split train test] [--semantic] [--show]

Purity is the share of tagged articles that have their leaf's commonest tag. The drafting sees no tag.
"""

import argparse
import resource
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.corpora import SHARED, read_units
from classifier.corpus import Unit
from classifier.drafting.tree import Branch, draft_tree
from classifier.semantic.embedder import Embedder
from classifier.semantic.files import DEFAULT_MODEL
from classifier.semantic.texts import unit_text
from legalindex.formats.structure.subjects import subject_of


def purity(tree: list[Branch], units: list[Unit]) -> float:
    leaves = [leaf for branch in tree for leaf in branch.leaves]
    tags = [Counter(tag for at in leaf.units for tag in units[at].topics or ()) for leaf in leaves]
    return sum(max(counts.values(), default=0) for counts in tags) / sum(bool(unit.topics) for unit in units)


def embedded(units: list[Unit], kept: Path | None) -> list[Unit]:
    if kept:
        vectors = [row.tobytes() for row in np.load(kept)]
    else:
        with TemporaryDirectory() as graphs:
            vectors = Embedder.load(DEFAULT_MODEL, Path(graphs)).embed([unit_text(unit) for unit in units])
    return [replace(unit, embedding=vector) for unit, vector in zip(units, vectors, strict=True)]


def measure(units: list[Unit], leaves: int, *, show: bool) -> None:
    bare = [
        replace(
            unit,
            topics=None,
            heading=subject_of(unit.heading),
            chapters=tuple(filter(None, map(subject_of, unit.chapters))),
        )
        for unit in units
    ]
    start = time.process_time()
    tree = draft_tree(bare, leaves)
    seconds, megabytes = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    for branch in tree if show else ():
        print(f"{branch.label}: {'; '.join(leaf.label for leaf in branch.leaves)}")
    drafted = sum(len(branch.leaves) for branch in tree)
    print(
        f"{len(units)} articles, {drafted} leaves: purity {purity(tree, units):.3f}",
        f"({seconds:.1f} CPU s, {megabytes} MB)",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=SHARED)
    parser.add_argument("--split", nargs="+", default=["test"], choices=["train", "test"])
    parser.add_argument("--leaves", type=int, default=120)
    parser.add_argument("--semantic", action="store_true")
    parser.add_argument("--vectors", type=Path, help="a folder with constitutions.SPLIT.npy, to spare computing them")
    parser.add_argument("--copies", type=int, default=1, help="repeat the codes, for the time and memory of many")
    parser.add_argument("--show", action="store_true", help="print the labels")
    given = parser.parse_args()
    articles = []
    for split in given.split:
        read = read_units(given.data / "corpora" / "constitutions" / f"{split}.jsonl.gz")
        articles += (
            embedded(read, given.vectors and given.vectors / f"constitutions.{split}.npy") if given.semantic else read
        )
    copies = [replace(unit, code=f"{unit.code}/{copy}") for copy in range(given.copies) for unit in articles]
    measure(copies, given.leaves, show=given.show)
