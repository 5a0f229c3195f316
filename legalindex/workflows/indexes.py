"""Starting an index, and changing its settings."""

from itertools import count
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import slugify
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from legalindex.accounts.audit import log_action
from legalindex.accounts.models import User
from legalindex.indexing.retraining import request_training
from legalindex.legislation.services import lock_library
from legalindex.topics.models import Index
from legalindex.topics.services import create_index, update_index
from legalindex.workflows.tree import refile_branches


@transaction.atomic
def start_index(*, title: str, by: User, slug: str = "", **fields: str) -> Index:
    """Without a slug, one is made from the title."""
    stem = slugify(title)[:60] or "index"
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    slug = slug or next(free for free in slugs if not Index.objects.filter(slug=free).exists())
    index = create_index(slug=slug, title=title, **fields)
    log_action(by=by, action=gettext_noop("made an index"), subject=title, index_id=index.pk)
    return index


def has_legislation(index: Index) -> bool:
    return index.indexed_codes.exists() or index.units.exists()


@transaction.atomic
def change_settings(*, index: Index, by: User, **fields: Any) -> None:
    changed = {name: value for name, value in fields.items() if getattr(index, name) != value}
    if not changed:
        return
    if "unit" in changed:
        lock_library()
        if has_legislation(index):
            raise ValidationError(_("What is filed can change only while the index has no legislation."))
    update_index(index=index, **changed)
    subject = ", ".join(f"{name} = {value}" for name, value in changed.items())
    log_action(by=by, action=gettext_noop("changed the settings"), subject=subject, index_id=index.pk)
    if "leaves_only" in changed:
        refile_branches(index)
        request_training(index)
