"""What the classifier is given and what it answers. Light to import: no NumPy here."""

from collections.abc import Callable
from dataclasses import dataclass

METHODS = ("blend", "svm", "bcn")

# Called with the share of the work that is done, from 0 to 1.
Progress = Callable[[float], None]


class CannotTrain(ValueError):
    """The message says plainly what training needs."""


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


@dataclass(frozen=True, slots=True)
class Suggestion:
    topic: str
    # The probability that an expert would accept it.
    score: float
    ticked: bool = False


@dataclass(frozen=True, slots=True)
class Shortlist:
    suggestions: tuple[Suggestion, ...]
    # How much the model would learn from a decision on this unit; the queue asks the highest first.
    priority: float = 0.0
