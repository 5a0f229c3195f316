"""A code's place in an index."""

from collections.abc import Collection

from django.utils.translation import gettext as _

from legalindex.bulk import in_batches
from legalindex.legislation.models import Code
from legalindex.topics.models import Index


def withhold_public_codes(*, index: Index, code_ids: Collection[int]) -> None:
    """Call it for codes that have just joined. Adding a public code to a published index must not publish anything."""
    for batch in in_batches(code_ids):
        public = Code.objects.filter(pk__in=batch, published=True)
        index.indexed_codes.filter(index__published=True, code__in=public).update(withheld=True)


def withheld_notes(index: Index) -> list[str]:
    """What to tell an admin who has added codes."""
    count = index.indexed_codes.filter(withheld=True, index__published=True).count()
    note = _("Public codes that visitors will not see in this index until you publish them in it: %d.")
    return [note % count] if count else []


def withheld_code_ids(index: Index) -> set[int]:
    return set(index.indexed_codes.filter(withheld=True).values_list("code", flat=True))


def label_language(index: Index) -> str:
    """The language of the topics' main labels: the one that the tree's file named, or else that of the first code."""
    of_codes = index.codes.exclude(language="").order_by("pk").values_list("language", flat=True)
    return index.language or of_codes.first() or "en"
