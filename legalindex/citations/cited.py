"""What finding gives and resolving takes."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Act(NamedTuple):
    """An act as far as a citation, an identifier or a title describes it."""

    # A dotted name such as "decreto.legislativo", "decreet" or "eu.regulation".
    kind: str = ""
    number: str = ""
    year: str = ""
    date: str = ""
    region: str = ""
    # Folded words. Where nothing shows the end of a title, it takes in what follows, with "|" wherever it may end.
    title: str = ""
    identifier: str = ""
    # The body whose own regulation it is. Only acts about that body may leave it out of the title.
    body: str = ""
    # As it was written.
    label: str = ""


# The kind of what follows "section 5 of" and has no form of a citation; its words may yet be a title or a short name.
VAGUE = "vague"
# Some other act than the citing one, which the text does not identify.
UNNAMED = Act(VAGUE)


@dataclass(slots=True)
class Citation:
    """One article, division or act that characters `start` to `end` of a text cite."""

    start: int
    end: int
    # None is the citing act itself.
    act: Act | None = None
    article: str = ""
    paragraph: str = ""
    point: str = ""
    # Such as "chapter 4" or "annex II", where no article is cited.
    division: str = ""
    # On the last article of a range: the number of its first, and where the range starts in the text.
    since: str = ""
    since_start: int = 0
    # Where its publisher links it.
    address: str = ""
    # Every paragraph of a list, of which `paragraph` is the first.
    paragraphs: tuple[str, ...] = ()
    # Every mention of points as it was written, after the paragraph that was cited last before it.
    points: tuple[tuple[str, str], ...] = ()
    # The first letters of the word for the article, such as "sec" or "art".
    word: str = ""
    # The way down from the paragraph to the deepest point cited, such as "b-ii".
    below: str = ""
    # The id of the expert's correction that it stands for.
    correction: int = 0

    def as_json(self) -> dict[str, Any]:
        """What resolving needs, without the empty parts."""
        parts: dict[str, Any] = {name: value for name in _PARTS if (value := getattr(self, name))}
        if self.act:
            parts["act"] = {name: value for name, value in zip(Act._fields, self.act, strict=True) if value}
        return parts

    @classmethod
    def from_json(cls, start: int, end: int, parts: dict[str, Any]) -> "Citation":
        others: dict[str, Any] = {name: value for name, value in parts.items() if name != "act"}
        return cls(start, end, Act(**parts["act"]) if "act" in parts else None, **others)


_PARTS = ("article", "paragraph", "below", "division", "since", "since_start", "address", "correction")
