"""What every client is and gives."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from legalindex.formats.parsed import ParsedCode

if TYPE_CHECKING:
    from legalindex.sources.connection import Connection


class SourceError(Exception):
    """A fetch that failed. The message says why, in a lawyer's words."""


@dataclass(frozen=True)
class Wanted:
    identifier: str
    # The day on which the text was in force.
    on: datetime.date
    # For sources that publish in several; the others ignore it.
    language: str = ""


@dataclass(frozen=True)
class Source:
    key: str
    name: str
    # The only hosts that its client talks to, redirects included.
    hosts: tuple[str, ...]
    # Seconds between two requests.
    pause: float
    # What its terms ask those who show its texts to say.
    credit: str
    # The source's identifier in an identifier or address, or None. It opens no connection.
    identify: Callable[[str], str | None]
    # The act, checked to be the one that was asked for, and the address at which people can read it.
    download: Callable[["Connection", Wanted], tuple[ParsedCode, str]]
