"""From what a person typed to the act, whichever source has it."""

import datetime
import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from legalindex.citations.addresses import official_address
from legalindex.citations.typed import read_typed
from legalindex.formats.messages import gettext
from legalindex.formats.parsed import FormatError, ParsedCode
from legalindex.sources import bwb, cellar, normattiva, vlaamse_codex
from legalindex.sources.connection import Connection, SourceError
from legalindex.sources.days import day_in
from legalindex.sources.source import Source, Wanted

SOURCES = {module.SOURCE.key: module.SOURCE for module in (normattiva, bwb, cellar, vlaamse_codex)}
LONGEST = 1000


@dataclass(frozen=True)
class Fetched:
    code: ParsedCode
    source: Source
    # Fetching this again gives the same act.
    identifier: str
    # Where people can read it.
    address: str
    # Where it is not quite what was asked for.
    notes: list[str]


def identify(asked: str) -> tuple[Source, str]:
    """The source and its identifier for an identifier, address or citation. An address is only read, never opened."""
    asked = asked.strip()[:LONGEST]
    cited = [] if "//" in asked else read_typed(asked)
    if any(citation.act and citation.act.region for _, citation in cited) or "urn:nir:regione" in asked.lower():
        raise SourceError(
            gettext(
                '"{asked}" is a regional law, and Normattiva has none. Upload or paste its text instead.', asked=asked
            )
        )
    for text in [asked, *(official_address(citation, language) for language, citation in cited)]:
        for source in SOURCES.values():
            if text and (identifier := source.identify(text)):
                return source, identifier
    raise SourceError(
        gettext(
            '"{asked}" names no act in an official source. Give its address on Normattiva, wetten.overheid.nl, EUR-Lex '
            'or the Vlaamse Codex, an identifier such as BWBR0003245 or 32016R0679, or a citation such as "legge '
            '241/1990".',
            asked=asked,
        )
    )


def fetch(asked: str, *, on: datetime.date, language: str = "", check: Callable[[], None] = lambda: None) -> Fetched:
    """The version of an act that was in force on a day. `check` can stop the fetch by raising."""
    source, identifier = identify(asked)
    with closing(Connection(source, check)) as connection:
        if day_in(asked) not in (None, on) or re.search(r"(?i)@originale|/ORIGINAL\b", asked):
            note = gettext("The address shows another version. The text in force on {day} was fetched.", day=on)
            connection.notes.append(note)
        try:
            code, address = source.download(connection, Wanted(identifier, on, language))
        except FormatError as fault:
            raise SourceError(
                gettext(
                    "{source} sent something that cannot be read as the act. {fault}", source=source.name, fault=fault
                )
            ) from fault
        except (KeyError, TypeError, ValueError, AttributeError) as fault:
            raise SourceError(
                gettext("{source} answered in a form that was not expected. Try again later.", source=source.name)
            ) from fault
    return Fetched(code, source, source.identify(address) or identifier, address, connection.notes)
