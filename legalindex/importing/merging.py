"""Putting together an act that is supplied a few articles or paragraphs at a time."""

import datetime
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

from legalindex.citations.numbers import leading_number, number_key
from legalindex.formats.parsed import ParsedCode, Provision
from legalindex.judgments.fragments import with_other_paragraphs
from legalindex.legislation.models import Code, Edition
from legalindex.legislation.queries import placements_in, provision_at

_PARTS = ("preamble", "recital", "article", "closing", "annex", "schedule")


def with_the_rest(supplied: list[Provision], edition: Edition) -> list[Provision]:
    """Leaving out what was supplied before must not repeal it."""
    return _merged(supplied, list(map(provision_at, placements_in(edition.pk))), by_paragraph=edition.partial)


def later_editions_with(parsed: ParsedCode, code: Code, day: datetime.date) -> Iterator[ParsedCode]:
    """Later editions that are only a part of the act get the articles that they lack, or those would seem repealed."""
    later = code.editions.filter(in_force_from__gt=day, dated=True).order_by("in_force_from", "pk")
    for edition in takewhile(lambda each: each.partial, {each.in_force_from: each for each in later}.values()):
        own = list(map(provision_at, placements_in(edition.pk)))
        provisions = _merged(own, parsed.provisions, by_paragraph=True)
        if provisions != own:
            yield replace(
                parsed, date=edition.in_force_from, partial=True, provisions=provisions, warnings=[], source=None
            )


def _merged(given: list[Provision], rest: list[Provision], *, by_paragraph: bool) -> list[Provision]:
    waiting = {(each.kind, number_key(each.number)): each for each in given}
    merged = []
    for old in rest:
        new = waiting.pop((old.kind, number_key(old.number)), old)
        if by_paragraph and (text := with_other_paragraphs(new.text, old.text)) != new.text:
            new = replace(new, heading=new.heading or old.heading, text=text, links=())
        merged.append(new)
    taken = {(each.kind, number_key(each.number)) for each in rest}
    for new in (each for each in given if (each.kind, number_key(each.number)) not in taken):
        merged.insert(next((at for at, each in enumerate(merged) if _order(each) > _order(new)), len(merged)), new)
    return merged


def _order(provision: Provision) -> tuple[int, int]:
    return _PARTS.index(provision.kind), leading_number(provision.number)
