"""Keeping the search index in step with the library. Deleting a wording deletes its terms."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F

from legalindex.bulk import in_batches, insert_rows
from legalindex.legislation.models import Code, Wording
from legalindex.search.models import SearchText
from legalindex.search.terms import searchable

BATCH = 2000
# By heading, text and language.
Terms = dict[tuple[str, str, str], str]


def prepare_terms(texts: Iterable[tuple[str, str, str]]) -> Terms:
    """For wordings about to be imported, so that the transaction is spared the stemming."""
    return {text: searchable(*text) for text in texts}


@transaction.atomic(savepoint=False)
def make_searchable(code_ids: Iterable[int], prepared: Terms | None = None) -> None:
    """Index these codes' new wordings, and all of them if a code's language has changed. Safe to call again."""
    for codes in in_batches(code_ids):
        indexed = SearchText.objects.filter(wording__article__code__in=codes)
        indexed.exclude(language=F("wording__article__code__language")).delete()
        missing = Wording.objects.filter(article__code__in=codes, search_text=None)
        for ids in in_batches(list(missing.order_by("pk").values_list("pk", flat=True)), BATCH):
            wordings = Wording.objects.filter(pk__in=ids).order_by("pk")
            rows = wordings.values_list("pk", "heading", "text", "article__code__language")
            terms = [(row[0], row[3], (prepared or {}).get(row[1:]) or searchable(*row[1:])) for row in rows]
            insert_rows(SearchText, ["wording", "language", "terms"], terms)


@transaction.atomic
def rebuild() -> None:
    SearchText.objects.all().delete()
    make_searchable(Code.objects.values_list("pk", flat=True))
