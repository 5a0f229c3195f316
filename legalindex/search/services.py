"""Keeping the search index in step with the library. Deleting a wording or a code deletes its part."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils.translation import gettext_lazy as _

from legalindex.bulk import in_batches, insert_rows
from legalindex.jobs.kinds import UPGRADE, JobKind, Progress
from legalindex.legislation.models import Code, Placement, Wording
from legalindex.prepared import rows_of
from legalindex.search.counts import SearchedEdition, TermCounts, read_edition
from legalindex.search.embedding import request_library_embeddings
from legalindex.search.models import SearchedCode, SearchText
from legalindex.search.terms import searchable

INDEX_LIBRARY = JobKind("index-library", _("Rebuilding the search index"), UPGRADE)
WORDINGS_AT_ONCE = 2000
CODES_AT_ONCE = 25


@transaction.atomic(savepoint=False)
def make_searchable(code_ids: Iterable[int], prepared: Mapping[int, SearchedEdition] | None = None) -> None:
    """Call it whenever a code's text, language or edition in force has changed. Safe to call again.

    `prepared` has, by their ids, editions that were read before the transaction.
    """
    for codes in in_batches(code_ids):
        indexed = SearchText.objects.filter(wording__article__code__in=codes)
        indexed.exclude(language=F("wording__article__code__language")).delete()
        for some in in_batches(codes, CODES_AT_ONCE):
            _index_editions_in_force(some, prepared or {})
        _index_other_wordings(codes)
    request_library_embeddings()


@transaction.atomic
def rebuild() -> None:
    SearchText.objects.all().delete()
    make_searchable(Code.objects.values_list("pk", flat=True))


@INDEX_LIBRARY.handler
def index_library(progress: Progress) -> None:
    """Index the codes that an upgrade left without an index."""
    for codes in in_batches(Code.objects.filter(searched=None).values_list("pk", flat=True), CODES_AT_ONCE):
        make_searchable(codes)


def _index_editions_in_force(code_ids: Collection[int], prepared: Mapping[int, SearchedEdition]) -> None:
    codes = list(Code.objects.filter(pk__in=code_ids).values_list("pk", "edition", "language"))
    read = {e: prepared[e] for _pk, e, language in codes if e in prepared and prepared[e].language == language}
    editions = {edition for _pk, edition, _language in codes}
    placed = _provisions(editions, "pk", "wording", "repealed")
    all_wordings = [row[1] for rows in placed.values() for row in rows]
    indexed = {pk for some in in_batches(all_wordings) for (pk,) in rows_of(SearchText, "pk", some, ("pk",))}
    texts = _provisions(editions - read.keys(), "wording__heading", "wording__text", "repealed")
    missing, searched = [], []
    for code, edition, language in codes:
        own = read.get(edition) or read_edition(texts[edition], language)
        placements, wordings = [], []
        for (placement, wording, repealed), terms in zip(placed[edition], own.terms, strict=True):
            if wording not in indexed:
                missing.append((wording, language, terms))
            if not repealed:
                placements.append(placement)
                wordings.append(wording)
        searched.append((code, secrets.randbits(63), own.words, *own.counts_for(placements, wordings)))
    insert_rows(SearchText, ["wording", "language", "terms"], missing)
    SearchedCode.objects.filter(code__in=code_ids).delete()
    insert_rows(SearchedCode, ["code", "stamp", "words", *TermCounts._fields], searched)


def _provisions(edition_ids: Collection[int], *fields: str) -> defaultdict[int, list[Any]]:
    """By edition, in their order."""
    provisions = defaultdict(list)
    placements = Placement.objects.filter(edition__in=edition_ids).order_by("edition", "position")
    for row in placements.values_list("edition", *fields):
        provisions[row[0]].append(row[1:])
    return provisions


def _index_other_wordings(code_ids: Collection[int]) -> None:
    """Those of earlier and coming editions."""
    missing = Wording.objects.filter(article__code__in=code_ids, search_text=None)
    for ids in in_batches(list(missing.order_by("pk").values_list("pk", flat=True)), WORDINGS_AT_ONCE):
        rows = Wording.objects.filter(pk__in=ids).values_list("pk", "heading", "text", "article__code__language")
        insert_rows(SearchText, ["wording", "language", "terms"], [(r[0], r[3], searchable(*r[1:])) for r in rows])
