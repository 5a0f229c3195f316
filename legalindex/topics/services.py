from typing import Any

from legalindex.accounts.models import User
from legalindex.formats.parsed import ParsedTree
from legalindex.topics.changes import Change, apply_change
from legalindex.topics.locks import editing_tree
from legalindex.topics.models import Action, Index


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


def load_tree(*, index: Index, parsed: ParsedTree, by: User | None) -> int:
    """Add the file's new topics and update the known ones; topics that it lacks stay. Returns how many changed."""
    with editing_tree(index) as tree:
        topics = {
            row.key: {"label": row.label, "description": row.description, "parent": row.parent or None}
            | ({} if row.key in tree.by_key else {"position": position})
            for position, row in enumerate(parsed.topics)
        }
        edit = apply_change(tree, Change(Action.IMPORT, topics), by=by)
    return len(edit.changes) if edit else 0
