"""Mending by hand where a reader found one article too many, or one too few."""

import re

from legalindex.formats.identity import assign_keys
from legalindex.formats.parsed import Link, Provision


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
