"""What every reader gives and every writer takes."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from legalindex.formats.messages import gettext

KINDS = ("article", "preamble", "recital", "closing", "annex", "schedule")

# Why a provision that stands in a text is not in force.
STATUSES = ("repealed", "pending")

# What an index's own export says about a filing, besides its topics.
PARTICULARS = ("author", "date", "note", "recheck")

# The fields of an act's catalogue record, besides its jurisdiction. The title is one that an admin has given it.
CATALOGUE = ("title", "act_type", "authority", "act_date", "official_link", "summary")

# Called with how much is done, and of how much.
Progress = Callable[[int, int], None]


class FormatError(ValueError):
    """A file that cannot be read. The message names the file, the place and the remedy, in a lawyer's words."""


class NoArticles(FormatError):
    """A file whose text could be read, but is not divided into articles."""

    def __init__(self, message: str, text: str = "", undivided: "ParsedCode | None" = None) -> None:
        super().__init__(message)
        self.text = text
        # The text as one provision, for a preview in which someone can show how its articles begin.
        self.undivided = undivided


@dataclass(slots=True)
class Link:
    """A reference that the publisher marked: characters `start` to `end` of a provision's text."""

    start: int
    end: int
    address: str


def moved(links: tuple[Link, ...], by: int) -> tuple[Link, ...]:
    return tuple(Link(link.start + by, link.end + by, link.address) for link in links if link.start + by >= 0)


class Mark(NamedTuple):
    """What the start of a line turned out to be, in the light of the whole file."""

    # "article" or "division"; "chosen" for an article that begins like the line that someone pointed at.
    meaning: str
    number: str
    # Where the words after the number begin.
    rest: int
    # A division's word, or the family of a chosen head.
    word: str = ""


@dataclass(slots=True)
class Line:
    text: str
    links: tuple[Link, ...] = ()
    # What the file itself calls it: "title", "article", "heading" (of an article), "division", "annex", "closing",
    # "recital" or "quoted".
    role: str = ""
    # 1 for an outermost heading, as in Markdown; 0 for none.
    level: int = 0
    # Bold, or larger than the text around it.
    prominent: bool = False
    # The rest of a paragraph that a line break or page break cut.
    continues: bool = False
    mark: Mark | None = None

    def after(self, start: int) -> "Line":
        return replace(self, text=self.text[start:], links=moved(self.links, -start), mark=None)


@dataclass(slots=True)
class Provision:
    key: str
    number: str
    heading: str
    text: str
    path: tuple[str, ...] = ()
    # One of KINDS.
    kind: str = "article"
    # Topic keys. None is undecided; an empty tuple is decided as having no topic.
    topics: tuple[str, ...] | None = None
    links: tuple[Link, ...] = ()
    # Those of PARTICULARS that are known.
    filed: dict[str, str] = field(default_factory=dict)
    # One of STATUSES, where the publisher says so.
    status: str = ""


class SuspectLine(NamedTuple):
    # The key of the provision that holds it, if one does.
    provision: str
    text: str


@dataclass(slots=True)
class Doubt:
    """A sign that a file was misread. A code that has one is imported only if someone says so."""

    message: str
    lines: list[SuspectLine] = field(default_factory=list)

    def __str__(self) -> str:
        return "\n".join([self.message, *(f"    {line.text}" for line in self.lines)])


@dataclass(slots=True)
class Source:
    """The lines in which a code's articles were found, so that they can be divided again."""

    lines: list[Line]
    # How its articles begin: their words, or "bare" or "dotted".
    heads: list[str] = field(default_factory=list)


@dataclass(slots=True)
class ParsedCode:
    key: str
    title: str
    provisions: list[Provision]
    language: str = ""
    aliases: tuple[str, ...] = ()
    jurisdiction: str = ""
    date: datetime.date | None = None
    topics: tuple[str, ...] | None = None
    # Where it was read, for messages: "codes.jsonl, line 3".
    place: str = ""
    warnings: list[str] = field(default_factory=list)
    repealed_on: datetime.date | None = None
    # The file that describes its Formex download, which its annexes name too.
    descriptor: str = ""
    # The day on which the act was made, where only its title tells it. Every later edition repeats that.
    title_date: datetime.date | None = None
    # It has only some of the act's articles.
    partial: bool = False
    # True where the file gives neither an id nor the title of a law.
    anonymous: bool = False
    # As a provision's, for the topics of the whole act.
    filed: dict[str, str] = field(default_factory=dict)
    # True where the index that exported it files only excerpts of it.
    excerpts_only: bool = False
    # Some of its text was recognised from scanned pages, and may hold misread letters.
    recognised: bool = False
    # Those of CATALOGUE that are known, with the day as ISO text.
    catalogue: dict[str, str] = field(default_factory=dict)
    # True where the file gives no id, so that one was made from its title.
    keyed_by_title: bool = False
    # For a code in a preview: the digest of its file as that was read, before any correction.
    file_digest: str = ""
    # Whether it is newer than a text of unknown day that the library has. None until somebody says.
    newer: bool | None = None
    # A line at its head that might be the title as well.
    other_title: str = ""
    doubts: list[Doubt] = field(default_factory=list)
    # None where the file itself says what its articles are.
    source: Source | None = field(default=None, compare=False, repr=False)


class PartOfDownload(FormatError):
    """A file of a Formex download that is not the act itself. With the act at hand, it is no error."""

    def __init__(self, message: str, descriptor: str = "", annexes: list[Provision] | None = None) -> None:
        super().__init__(message)
        self.descriptor = descriptor
        self.annexes = annexes or []


@dataclass(slots=True)
class ParsedTopic:
    key: str
    parent: str | None
    label: str
    description: str = ""
    notation: str = ""
    synonyms: tuple[str, ...] = ()
    # Labels in other languages, by language code.
    labels: dict[str, str] = field(default_factory=dict)
    other_parents: tuple[str, ...] = ()
    see_also: tuple[str, ...] = ()


@dataclass(slots=True)
class ParsedTree:
    """Keys are unique, there is no loop, and each parent comes before its children."""

    topics: list[ParsedTopic]
    warnings: list[str] = field(default_factory=list)
    # The language of the main labels.
    language: str = ""
    # False where the file gives no ids, or no hierarchy, of its own.
    has_ids: bool = True
    has_parents: bool = True


def particulars_in(stated: object) -> dict[str, str]:
    """Another program may use the same key in its own way, and what is unknown is ignored on import."""
    given = stated if isinstance(stated, dict) else {}
    known = {name: value for name in PARTICULARS if isinstance(value := given.get(name), str) and value}
    try:
        datetime.datetime.fromisoformat(known.get("date", ""))
    except ValueError:
        known.pop("date", None)
    return known


def kind_named(stated: str, place: str) -> str:
    """A provision whose file states no kind is an article."""
    if (kind := stated.strip().lower() or "article") not in KINDS:
        message = gettext(
            '{place}: "{kind}" is not a kind of provision. Use one of: {kinds}.',
            place=place,
            kind=kind,
            kinds=", ".join(KINDS),
        )
        raise FormatError(message)
    return kind


class Unmatched(Exception):
    """Says, in a lawyer's words, what in a row could not be found."""
