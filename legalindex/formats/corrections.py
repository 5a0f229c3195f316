"""Mending by hand what a reader got wrong."""

import re
import zlib
from dataclasses import replace
from typing import NamedTuple

from legalindex.formats.identity import assign_keys
from legalindex.formats.normattiva import remove_editors_marks
from legalindex.formats.parsed import Link, ParsedCode, Provision, Source
from legalindex.formats.structure.discovery import mark_like
from legalindex.formats.structure.finder import divide

_PLAIN = re.compile(r"[A-Za-z.,;:()]")


class Step(NamedTuple):
    """One correction to the provisions, in a form that can be made again on another reading of the file."""

    # "edit", "remove", "join" or "split".
    action: str
    # The id and the `outline_of` of its provision.
    key: str
    outline: str
    # None leaves it as it is.
    number: str | None = None
    heading: str | None = None
    # For a split.
    line: int = 0


def outline_of(provisions: list[Provision], position: int, action: str = "") -> str:
    """A hash of what every encoding reads alike. A join is about the provision before it too."""
    concerned = provisions[max(position - (action == "join"), 0) : position + 1]
    plain = "|".join(each.number + "".join(_PLAIN.findall(each.heading + each.text)) for each in concerned)
    return f"{zlib.crc32(plain.encode(errors='replace')):08x}"


def take_step(provisions: list[Provision], step: Step) -> bool:
    """False, with nothing changed, if there is no such provision, or the step would leave no article."""
    found = [at for at in range(len(provisions)) if outline_of(provisions, at, step.action) == step.outline]
    if not found:
        return False
    at = next((at for at in found if provisions[at].key == step.key), found[0])
    provision = provisions[at]
    if step.action == "edit":
        number = provision.number if step.number is None else step.number
        relabel(provisions, at, number=number, heading=provision.heading if step.heading is None else step.heading)
    elif step.action == "remove" and any(each.kind == "article" and each is not provision for each in provisions):
        del provisions[at]
    elif step.action == "join" and at:
        join_to_previous(provisions, at)
    elif step.action == "split" and 0 < step.line <= provision.text.count("\n"):
        split_at_line(provisions, at, step.line, number=step.number or "", heading=step.heading or "")
    else:
        return False
    return True


def fingerprint(provision: Provision) -> str:
    return f"{zlib.crc32(f'{provision.number}|{provision.heading}|{provision.text}'.encode(errors='replace')):08x}"


def divide_again(code: ParsedCode, source: Source, like: int | None) -> bool:
    """Articles begin as line `like` does, or as the reader thought at first. False if that gives no articles."""
    lines = [replace(line) for line in source.lines]
    if like is not None and not mark_like(lines, replace(lines[like])):
        return False
    found = divide(lines)
    if not found.provisions:
        return False
    code.provisions, source.heads = found.provisions, found.source.heads
    if code.language == "it":
        remove_editors_marks(code)
    assign_keys(code.provisions)
    return any(provision.kind == "article" for provision in code.provisions)


def relabel(provisions: list[Provision], position: int, *, number: str, heading: str) -> None:
    """An id that was made from the number changes with it."""
    provision = provisions[position]
    made = replace(provision, key="")
    assign_keys([made])
    if number != provision.number and provision.key.partition("_")[0] == made.key:
        provision.key = ""
    provision.number, provision.heading = number, heading
    assign_keys(provisions)


def join_to_previous(provisions: list[Provision], position: int) -> None:
    """Its number and heading become a line of text, so nothing is dropped."""
    first, second = provisions[position - 1], provisions.pop(position)
    opening = "".join(f"{line}\n" for line in (first.text, f"{second.number} {second.heading}".strip()) if line)
    first.text = opening + second.text
    first.links += _shifted(second.links, len(opening))
    if second.topics is not None:
        first.topics = tuple(dict.fromkeys([*(first.topics or ()), *second.topics]))


def split_at_line(provisions: list[Provision], position: int, line: int, *, number: str, heading: str) -> None:
    """A new article starts at that line, counted from 0. An "Article 5" there that repeats its number is taken off."""
    first = provisions[position]
    cut = sum(len(each) + 1 for each in first.text.split("\n")[:line])
    label = rf"(?:[^\W\d]+\.? *|§ *)?{re.escape(number)}(?!\w|\.\d)[.:\s–—-]*(?:{re.escape(heading)}(?:\n|$))?"
    start = match.end() if number and (match := re.compile(label).match(first.text, cut)) else cut
    links = _shifted(tuple(link for link in first.links if link.start >= start), -start)
    provisions.insert(position + 1, Provision("", number, heading, first.text[start:], first.path, links=links))
    first.text = first.text[: cut - 1]
    first.links = tuple(link for link in first.links if link.end < cut)
    assign_keys(provisions)


def _shifted(links: tuple[Link, ...], by: int) -> tuple[Link, ...]:
    return tuple(Link(link.start + by, link.end + by, link.address) for link in links)
