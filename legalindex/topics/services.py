from typing import Any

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
