"""What an import can compute from a code's text alone: its citations and search terms. It needs no database."""

import multiprocessing
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from legalindex.citations.cited import Citation
from legalindex.formats.parsed import ParsedCode
from legalindex.search.counts import SearchedEdition, read_edition

MOST_PROCESSES = 3


class Analysis(NamedTuple):
    citations: list[list[Citation]]
    searched: SearchedEdition


def analyse(code: ParsedCode, repealed: Sequence[bool]) -> Analysis:
    # The grammars take a moment to load, and most commands have no use for them.
    from legalindex.citations.find import find_in_act

    texts = [(each.heading, each.text, gone) for each, gone in zip(code.provisions, repealed, strict=True)]
    citations = find_in_act(code.provisions, language=code.language, title=code.title)
    return Analysis(citations, read_edition(texts, code.language))


@contextmanager
def analysing(parts: Sequence[Sequence[tuple[ParsedCode, list[bool]]]]) -> Iterator[Iterator[list[Analysis]]]:
    """Gives each part's analyses in turn. Other processes work ahead on them, if there are several parts."""
    if len(parts) < 2:
        yield map(_analyse_part, parts)
        return
    spare = min(MOST_PROCESSES, max(1, (os.cpu_count() or 1) - 1))
    pool = ProcessPoolExecutor(spare, multiprocessing.get_context("spawn"), _end_with_parent)
    try:
        yield pool.map(_analyse_part, parts)
    finally:
        pool.shutdown(cancel_futures=True)


def _analyse_part(part: Sequence[tuple[ParsedCode, list[bool]]]) -> list[Analysis]:
    return [analyse(*each) for each in part]


def _end_with_parent() -> None:
    """A pool's processes would wait for ever for an import that was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
