"""Seeded stand-ins for legislation, of any size: Zipfian words, topics that colour them, and cross-references."""

import csv
import io
import itertools
import random
from collections.abc import Iterator
from typing import Any

SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprstv" for vowel in "aeiou"]
COMMON = ["the", "of", "and", "to", "shall", "a", "in", "or", "by", "any", "may", "under", "person", "authority"]
REGIONS = ["Veneto", "Toscana", "Lombardia", "Piemonte", "Puglia", "Calabria", "Liguria", "Campania"]


class Library:
    def __init__(self, *, topics: int = 400, seed: int = 0) -> None:
        self._random = random.Random(seed)
        invented = ("".join(self._random.choices(SYLLABLES, k=self._random.randint(2, 4))) for _ in range(40_000))
        self.words = COMMON + list(dict.fromkeys(invented))
        self._weights = list(itertools.accumulate(1 / rank for rank in range(2, len(self.words) + 2)))
        self.leaves = {f"t{number}": self._random.sample(self.words[300:], 15) for number in range(topics)}

    def topics_csv(self) -> str:
        """Three levels, with ten leaves a branch and ten branches a top topic."""
        rows = [("id", "parent", "label", "description")]
        for number, (key, words) in enumerate(self.leaves.items()):
            if number % 100 == 0:
                rows.append((f"a{number // 100}", "", words[-1].title(), ""))
            if number % 10 == 0:
                rows.append((f"b{number // 10}", f"a{number // 100}", words[-2].title(), ""))
            rows.append((key, f"b{number // 10}", " ".join(words[:2]).capitalize(), " ".join(words[2:7])))
        text = io.StringIO()
        csv.writer(text).writerows(rows)
        return text.getvalue()

    def codes(self, articles: int, *, decided: float = 0.5, size: int = 200, prefix: str = "code") -> Iterator[dict]:
        """Lines of the codes format, `size` articles each. The first `decided` share of the codes has topics."""
        count = -(-articles // size)
        titles = [f"{self._sentence(3, rare=True).title()} Act {1950 + number % 70}" for number in range(count)]
        for number, title in enumerate(titles):
            length = min(size, articles - number * size)
            provisions = [self._article(at, length, titles, number < count * decided) for at in range(1, length + 1)]
            yield {
                "id": f"{prefix}-{number}",
                "title": title,
                "language": "en",
                "jurisdiction": f"Region {number % 20 + 1}",
                "provisions": provisions,
            }

    def filings_csv(self, articles: int, *, size: int = 200) -> str:
        """Topics for the first articles that `codes` gives."""
        keys = list(self.leaves)
        rows = (f"code-{at // size},art-{at % size + 1},{self._topic(keys)}\n" for at in range(articles))
        return "code,article,topics\n" + "".join(rows)

    def _topic(self, keys: list[str]) -> str:
        return keys[int(len(keys) * self._random.random() ** 2)]

    def _article(self, number: int, last: int, titles: list[str], decided: bool) -> dict[str, Any]:
        draw = self._random
        keys = list(self.leaves)
        topics = list({self._topic(keys) for _ in range(draw.choice([1, 1, 2, 3]))})
        own = [word for topic in sorted(topics) for word in self.leaves[topic]]
        paragraphs = [
            f"{at}. {self._sentence(draw.randint(15, 45))} {' '.join(draw.choices(own, k=3))}."
            for at in range(1, draw.randint(2, 5))
        ]
        if draw.random() < 0.6:
            act = f" of the {draw.choice(titles)}" if draw.random() < 0.3 else ""
            paragraphs[-1] += f" Article {draw.randint(1, last)}{act} applies."
        chapter = (number - 1) // 20 + 1
        return {
            "id": f"art-{number}",
            "number": str(number),
            "heading": f"{draw.choice(own)} {self._sentence(2, rare=True)}".capitalize(),
            "path": [f"Chapter {chapter}. {self.words[100 + chapter].title()}"],
            "text": "\n".join(paragraphs),
            "topics": sorted(topics) if decided else [],
        }

    def _sentence(self, length: int, *, rare: bool = False) -> str:
        return " ".join(self._random.choices(self.words, cum_weights=None if rare else self._weights, k=length))


def regional_laws(count: int) -> Iterator[dict[str, Any]]:
    """Short Italian acts, for `judgments` to rule on."""
    text = "1. La Regione tutela la fauna selvatica.\n2. La Giunta approva il calendario."
    for number in range(1, count + 1):
        yield {
            "id": f"urn:nir:regione.{REGIONS[number % len(REGIONS)].lower()}:legge:2001-03-29;{number}",
            "title": f"Legge regionale 29 marzo 2001, n. {number}",
            "language": "it",
            "date": "2001-04-01",
            "provisions": [{"id": f"art-{at}", "number": str(at), "text": text} for at in range(1, 6)],
        }


def judgments(count: int, *, laws: int) -> Iterator[dict[str, Any]]:
    """Each strikes down a paragraph of one of the first `laws` regional laws, and upholds another."""
    draw = random.Random(0)

    def paragraph() -> str:
        law = draw.randint(1, laws)
        region = REGIONS[law % len(REGIONS)]
        return f"dell'art. {draw.randint(1, 5)}, comma 1, della legge della Regione {region} 29 marzo 2001, n. {law}"

    for at in range(count):
        year, number = 2002 + at % 20, 1 + at // 20
        ruling = (
            f"per questi motivi\nLA CORTE COSTITUZIONALE\n1) dichiara l'illegittimità costituzionale {paragraph()};\n"
            f"2) dichiara non fondata la questione di legittimità costituzionale {paragraph()}, promossa, "
            "in riferimento all'art. 117 della Costituzione, dal Presidente del Consiglio dei ministri."
        )
        key = f"ECLI:IT:COST:{year}:{number}"
        yield {"id": key, "year": year, "number": number, "decided": f"{year}-07-03", "ruling": ruling}
