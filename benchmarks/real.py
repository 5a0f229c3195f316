"""A library of real text, of any size: the constitutions' articles with their topics, repeated under other ids."""

import csv
import gzip
import io
import itertools
import json
from collections import Counter
from collections.abc import Iterator
from typing import Any

from benchmarks.corpora import SHARED
from classifier.words import words_of

CORPUS = SHARED / "corpora/constitutions"


class RealLibrary:
    """It stands in for `generated.Library`, and has the same ids: top topics a0…, branches b0… and leaves t0…."""

    def __init__(self) -> None:
        self._articles: list[dict[str, Any]] = []
        for name in ("train", "test"):
            with gzip.open(CORPUS / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
                for code in map(json.loads, lines):
                    self._articles += [each | {"title": code["title"]} for each in code["provisions"]]
        with (CORPUS / "topics.csv").open(encoding="utf-8") as file:
            self._topics = list(csv.DictReader(file))
        self._ids = self._ids_by_size()
        self.leaves = [key for key in self._ids.values() if key.startswith("t")]
        # The commonest first.
        counts = Counter(word for article in self._articles for word in words_of(article["text"]) if word.isalpha())
        self.words = [word for word, _count in counts.most_common()]

    def topics_csv(self) -> str:
        text, ids = io.StringIO(), self._ids
        rows = [(ids[row["id"]], ids.get(row["parent"], ""), row["label"], row["description"]) for row in self._topics]
        csv.writer(text).writerows([("id", "parent", "label", "description"), *rows])
        return text.getvalue()

    def codes(self, articles: int, *, decided: float = 0.5, size: int = 200, prefix: str = "code") -> Iterator[dict]:
        """Codes of `size` articles. They keep their topics until the `decided` share of all articles has some."""
        source, wanted = itertools.cycle(self._articles), articles * decided
        for number, start in enumerate(range(0, articles, size)):
            taken = list(itertools.islice(source, min(size, articles - start)))
            provisions = [self._provision(at, article, filed=wanted > 0) for at, article in enumerate(taken, 1)]
            wanted -= sum(bool(provision["topics"]) for provision in provisions)
            yield {
                "id": f"{prefix}-{number}",
                "title": f"{taken[0]['title']} ({prefix.title()} {number}) Act",
                "language": "en",
                "jurisdiction": f"Region {number % 20 + 1}",
                "provisions": provisions,
            }

    def _provision(self, number: int, article: dict[str, Any], *, filed: bool) -> dict[str, Any]:
        topics = [self._ids[key] for key in article["topics"]] if filed else []
        own = {"id": f"art-{number}", "number": str(number), "topics": topics}
        return own | {name: article[name] for name in ("heading", "path", "text")}

    def _ids_by_size(self) -> dict[str, str]:
        """The fullest of each level comes first."""
        parents = {row["id"]: row["parent"] for row in self._topics}
        sizes = Counter(dict.fromkeys(parents, 0))
        for key in (key for article in self._articles for key in article["topics"]):
            while key:
                sizes[key] += 1
                key = parents[key]
        counters, ids = {level: itertools.count() for level in "abt"}, {}
        for key, _size in sizes.most_common():
            level = "t" if key not in parents.values() else "b" if parents[key] else "a"
            ids[key] = f"{level}{next(counters[level])}"
        return ids
