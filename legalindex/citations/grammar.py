"""What a language must say about how its drafters cite. A module of `grammars` has one `GRAMMAR`."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from re import Match, Pattern

from legalindex.citations.cited import Act
from legalindex.discovery import modules_in

# Kinds of act that only the surrounding text can fill in: "this Act", and "that Act", whose title is its noun.
THIS, SAME = "this", "same"

# Takes the text, a position and the citing act's folded title. Gives the act that starts there and where it ends.
ActReader = Callable[[str, int, str], tuple[Act, int] | None]


@dataclass(frozen=True)
class Grammar:
    """Every pattern has a bounded length or cannot backtrack, which keeps finding linear.

    Where a group's name says what was matched, it is the last to close, and trailing underscores are ignored.
    """

    # Where a citation may start. Finding spends most of its time here, so it is tried only where a word begins.
    trigger: Pattern[str]
    # One level of a citation. The group holds its number: article, articles, paragraph, paragraphs, ordinals (words
    # that count paragraphs), point, detail (which never stands alone, and may hold the group label of a point),
    # division, annex, sign (§, a paragraph or a division), or one of previous_, next_, this_ and same_ with article
    # or paragraph.
    unit: Pattern[str]
    # What joins two units, or a unit to its act: the group of, to, also, comma or semicolon, or none for a mere space.
    joint: Pattern[str]
    # A further number in a list: the group number or ordinals.
    bare: Pattern[str]
    ordinals: Mapping[str, str]
    read_act: ActReader
    # What follows the joint `of`, or stands right after a number, and is no act that `read_act` knows.
    read_vague: Callable[[str, int, bool], tuple[Act, int] | None]
    # Between an act and the article that follows it: "legge n. 241/1990, art. 3".
    act_then_unit: Pattern[str]
    # A formula that changes another act; one that says so of the words just before it; a heading that announces it.
    amending: Pattern[str]
    is_amended: Pattern[str]
    amending_heading: Pattern[str]
    # Right before an act whose provisions the next lines list.
    listing: Pattern[str]
    # A short name (the last group) that ends just before an act, or that starts just after one.
    name_before: Pattern[str]
    name_after: Pattern[str]
    # Words that say nothing about which act is meant.
    fillers: frozenset[str]
    # Just before an article that was cited earlier with its act: "il citato articolo 5".
    again: Pattern[str] | None = None
    # Just before an article of the act that the sentence has named last: "e in particolare l'".
    of_last_act: Pattern[str] | None = None
    # Takes the text, a position and the act before it, and reads the next of a list of acts of one kind.
    read_next_act: Callable[[str, int, Act], tuple[Act, int, int] | None] | None = None
    # Moves a part of an article's number to its act: "7:255" of the civil code is article 255 of its book 7.
    split_number: Callable[[Act, str], tuple[Act, str]] | None = None
    # The words by which to spot the article in which an act gives itself a short title, and the title's pattern.
    own_name: tuple[str, Pattern[str]] | None = None
    # Takes the citing act's title and the short names that it defines. Gives those that go without saying.
    implied_names: Callable[[str, Mapping[str, Act]], dict[str, Act]] | None = None
    # An act that is named (the group name) and then identified by the one that enacted it, which follows.
    enacted_by: Pattern[str] | None = None
    # Just before an act that is named only as having changed another, and that "the same act" never means.
    changed_by: Pattern[str] | None = None
    # Whether "sections 4 and 5 and Part 2 of the Water Act" takes them all from that act.
    joins_lists: bool = True
    # Right before the act that the following articles amend: "Sections 4 to 9 amend the".
    announcing: Pattern[str] | None = None
    # The short name of the act that an amending act changes throughout.
    principal: str = ""


def listed(words: str) -> list[str]:
    return words.split()


def always(pattern: Pattern[str], text: str, position: int) -> Match[str]:
    """The match of a pattern that can match nothing at all."""
    match = pattern.match(text, position)
    assert match is not None
    return match


@cache
def all_grammars() -> dict[str, Grammar]:
    """By language code, which is the module's name."""
    return {
        module.__name__.rpartition(".")[2]: module.GRAMMAR for module in modules_in("legalindex.citations.grammars")
    }
