"""Keeping the search index in step with the library. Deleting a wording deletes its terms."""

from collections.abc import Iterable
from itertools import islice

from django.db import transaction
from django.db.models import F

from legalindex.legislation.models import Code, Wording
from legalindex.search.models import SearchText
from legalindex.search.terms import searchable

BATCH = 2000


@transaction.atomic(savepoint=False)
def make_searchable(code_ids: Iterable[int]) -> None:
    """Index these codes' new wordings, and all of them if a code's language has changed. Safe to call again."""
    waiting = iter(code_ids)
    while codes := list(islice(waiting, 500)):
        SearchText.objects.filter(wording__article__code__in=codes).exclude(
            language=F("wording__article__code__language")
        ).delete()
        missing = Wording.objects.filter(article__code__in=codes, search_text=None)
        ids = list(missing.order_by("pk").values_list("pk", flat=True))
        for start in range(0, len(ids), BATCH):
            wordings = Wording.objects.filter(pk__in=ids[start : start + BATCH]).order_by("pk")
            rows = wordings.values_list("pk", "heading", "text", "article__code__language")
            SearchText.objects.bulk_create(
                SearchText(pk, language, searchable(heading, text, language)) for pk, heading, text, language in rows
            )


@transaction.atomic
def rebuild() -> None:
    SearchText.objects.all().delete()
    make_searchable(Code.objects.values_list("pk", flat=True))
