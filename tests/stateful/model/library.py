"""Acts and their editions. A unit is named "rivers.2" for an article, and "rivers.2/1" for its first paragraph."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple


class Article(NamedTuple):
    # It stays the same under any number.
    name: str
    # Which variant of its text each paragraph has.
    paragraphs: tuple[int, ...]
    worded_at: int = 0

    def __repr__(self):
        return f"{self.name}:{''.join(map(str, self.paragraphs))}"


@dataclass
class Edition:
    # The import that brought it, which is 0 at the start.
    source: int
    # Numbered from 1, in this order.
    articles: list[Article]
    published: bool = True


@dataclass
class Act:
    # The last is in force.
    editions: list[Edition]
    # The import that brought it into the index, or None while it is only in the library.
    joined_by: int | None
    published: bool = False
    withheld: bool = False
    # Whether the library had it before any import that can be reversed.
    lasting: bool = True
    split: set[str] = field(default_factory=set)
    closed_to_machine: bool = False

    @property
    def articles(self):
        return self.editions[-1].articles

    def changes(self):
        """Rows of (the import that brought an edition, an article, what that edition did to it)."""
        for earlier, edition in pairwise(self.editions):
            before = {each.name: (number, each.paragraphs) for number, each in enumerate(earlier.articles)}
            for number, each in enumerate(edition.articles):
                was = before.pop(each.name, None)
                if was != (number, each.paragraphs):
                    kind = "new" if was is None else "renumbered" if was[1] == each.paragraphs else "amended"
                    yield edition.source, each.name, kind
            yield from ((edition.source, name, "repealed") for name in before)

    def is_public(self):
        return self.published and self.editions[-1].published and not self.withheld


def first_articles(act, lengths, at=0):
    return [Article(f"{act}.{number}", (0,) * length, at) for number, length in enumerate(lengths, 1)]


def acts_at_start():
    return {
        "rivers": Act([Edition(0, first_articles("rivers", [1, 2, 1]))], joined_by=0, published=True),
        "smoke": Act([Edition(0, first_articles("smoke", [2, 1, 3]))], joined_by=0),
        "mines": Act([Edition(0, first_articles("mines", [1, 2]))], joined_by=None, published=True),
    }


FILED_AT_START = {"rivers.1": ["water"], "rivers.2": ["fines", "water"]}


def act_of(unit):
    return unit.partition(".")[0]


def article_of(unit):
    return unit.partition("/")[0]


def paragraphs_of(article):
    return [f"{article.name}/{n}" for n in range(1, len(article.paragraphs) + 1) if len(article.paragraphs) > 1]
