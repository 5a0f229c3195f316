"""The blend's time and memory on a generated index.

python -m benchmarks.classifier_scale [--decided 50000] [--undecided 5000] [--topics 2000]
"""

import argparse
import csv
import io
import json
import resource
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from statistics import mean

from benchmarks.generated import Library
from classifier.corpus import Topic, Unit
from classifier.model import Model, train

CODE = 200


@contextmanager
def timed(figures: dict[str, float], name: str) -> Iterator[None]:
    start = time.process_time()
    yield
    figures[f"{name}, CPU s"] = round(time.process_time() - start, 3)


def generate(articles: int, leaves: int) -> tuple[list[Unit], list[Topic]]:
    library = Library(topics=leaves)
    units = [
        Unit(code["id"], p["text"], p["heading"], tuple(p["path"]), code["title"], "en", topics=frozenset(p["topics"]))
        for code in library.codes(articles, decided=1, size=CODE)
        for p in code["provisions"]
    ]
    topics = [
        Topic(row["id"], row["parent"] or None, row["label"], row["description"], fileable=row["id"] in library.leaves)
        for row in csv.DictReader(io.StringIO(library.topics_csv()))
    ]
    return units, topics


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name, default in (("--decided", 50_000), ("--undecided", 5_000), ("--topics", 2_000)):
        parser.add_argument(name, type=int, default=default)
    sizes = parser.parse_args()
    answers, topics = generate(sizes.decided + sizes.undecided, sizes.topics)
    new = [replace(unit, topics=None) for unit in answers[sizes.decided :]]

    figures: dict[str, float] = dict(vars(sizes))
    with timed(figures, "train"):
        training = train(answers[: sizes.decided] + new, topics)
    figures["peak MB"] = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    hits = (one.suggestions[0].topic in (answers[row].topics or ()) for row, one in training.shortlists.items())
    figures["hit@1"] = round(mean(hits), 3)

    file = io.BytesIO()
    training.model.save(file)
    figures["model MB"] = file.tell() // 2**20
    file.seek(0)
    with timed(figures, "load"):
        model = Model.load(file)
    with timed(figures, "shortlist the undecided"):
        model.shortlist(new)
    figures["articles a second"] = round(len(new) / figures["shortlist the undecided, CPU s"])
    with timed(figures, "shortlist one text"):
        model.shortlist(new[:1])
    recent = answers[sizes.decided : sizes.decided + CODE // 10]
    with timed(figures, "refresh one code"):
        model.refresh(recent + new[len(recent) : CODE], recent)
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
