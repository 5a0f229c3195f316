"""What every client is and gives."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass

from legalindex.formats.parsed import ParsedCode
from legalindex.sources.connection import Connection, Server


@dataclass(frozen=True)
class Wanted:
    identifier: str
    # The day on which the text was in force.
    on: datetime.date
    # For sources that publish in several; the others ignore it.
    language: str = ""


@dataclass(frozen=True)
class Source(Server):
    # What its terms ask those who show its texts to say.
    credit: str
    # The source's identifier in an identifier or address, or None. It opens no connection.
    identify: Callable[[str], str | None]
    # The act, checked to be the one that was asked for, and the address at which people can read it.
    download: Callable[[Connection, Wanted], tuple[ParsedCode, str]]
