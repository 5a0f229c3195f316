"""A scratch installation to measure: on SQLite, or in a database of its own on the server at DATABASE_URL."""

import json
import os
import statistics
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django

from benchmarks.generated import Library
from benchmarks.real import RealLibrary
from tests.installation import Installation

INDEX = "generated"


@contextmanager
def scratch_site(articles: int = 0, *, decided: float = 0.5) -> Iterator[Installation]:
    """Sets Django up on it, so use it once a process, and import models only inside the block.

    With `articles`, the index `INDEX` holds that many real ones, and is not yet trained.
    """
    with tempfile.TemporaryDirectory() as folder, Installation(Path(folder) / "data") as site:
        if articles:
            fill(site, RealLibrary(), articles, decided=decided)
        os.environ.update(site.env, DJANGO_SETTINGS_MODULE="legalindex.settings", DJANGO_ALLOW_ASYNC_UNSAFE="1")
        django.setup()
        from django.conf import settings
        from django.db import connections

        from legalindex.management.schema import ensure_schema

        settings.ALLOWED_HOSTS.append("testserver")
        # Requests made within this process measure the pages themselves, without the visitors' cache and limits.
        settings.MIDDLEWARE.remove("legalindex.web.visitors.Visitors")
        ensure_schema()
        try:
            yield site
        finally:
            connections.close_all()


def fill(site: Installation, library: Library | RealLibrary, articles: int, *, decided: float = 0.5) -> None:
    with tempfile.TemporaryDirectory() as folder:
        tree, codes = Path(folder) / "topics.csv", Path(folder) / "codes.jsonl"
        tree.write_text(library.topics_csv())
        write_lines(codes, library.codes(articles, decided=decided))
        site.run("import_topics", tree, "--index", INDEX)
        site.run("import_codes", codes, "--index", INDEX)


def write_lines(file: Path, records: Iterable[dict[str, Any]]) -> Path:
    with file.open("w") as lines:
        lines.writelines(json.dumps(record) + "\n" for record in records)
    return file


def p95(values: list[float]) -> float:
    return statistics.quantiles(values, n=20, method="inclusive")[-1]
