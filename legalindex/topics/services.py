from collections.abc import Collection
from typing import Any

from legalindex.bulk import in_batches
from legalindex.legislation.models import Code
from legalindex.topics.locks import editing_tree
from legalindex.topics.models import Index


def create_index(*, slug: str, title: str, unit: str = Index.UnitKind.ARTICLE, description: str = "") -> Index:
    index = Index(slug=slug, title=title, unit=unit, description=description)
    index.full_clean()
    index.save()
    return index


def update_index(*, index: Index, **fields: Any) -> None:
    # As a tree edit, because each cached tree carries its index's settings.
    with editing_tree(index):
        Index.objects.filter(pk=index.pk).update(**fields)
        index.refresh_from_db()


def withhold_public_codes(*, index: Index, code_ids: Collection[int]) -> None:
    """Call it for codes that have just joined. Adding a public code to a published index must not publish anything."""
    for batch in in_batches(code_ids):
        public = Code.objects.filter(pk__in=batch, published=True)
        index.indexed_codes.filter(index__published=True, code__in=public).update(withheld=True)
