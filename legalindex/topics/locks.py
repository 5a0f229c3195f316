"""Keeps tree edits apart from each other and from decisions. On SQLite the transaction alone does that."""

import uuid
from collections.abc import Iterator
from contextlib import contextmanager

from django.core.exceptions import ValidationError
from django.db import connection, transaction
from django.utils.translation import gettext as _

from legalindex.topics.models import Index
from legalindex.topics.tree import Tree, tree_of


@contextmanager
def editing_tree(index: Index) -> Iterator[Tree]:
    """A transaction that has the index to itself. Gives the tree as it was; afterwards `tree_of` gives the new one."""
    with transaction.atomic():
        lock_tree(index)
        yield tree_of(index)
        index.tree_stamp = uuid.uuid4()
        index.save(update_fields=["tree_stamp"])


def lock_tree(index: Index) -> None:
    """Have the index to oneself until the commit. For a transaction that edits the tree after it has locked units."""
    index.refresh_from_db(from_queryset=Index.objects.select_for_update())


def hold_tree(index: Index) -> Tree:
    """Inside a transaction: the latest tree, which no edit can change before the commit. Holders share it."""
    index.tree_stamp = hold_index(index.pk)
    return tree_of(index)


def hold_index(index_id: int) -> uuid.UUID:
    """Inside a transaction: keep the index from being edited or deleted before the commit. Gives its `tree_stamp`."""
    lock = "FOR KEY SHARE" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT tree_stamp FROM topics_index WHERE id = %s {lock}", [index_id])
        for (stamp,) in cursor.fetchall():
            return uuid.UUID(str(stamp))
    raise ValidationError(_("This index has just been deleted. Nothing was saved."))
