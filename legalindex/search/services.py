"""Keeping the search index in step with the library. Deleting a wording deletes its terms."""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import F

from legalindex.bulk import in_batches, insert_rows
from legalindex.legislation.models import Code, Wording
from legalindex.search.models import SearchText
from legalindex.search.terms import searchable

BATCH = 2000


@transaction.atomic(savepoint=False)
def make_searchable(code_ids: Iterable[int]) -> None:
    """Index these codes' new wordings, and all of them if a code's language has changed. Safe to call again."""
    for codes in in_batches(code_ids):
        indexed = SearchText.objects.filter(wording__article__code__in=codes)
        indexed.exclude(language=F("wording__article__code__language")).delete()
        missing = Wording.objects.filter(article__code__in=codes, search_text=None)
        for ids in in_batches(list(missing.order_by("pk").values_list("pk", flat=True)), BATCH):
            wordings = Wording.objects.filter(pk__in=ids).order_by("pk")
            rows = wordings.values_list("pk", "heading", "text", "article__code__language")
            terms = [(pk, language, searchable(heading, text, language)) for pk, heading, text, language in rows]
            insert_rows(SearchText, ["wording", "language", "terms"], terms)


@transaction.atomic
def rebuild() -> None:
    SearchText.objects.all().delete()
    make_searchable(Code.objects.values_list("pk", flat=True))
