"""What the classifier is given and what it answers. Light to import: no NumPy here."""

from collections.abc import Callable
from dataclasses import dataclass

# Called with the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]


class CannotTrain(ValueError):
    """The message says plainly what training needs."""


class CannotEmbed(ValueError):
    """The semantic stage lacks its libraries or its model. The message says how to get them."""


class UnreadableModel(ValueError):
    """A saved model is damaged or of another format; training again replaces it."""


@dataclass(frozen=True, slots=True)
class Topic:
    key: str
    parent: str | None
    label: str
    description: str = ""
    synonyms: tuple[str, ...] = ()
    # False for a branch that only groups other topics; it is never suggested.
    fileable: bool = True
    # From the semantic stage's embedder, where it has been computed.
    embedding: bytes | None = None


@dataclass(frozen=True, slots=True)
class Unit:
    """An article, a part of one or a whole code. The units of a code are passed together, in reading order."""

    code: str
    text: str
    heading: str = ""
    chapters: tuple[str, ...] = ()
    code_title: str = ""
    language: str = ""
    whole_code: bool = False
    # Topic keys. None is undecided; an empty set is decided as having no topic.
    topics: frozenset[str] | None = None
    # The caller's name for the unit, by which a suggestion points to it as a similar one.
    key: str = ""
    # A support document is only learned from: it is never held out, scored or shown as a similar unit.
    support: bool = False
    # From the semantic stage's embedder, where it has been computed.
    embedding: bytes | None = None


@dataclass(frozen=True, slots=True)
class Suggestion:
    topic: str
    # The probability that an expert would accept it.
    score: float
    ticked: bool = False
    # The unit's words that weighed most for this topic, in lower case, heaviest first.
    words: tuple[str, ...] = ()
    # The keys of the most similar units that are filed under this topic.
    similar: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Shortlist:
    suggestions: tuple[Suggestion, ...]
    # How much the model would learn from a decision on this unit; the queue asks the highest first.
    priority: float = 0.0
