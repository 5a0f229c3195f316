"""Suggestions from the topics' own words alone, for topics that no trained model knows yet."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifier.corpus import Suggestion, Topic, Unit
from classifier.examples import describe
from classifier.features import Vocabulary
from classifier.matrices import InvertedIndex, best_columns, blocks, pick

COUNT = 10
# Descriptions alone put a right topic first about this often, when the text shares many of their words.
BEST_CHANCE = 0.5
CLOSE = 0.2


@dataclass(frozen=True)
class Descriptions:
    keys: list[str]
    vocabulary: Vocabulary
    inverted: InvertedIndex

    @classmethod
    def fit(cls, topics: Sequence[Topic], language: str) -> "Descriptions":
        """At least one topic must be open to filing."""
        fileable = [topic for topic in topics if topic.fileable]
        # The one empty unit tells the vocabulary which stemmer the descriptions need.
        vocabulary, batch = Vocabulary.fit([*describe(fileable, topics), Unit("", "", language=language)])
        return cls([topic.key for topic in fileable], vocabulary, InvertedIndex.of(batch.vectors[:-1]))

    def suggest(self, units: Sequence[Unit]) -> list[list[Suggestion]]:
        """Best first. The scores are rough, since no decision has tested them."""
        found = []
        for rows in blocks(len(units)):
            likeness = self.inverted.products(self.vocabulary.read([units[row] for row in rows]).vectors)
            columns = best_columns(likeness, COUNT)
            best = pick(likeness, columns)
            chances = BEST_CHANCE * (best / best[:, :1].clip(CLOSE)) ** 2
            found += [
                [Suggestion(self.keys[column], round(chance, 4)) for column, chance in zip(*row, strict=True)]
                for row in zip(columns.tolist(), chances.tolist(), strict=True)
            ]
        return found
