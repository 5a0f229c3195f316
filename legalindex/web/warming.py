"""Fills what a web process keeps in memory, so that the first readers after a start do not wait for it."""

from contextlib import suppress
from importlib import import_module

from django.contrib.auth.models import AnonymousUser
from django.db import Error, connection

from legalindex.indexing.reading.counts import Filings
from legalindex.indexing.reading.snapshots import INDEXES_KEPT
from legalindex.publishing.version import watch_tables
from legalindex.search.queries import Filters, Search
from legalindex.topics.queries import all_indexes
from legalindex.topics.tree import tree_of
from legalindex.web.garbage import ShortTurns


def warm_up() -> None:
    # If the database is away, requests fill it all as they need it.
    with suppress(Error):
        watch_tables()
        Search(AnonymousUser(), "Article 1 of the Act", Filters()).results(0, 1)
        for index in all_indexes().order_by("-published", "-pk")[:INDEXES_KEPT]:
            Filings(AnonymousUser(), tree_of(index))
    connection.close()
    for module in ("classifier.model", "classifier.health.what_if"):
        import_module(module)
    ShortTurns().start()
