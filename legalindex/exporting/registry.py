"""What an export is, and how the exports of this package are found and run."""

import datetime
from collections.abc import Callable, Generator, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from legalindex.discovery import modules_in
from legalindex.legislation.arriving import await_import
from legalindex.legislation.models import Code
from legalindex.topics.models import Index

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class Format:
    name: str
    label: str
    extension: str
    content_type: str


JSONL = Format("jsonl", "JSON Lines", "jsonl", "application/x-ndjson")
CSV = Format("csv", "CSV", "csv", "text/csv; charset=utf-8")
XLSX = Format("xlsx", "Excel", "xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet")
DOCX = Format("docx", "Word", "docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document")
SKOS = Format("skos", "SKOS (Turtle)", "ttl", "text/turtle; charset=utf-8")
ANNIF = Format("annif", "Annif (TSV)", "tsv", "text/tab-separated-values; charset=utf-8")
AKN = Format("akn", "Akoma Ntoso (ZIP)", "zip", "application/zip")
HTML = Format("html", "HTML", "html", "text/html; charset=utf-8")


@dataclass(frozen=True)
class Scope:
    """One index, or the whole library."""

    within: Index | None = None
    codes: QuerySet[Code] = field(default_factory=Code.objects.all)
    # For the export of changes: the first day.
    since: datetime.date | None = None

    @property
    def index(self) -> Index:
        assert self.within
        return self.within


Writer = Callable[[Scope], Iterator[bytes]]


@dataclass(frozen=True)
class Export:
    name: str
    label: "StrOrPromise"
    summary: "StrOrPromise"
    # The first format is the default.
    writers: Mapping[Format, Writer]
    of_index: bool = True
    of_library: bool = False
    order: int = 100


@dataclass(frozen=True)
class Download:
    file_name: str
    format: Format
    pieces: Generator[bytes, None, None]


@cache
def all_exports() -> dict[str, Export]:
    found = [export for module in modules_in("legalindex.exporting") for export in getattr(module, "EXPORTS", ())]
    return {export.name: export for export in sorted(found, key=lambda export: export.order)}


def exports_of(index: Index | None) -> list[Export]:
    return [export for export in all_exports().values() if (export.of_index if index else export.of_library)]


def download(name: str, format_name: str, scope: Scope) -> Download:
    offered = {export.name: export for export in exports_of(scope.within)}
    if name not in offered:
        raise ValidationError(_("There is no such export here. Choose from: %s.") % ", ".join(offered))
    formats = {each.name: each for each in offered[name].writers}
    if (chosen := formats.get(format_name.lower() or next(iter(formats)))) is None:
        raise ValidationError(_("This export has no such format. Choose from: %s.") % ", ".join(formats))
    await_import()
    stem = scope.within.slug if scope.within else "library"
    return Download(
        f"{stem}-{name}.{chosen.extension}", chosen, (piece for piece in offered[name].writers[chosen](scope))
    )
